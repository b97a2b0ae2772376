"""Which comparisons to believe.

Wells on one pad share their rock, so comparing them is safe but noisy. Comparing pads in one unit, and
then units, adds precision but lets in whatever the operator knew and the columns do not show. Each wider
level therefore gets bias terms, the level's mean exposure, which are either small or free. The evidence
for each case weighs its answer, so the wider contrasts count as far as they agree with the narrow ones.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.allocation import averaging
from elbowroom.causal.crossfit import Slopes, clustered_slopes
from elbowroom.causal.first_stage import FirstStage
from elbowroom.causal.gaps import gap_exposure

# The prior spread of the terms that every case holds constant, in log yield for each unit of exposure.
_ALWAYS_FREE = 0.2
# Each case gives the prior spread of the bias between pads and between clusters, as shares of the noise
# between pads. Some rock is always unmapped, so even the most trusting case leaves room for bias.
_CASES = np.array([[0.05, 0.2, _ALWAYS_FREE], [0.05, 0.7, _ALWAYS_FREE], [0.6, 0.6, _ALWAYS_FREE]])
_CASE_ODDS = np.array([0.5, 0.35, 0.15])
UNBIASED = np.array([1e-4, 1e-4, _ALWAYS_FREE])


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Whitened bias terms. `level` is 0 for pads, 1 for clusters, 2 for the rest."""

    bias: Floats
    level: Ints
    cluster: Ints

    @classmethod
    def of(cls, stage: FirstStage) -> Self:
        noise, known = stage.noise, np.column_stack([stage.probes, stage.outcome])
        residuals = stage.residualise(known)
        pads, clusters = ((averaging(group) @ residuals[:, :-1])[group] for group in (noise.pad, noise.cluster))
        between = np.hypot(noise.pad_spread, noise.cluster_spread)
        # Across one pad the predictions differ mostly by noise in the rock columns, which both residuals share.
        predicted = (known - residuals) * np.r_[np.ones(pads.shape[1]), 1 / _ALWAYS_FREE]
        wobble = predicted - (averaging(noise.pad) @ predicted)[noise.pad]
        gaps = stage.residualise(stage.average @ gap_exposure(stage.sample))
        terms = [between * _unit_spread(pads), between * _unit_spread(clusters), np.column_stack([wobble, gaps])]
        level = np.repeat([0, 1, 2], [each.shape[1] for each in terms])
        return cls(noise.whiten(np.hstack(terms)), level, noise.cluster)

    def slopes_given(self, spreads: Floats, outcome: Floats, treatments: Floats, precision: Floats) -> Slopes:
        """The slopes when each level's bias has this spread."""
        both = np.hstack([treatments, self.bias])
        fit = clustered_slopes(outcome, both, self.cluster, np.r_[precision, spreads[self.level] ** -2])
        count = treatments.shape[1]
        return Slopes(fit.estimate[:count], fit.covariance[:count, :count])

    def cases(self, outcome: Floats, treatments: Floats, precision: Floats) -> list[tuple[float, Floats]]:
        """Each case's probability, with its spreads."""
        both = np.hstack([treatments, self.bias])
        gram, moments, evidence = both.T @ both, both.T @ outcome, []
        for spreads in _CASES:
            prior = np.r_[precision, spreads[self.level] ** -2]
            posterior = gram + np.diag(prior)
            fit = moments @ np.linalg.solve(posterior, moments)
            evidence.append((fit - np.linalg.slogdet(posterior)[1] + np.log(prior).sum()) / 2)
        return list(zip(softmax(evidence + np.log(_CASE_ODDS)).tolist(), _CASES, strict=True))

    def slopes(self, outcome: Floats, treatments: Floats) -> Slopes:
        """Unconstrained slopes of one whitened residual on others, averaged over the cases."""
        precision = np.full(treatments.shape[1], 1e-6)
        cases = self.cases(outcome, treatments, precision)
        return mixture([(share, self.slopes_given(case, outcome, treatments, precision)) for share, case in cases])

    def cleaned(self, spreads: Floats, columns: Floats) -> Floats:
        """What is left of `columns` once the bias terms have taken what they may."""
        gram = self.bias.T @ self.bias + np.diag(spreads[self.level] ** -2)
        return np.asarray(columns - self.bias @ np.linalg.solve(gram, self.bias.T @ columns))


def mixture(parts: list[tuple[float, Slopes]]) -> Slopes:
    """The mean and covariance of a mixture, so that disagreement between its parts widens the interval."""
    mean = np.sum([share * part.estimate for share, part in parts], axis=0)
    spread = [share * (part.covariance + np.outer(part.estimate - mean, part.estimate - mean)) for share, part in parts]
    return Slopes(mean, np.sum(spread, axis=0))


def _unit_spread(columns: Floats) -> Floats:
    """Rescaled to a summed variance of about 1, without inflating a column that hardly varies."""
    spread = columns.std(axis=0)
    return np.asarray(columns / np.maximum(spread, 0.1 * spread.max() + 1e-12) / np.sqrt(columns.shape[1]))
