"""Ridge regression on blocks of terms, under noise that pads and clusters share: a linear mixed model."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import splu

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.noise import Noise, group_sums

_ROUNDS, _PROBES = 6, 10
_MIN_SPREAD = 1e-3
# Residuals count in full up to this many standard deviations, so a failed well cannot steer the fit.
_HUBER = 2.0


class Gram(NamedTuple):
    """A weighted X'X, as its local-by-local part and its dense columns."""

    local: sparse.csc_array
    border: Floats

    def less(self, other: "Gram") -> "Gram":
        return Gram(self.local - other.local, self.border - other.border)


@dataclass(frozen=True, eq=False)
class Design:
    """Rows of local (sparse) terms, then global (dense) ones. `block` numbers each column's group."""

    local: sparse.csr_array
    dense: Floats
    weight: Floats
    block: Ints

    @classmethod
    def of(cls, local: list[sparse.csr_array], dense: list[Floats], weight: Floats) -> Self:
        local = local or [sparse.csr_array((len(weight), 1))]
        widths = [terms.shape[1] for terms in (*local, *dense)]
        block = np.repeat(np.arange(len(widths)), widths)
        return cls(sparse.hstack(local, format="csr"), np.hstack(dense), weight, block)

    def rows(self, keep: Flags) -> Self:
        return type(self)(self.local[keep], self.dense[keep], self.weight[keep], self.block)

    def predict(self, coefficients: Floats) -> Floats:
        split = self.local.shape[1]
        return np.asarray(self.local @ coefficients[:split] + self.dense @ coefficients[split:])

    def moments(self, columns: Floats) -> Floats:
        """X' times `columns`."""
        return np.vstack([self.local.T @ columns, self.dense.T @ columns])

    def gram(self, noise: Noise) -> Gram:
        """X'V⁻¹X, where V is the noise's covariance."""
        shared = Design(noise.shared @ self.local, noise.shared @ self.dense, np.ones(1), self.block)
        own, scale = self._plain_gram, noise.well_spread**-2
        return Gram(own.local * scale, own.border * scale).less(shared._plain_gram)

    @cached_property
    def _plain_gram(self) -> Gram:
        weight = self.weight[:, None]
        return Gram((self.local.T @ (self.local * weight).tocsc()).tocsc(), self.moments(self.dense * weight))


class Ridge:
    """Factored normal equations, for solving many targets. `spread` is each coefficient's prior spread."""

    def __init__(self, gram: Gram, spread: Floats) -> None:
        self._split = split = gram.local.shape[0]
        self._local = splu(
            gram.local + sparse.diags_array(spread[:split] ** -2, format="csc"),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        # The dense columns would fill the sparse factor, so they are eliminated through a Schur complement.
        across, corner = gram.border[:split], gram.border[split:]
        self._bridge = self._local.solve(across)
        self._dense = cho_factor(corner + np.diag(spread[split:] ** -2) - across.T @ self._bridge)

    def solve(self, moments: Floats) -> Floats:
        local = moments[: self._split]
        dense = cho_solve(self._dense, moments[self._split :] - self._bridge.T @ local)
        return np.vstack([self._local.solve(local) - self._bridge @ dense, dense])


@dataclass(frozen=True, eq=False)
class MixedModel:
    """A design with the spread of its noise and of each block's coefficients."""

    design: Design
    noise: Noise
    spreads: Floats

    @cached_property
    def gram(self) -> Gram:
        return self.design.gram(self.noise)

    def ridge(self, gram: Gram) -> Ridge:
        return Ridge(gram, self.spreads[self.design.block])

    def fit(self, columns: Floats) -> tuple[Floats, Floats]:
        """The coefficients for each column, and V⁻¹ times its residual, from which the noise's parts follow."""
        coefficients = self.ridge(self.gram).solve(self.design.moments(self.noise.weigh(columns)))
        return coefficients, self.noise.weigh(columns - self.design.predict(coefficients))


def learn_spreads(model: MixedModel, target: Floats, learnt: Flags) -> tuple[MixedModel, Floats, Floats]:
    """Restricted maximum likelihood for the noise and the `learnt` blocks, starting from `model`.

    At the optimum each part of the fit is as large as it is for data simulated from the model, so each
    round rescales the spreads by that ratio. This needs solves but no matrix inverse.
    Returns the model, its coefficients, and `target` with its outliers pulled in.
    """
    design, noise, held = model.design, model.noise, target
    rng = np.random.default_rng(0)  # part of the algorithm, so that it does not vary with the user's seed
    unit_terms = rng.standard_normal((len(design.block), _PROBES)) * learnt[design.block, None]
    unit_wells = rng.standard_normal((len(target), _PROBES)) / np.sqrt(noise.weight)[:, None]
    unit_pads, unit_clusters = (rng.standard_normal((g.max() + 1, _PROBES))[g] for g in (noise.pad, noise.cluster))
    for _ in range(_ROUNDS):
        noise = model.noise
        simulated = design.predict(unit_terms * model.spreads[design.block, None]) + noise.well_spread * unit_wells
        simulated += noise.pad_spread * unit_pads + noise.cluster_spread * unit_clusters
        coefficients, weighed = model.fit(np.column_stack([held, simulated]))

        sizes = np.zeros((len(learnt), _PROBES + 1))
        np.add.at(sizes, design.block, (coefficients / model.spreads[design.block, None]) ** 2)
        spreads = np.where(learnt, _rescaled(model.spreads, sizes), model.spreads)
        model = MixedModel(design, _rescaled_noise(noise, weighed), spreads)

        own_spread = noise.well_spread / np.sqrt(noise.weight)
        fitted = held - own_spread**2 * weighed[:, 0]
        held = fitted + (target - fitted).clip(-_HUBER * own_spread, _HUBER * own_spread)
    return model, coefficients[:, 0], held


def _rescaled_noise(noise: Noise, weighed: Floats) -> Noise:
    spreads = np.array([noise.well_spread, noise.pad_spread, noise.cluster_spread])
    parts = weighed / np.sqrt(noise.weight)[:, None], group_sums(weighed, noise.pad), group_sums(weighed, noise.cluster)
    sizes = spreads[:, None] ** 2 * np.array([(part**2).sum(axis=0) for part in parts])
    well, pad, cluster = _rescaled(spreads, sizes).tolist()
    return replace(noise, well_spread=well, pad_spread=pad, cluster_spread=cluster)


def _rescaled(spreads: Floats, sizes: Floats) -> Floats:
    """`sizes` has the real fit's column first. The 0.1 keeps a small block from collapsing in one round."""
    ratio = (sizes[:, 0] + 0.1) / (sizes[:, 1:].mean(axis=1) + 0.1)
    return np.asarray((spreads * np.sqrt(ratio)).clip(min=_MIN_SPREAD))
