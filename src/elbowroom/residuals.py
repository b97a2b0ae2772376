"""What a single error figure hides: the errors' shape, their changing scatter, and their pattern on a map."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.spatial import KDTree

from elbowroom.arrays import Floats, Ints
from elbowroom.errors import Refusal

SIGNIFICANT = 0.05
_QQ_POINTS = 400


@dataclass(frozen=True)
class Moments:
    """A bell curve has zero `skewness` and zero `excess_kurtosis`."""

    mean: float
    variance: float
    skewness: float
    excess_kurtosis: float

    @classmethod
    def of(cls, error: Floats) -> Self:
        score = _standard_scores(error)
        return cls(float(error.mean()), float(error.var()), float((score**3).mean()), float((score**4).mean()) - 3)


@dataclass(frozen=True)
class Evidence:
    """`p_value` is how often chance alone would give so large a `statistic`."""

    statistic: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < SIGNIFICANT


def qq_points(error: Floats) -> tuple[Floats, Floats]:
    """The errors that a bell curve of the same mean and spread expects, and the sorted errors themselves.

    Many errors are thinned in the middle, where they would overlap, and never at the ends.
    """
    normal = special.ndtri(np.arange(1, len(error) + 1) / (len(error) + 1))
    kept = np.arange(len(error))
    if len(error) > _QQ_POINTS:
        kept = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], _QQ_POINTS)))
    return error.mean() + error.std() * normal[kept], np.sort(error)[kept]


def heteroscedasticity(error: Floats, against: Floats, group: Ints | None = None) -> Evidence:
    """Whether the scatter changes with one or more columns: Koenker's form of the Breusch-Pagan test.

    Rows of a `group` err together and count for less, so the statistic is divided by their design effect.
    """
    columns = against.reshape(len(error), -1)
    axes, sizes, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    axes, excess = axes[:, sizes > 1e-9 * np.abs(columns).max()], error**2 - np.mean(error**2)
    if axes.size == 0 or not excess.any():
        raise Refusal("The errors' scatter cannot be tested against something that does not vary.")
    scores = axes * excess[:, None]
    statistic = (scores.sum(axis=0) ** 2).sum() / excess.var()
    if group is not None:
        centred = pd.DataFrame(scores - scores.mean(axis=0))
        statistic /= max((centred.groupby(group).sum() ** 2).sum(axis=None) / (centred**2).sum(axis=None), 1.0)
    return Evidence(float(statistic), float(special.chdtrc(axes.shape[1], statistic)))


def spatial_autocorrelation(error: Floats, points: Floats, nearest: int = 8) -> Evidence:
    """Moran's I over each point's `nearest` others: near 0 for no pattern, and towards 1 where errors form patches.

    The test is one-sided, with the variance that shuffling the errors among the points would give.
    """
    count = len(error)
    if count < (least := 2 * max(nearest, 2)) or not np.ptp(error):
        raise Refusal(f"A pattern on the map takes at least {least} locations with differing errors to test.")
    weights, score = _nearest_weights(points, nearest), _standard_scores(error)
    moran, expected = float(score @ (weights @ score)) / count, -1 / (count - 1)
    spread = np.sqrt(_shuffled_mean_square(weights, float((score**4).mean())) - expected**2)
    return Evidence(moran, float(special.ndtr((expected - moran) / spread)))


def _standard_scores(error: Floats) -> Floats:
    return np.asarray((error - error.mean()) / (error.std() or np.nan))


def _nearest_weights(points: Floats, count: int) -> sparse.csr_array:
    nearest, rows = KDTree(points).query(points, k=count + 1)[1], np.arange(len(points))
    # Where points coincide, a point need not come first among its own neighbours.
    others = np.take_along_axis(nearest, np.argsort(nearest == rows[:, None], axis=1, kind="stable"), axis=1)[:, :-1]
    entries = np.full(others.size, 1 / count), (rows.repeat(count), others.ravel())
    return sparse.csr_array(entries, shape=(len(points),) * 2)


def _shuffled_mean_square(weights: sparse.csr_array, kurtosis: float) -> float:
    """Cliff and Ord's second moment of Moran's I under randomisation, for rows of weights that sum to one."""
    n = float(weights.shape[0])
    links, totals = ((weights + weights.T) ** 2).sum() / 2, ((1 + weights.sum(axis=0)) ** 2).sum()
    main = n * ((n**2 - 3 * n + 3) * links - n * totals + 3 * n**2)
    tails = kurtosis * ((n**2 - n) * links - 2 * n * totals + 6 * n**2)
    return float((main - tails) / ((n - 1) * (n - 2) * (n - 3) * n**2))
