"""Ridge regression on blocks of terms, each with a variance learnt from the data: a linear mixed model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import splu

from elbowroom.arrays import Flags, Floats, Ints

_ROUNDS, _PROBES = 7, 12
_MIN_SPREAD = 1e-3
# Residuals count in full up to this many robust standard deviations, so a failed well cannot steer the fit.
_HUBER = 2.2


@dataclass(frozen=True, eq=False)
class Design:
    """Weighted rows of local (sparse) terms, then global (dense) ones. `block` numbers each column's group."""

    local: sparse.csr_array
    dense: Floats
    weight: Floats
    block: Ints

    @classmethod
    def of(cls, local: list[sparse.csr_array], dense: list[Floats], weight: Floats) -> Self:
        widths = [terms.shape[1] for terms in (*local, *dense)]
        block = np.repeat(np.arange(len(widths)), widths)
        return cls(sparse.hstack(local, format="csr"), np.hstack(dense), weight, block)

    def rows(self, keep: Flags) -> Self:
        return type(self)(self.local[keep], self.dense[keep], self.weight[keep], self.block)

    def predict(self, coefficients: Floats) -> Floats:
        split = self.local.shape[1]
        return np.asarray(self.local @ coefficients[:split] + self.dense @ coefficients[split:])

    def moments(self, values: Floats) -> Floats:
        """X'W times each column of `values`."""
        weighted = self.weight[:, None] * values
        return np.vstack([self.local.T @ weighted, self.dense.T @ weighted])

    @cached_property
    def gram(self) -> tuple[sparse.csc_array, Floats]:
        """X'WX, as its local-by-local part and its dense columns."""
        return (self.local.T @ (self.local * self.weight[:, None])).tocsc(), self.moments(self.dense)


class Ridge:
    """The factored normal equations of `design`, less any `held_out` rows, for solving many targets."""

    def __init__(self, design: Design, penalty: Floats, held_out: Design | None = None) -> None:
        local, border = design.gram
        if held_out is not None:
            local, border = local - held_out.gram[0], border - held_out.gram[1]
        self._split = split = local.shape[0]
        diagonal = penalty[design.block]
        self._local = splu(
            local + sparse.diags_array(diagonal[:split], format="csc"),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        # The dense columns would fill the sparse factor, so they are eliminated through a Schur complement.
        self._bridge = self._local.solve(border[:split])
        self._dense = cho_factor(border[split:] + np.diag(diagonal[split:]) - border[:split].T @ self._bridge)

    def solve(self, moments: Floats) -> Floats:
        local = moments[: self._split]
        dense = cho_solve(self._dense, moments[self._split :] - self._bridge.T @ local)
        return np.vstack([self._local.solve(local) - self._bridge @ dense, dense])


@dataclass(frozen=True, eq=False)
class Components:
    """Standard deviations of the noise and of each block's coefficients, and the fit that they give."""

    noise: float
    spreads: Floats
    coefficients: Floats
    target: Floats  # with outliers pulled in

    @property
    def penalty(self) -> Floats:
        return (self.noise / self.spreads) ** 2


def estimate_components(design: Design, target: Floats, spreads: Floats, learnt: Flags) -> Components:
    """Learn the `learnt` spreads, from these starting values, by restricted maximum likelihood.

    At the optimum each block's fitted coefficients are as large as they are for data simulated from
    the model, so each round rescales the spreads by that ratio. This needs solves but no matrix inverse.
    """
    rng = np.random.default_rng(0)  # part of the algorithm, so that it does not vary with the user's seed
    unit_coefficients = rng.standard_normal((len(design.block), _PROBES)) * learnt[design.block, None]
    unit_noise = rng.standard_normal((len(target), _PROBES)) / np.sqrt(design.weight)[:, None]
    noise, held = max(0.5 * float(target.std()), _MIN_SPREAD), target
    for _ in range(_ROUNDS):
        simulated = design.predict(unit_coefficients * spreads[design.block, None]) + noise * unit_noise
        targets = np.column_stack([held, simulated])
        coefficients = Ridge(design, (noise / spreads) ** 2).solve(design.moments(targets))
        fitted = design.predict(coefficients)

        sizes = [np.bincount(design.block, part, len(spreads)) for part in _real_and_simulated(coefficients**2)]
        # One imagined coefficient of a third the present size keeps a small block from collapsing at once.
        prior = 0.1 * spreads**2
        spreads = np.where(learnt, spreads * np.sqrt((sizes[0] + prior) / (sizes[1] + prior)), spreads)
        spreads = spreads.clip(min=_MIN_SPREAD)
        real, expected = _real_and_simulated(design.weight @ (targets - fitted) ** 2)
        noise = max(noise * float(np.sqrt(real / expected)), _MIN_SPREAD)

        residual = target - fitted[:, 0]
        limit = _HUBER * noise / np.sqrt(design.weight)
        held = fitted[:, 0] + residual.clip(-limit, limit)
    return Components(noise, spreads, coefficients[:, 0], held)


def _real_and_simulated(values: Floats) -> tuple[Floats, Floats]:
    return values[..., 0], values[..., 1:].mean(axis=-1)
