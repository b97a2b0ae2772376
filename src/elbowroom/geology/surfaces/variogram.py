"""How unlike two values are, by the distance and direction between them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import expit

from elbowroom.arrays import Floats, Ints
from elbowroom.geology.surfaces.points import ISOTROPY, Anisotropy, ControlPoints, distances

# Correlation at a distance given in ranges. At one range it has fallen to 0.05 or less.
SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "spherical": lambda h: (1 - (held := np.minimum(h, 1))) ** 2 * (1 + held / 2),
    "exponential": lambda h: np.exp(-3 * h),
    "Matérn 3/2": lambda h: (1 + 4.75 * h) * np.exp(-4.75 * h),
    "Matérn 5/2": lambda h: (1 + 5.92 * h + (5.92 * h) ** 2 / 3) * np.exp(-5.92 * h),
}
_FEWEST_TO_FIT = 6
_FITTED_WHOLE, _PATCH, _PATCHES = 200, 64, 8
_RATIO_PRIOR = 0.5  # the spread of the log ratio that is expected before seeing the data
_VARIANCE_SLACK = 0.15  # of the log of the variance that the variogram implies
_PAIRED_POINTS = 1200


@dataclass(frozen=True)
class Variogram:
    """`sill` includes the `nugget`, and `range` holds along the anisotropy's azimuth."""

    shape: str
    sill: float
    nugget: float
    range: float
    anisotropy: Anisotropy

    def at(self, distance: Floats) -> Floats:
        """Half the expected squared difference between two values this far apart along the azimuth."""
        rising = self.sill - (self.sill - self.nugget) * SHAPES[self.shape](distance / self.range)
        return np.asarray(rising * (distance > 0))


def fit_variogram(points: ControlPoints, anisotropy: Anisotropy | None = None, seed: int = 0) -> Variogram:
    """The anisotropy is fitted too unless it is given."""
    return variogram_fits(points, anisotropy, seed)[-1]


def variogram_fits(points: ControlPoints, anisotropy: Anisotropy | None, seed: int) -> list[Variogram]:
    """The best shape with this anisotropy; or, with none given, first isotropic and then with the one that fits best.

    By restricted maximum likelihood, summed over patches of points so that the cost does not grow with them.
    """
    fixed = anisotropy or ISOTROPY
    patches = [points.subset(rows) for rows in _patches(points, np.random.default_rng(seed)) if len(rows) > 1]
    if sum(map(len, patches)) < _FEWEST_TO_FIT or not any(np.ptp(patch.values) for patch in patches):
        return [Variogram("exponential", float(points.values.var()), 0.0, points.width, fixed)]
    likelihoods = [_Likelihood(patches, shape, points.width) for shape in SHAPES]
    fits = {likelihood: likelihood.climb(fixed) for likelihood in likelihoods}
    best = min(fits, key=lambda likelihood: fits[likelihood].cost)
    found = [best.variogram(fits[best].numbers, fixed)]
    if anisotropy is None:
        found.append(best.variogram(best.climb(None, fits[best].numbers).numbers, None))
    return found


def _patches(points: ControlPoints, rng: np.random.Generator) -> list[Ints]:
    """Sets of points that one of them can see, from tight ones to one that spans the map."""
    waiting, patches = rng.permutation(len(points)), []
    size = _FITTED_WHOLE if len(points) <= _FITTED_WHOLE else _PATCH
    for thinning in np.linspace(1, -1, _PATCHES).clip(min=0):
        if not len(waiting):
            break
        pool = waiting[: int(np.ceil(size * (len(waiting) / size) ** (1 - thinning))) + size]
        pool = pool[~points.faults.hide(points.xy[pool[:1]], points.xy[pool][None])[0]]
        patches.append(pool[np.argsort(distances(points.xy[pool[:1]], points.xy[pool])[0])[:size]])
        waiting = waiting[~np.isin(waiting, patches[-1])]
    return patches


class _Summit(NamedTuple):
    cost: float
    numbers: Floats


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """Of four numbers: the log of the mean range, the logit of the nugget's share, and the anisotropy as a vector."""

    patches: list[ControlPoints]
    shape: str
    width: float
    _apart: dict[Anisotropy, list[Floats]] = field(default_factory=dict, init=False)

    def climb(self, anisotropy: Anisotropy | None, start: Floats | None = None) -> _Summit:
        def cost(numbers: Floats) -> float:
            prior = np.sum(numbers[2:] ** 2) / (2 * _RATIO_PRIOR**2)
            return self._misfit(self._unit_variogram(numbers, anisotropy))[0] + float(prior)

        if start is None:
            starts = [np.array([np.log(reach), nugget]) for reach in (0.03, 0.1, 0.3, 1) for nugget in (-4, -1)]
            first = min(starts, key=cost)
        else:
            first = np.r_[start, 0.0, 0.0]
        bounds = [(np.log(1e-3), np.log(4)), (-20, 5), (-1.6, 1.6), (-1.6, 1.6)][: len(first)]
        best = minimize(
            cost, first, method="L-BFGS-B", bounds=bounds, options={"eps": 1e-4, "ftol": 1e-5, "maxiter": 25}
        )
        return _Summit(float(best.fun), best.x)

    def variogram(self, numbers: Floats, anisotropy: Anisotropy | None) -> Variogram:
        unit = self._unit_variogram(numbers, anisotropy)
        sill = self._misfit(unit)[1]
        return Variogram(self.shape, sill, sill * unit.nugget, unit.range, unit.anisotropy)

    def _unit_variogram(self, numbers: Floats, anisotropy: Anisotropy | None) -> Variogram:
        if anisotropy is None:
            azimuth = np.degrees(np.arctan2(numbers[3], numbers[2])) / 2 % 180
            anisotropy = Anisotropy(float(np.exp(np.hypot(*numbers[2:]))), float(azimuth))
        reach = self.width * np.exp(numbers[0]) * np.sqrt(anisotropy.ratio)
        return Variogram(self.shape, 1.0, float(expit(numbers[1])), float(reach), anisotropy)

    def _misfit(self, unit: Variogram) -> tuple[float, float]:
        """The negative log likelihood at the best sill, and that sill. Each patch has a mean of its own.

        On very smooth data the likelihood alone picks a sill far above the values' variance, so that is penalised.
        """
        squares = log_volume = expected = 0.0
        for patch, apart in zip(self.patches, self._distances(unit.anisotropy), strict=True):
            unlike = unit.at(apart)
            root = cholesky(1 - unlike, lower=True, check_finite=False)
            expected += unlike.mean() * len(patch)
            columns = np.column_stack([np.ones(len(patch)), patch.values - patch.values.mean()])
            ones, values = solve_triangular(root, columns, lower=True, check_finite=False).T
            squares += values @ values - (ones @ values) ** 2 / (ones @ ones)
            log_volume += np.log(root.diagonal()).sum() + np.log(ones @ ones) / 2
        freedom = sum(len(patch) - 1 for patch in self.patches)
        sill, found = squares / freedom, sum(patch.values.var() * len(patch) for patch in self.patches)
        excess = np.log(sill * expected / found) / _VARIANCE_SLACK
        return float(log_volume + freedom / 2 * np.log(sill) + excess**2 / 2), float(sill)

    def _distances(self, anisotropy: Anisotropy) -> list[Floats]:
        """Within each patch. Most steps of a climb keep the anisotropy."""
        if anisotropy not in self._apart:
            rounded = (anisotropy.rounded(patch.xy) for patch in self.patches)
            self._apart[anisotropy] = [distances(xy, xy) for xy in rounded]
        return self._apart[anisotropy]


def measured_variogram(
    points: ControlPoints, azimuth_deg: float | None = None, lags: int = 15, seed: int = 0
) -> pd.DataFrame:
    """`pairs`, mean `distance` and `semivariance` in equal steps out to a third of the map's diagonal.

    With an azimuth, only pairs within 30° of it count. Pairs across a fault never do. Large sets are sampled.
    """
    drawn = points.subset(np.random.default_rng(seed).permutation(len(points))[:_PAIRED_POINTS])
    first, second = np.triu_indices(len(drawn), k=1)
    east, north = (drawn.xy[second] - drawn.xy[first]).T
    distance, step = np.hypot(east, north), points.width / 3 / lags
    hidden = points.faults.hide(drawn.xy, np.broadcast_to(drawn.xy, (len(drawn), *drawn.xy.shape)))
    counted = (distance <= step * lags) & ~hidden[first, second]
    if azimuth_deg is not None:
        counted &= np.abs(np.cos(np.arctan2(east, north) - np.radians(azimuth_deg))) >= np.cos(np.radians(30))
    pairs = pd.DataFrame({"distance": distance, "semivariance": (drawn.values[first] - drawn.values[second]) ** 2 / 2})
    lagged = pairs[counted].groupby(distance[counted] // step)
    return lagged.mean().assign(pairs=lagged.size()).reset_index(drop=True)
