"""A surface: control points and a tuned method, with a stated reason for every gap."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from elbowroom.arrays import Floats, Ints
from elbowroom.geology.surfaces.inverse_distance import InverseDistance
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.natural import NaturalNeighbour
from elbowroom.geology.surfaces.points import ControlPoints, in_batches
from elbowroom.geology.surfaces.spline import Spline
from elbowroom.geology.surfaces.tuning import Blend, Method, Model, SurfaceSettings, Tuner
from elbowroom.progress import Progress, silent

NO_PLACE = "gap: no coordinates"
TOO_FAR = "gap: too far from the control points"
EMPTY_BLOCK = "gap: faults hide every control point"
OUTSIDE_HULL = "gap: outside the hull of the control points"
UNSTEADY = "gap: the spline swings far beyond the measured values"
EXTRAPOLATED = "extrapolated beyond the control points"
_LEAST_BATCH = 20_000
_NOTABLE_RATIO = 1.05


@dataclass(frozen=True, eq=False)
class Surface:
    """It is worked out at each place asked for, and never read off a grid, so no value blends across a fault."""

    points: ControlPoints
    model: Model

    @classmethod
    def fitted(
        cls,
        points: ControlPoints,
        method: Method = Method.AUTO,
        settings: SurfaceSettings | None = None,
        progress: Progress = silent,
    ) -> Self:
        return cls(points, Tuner(points, settings or SurfaceSettings()).tuned(method, progress))

    def at(self, xy: Floats, progress: Progress = silent) -> Floats:
        """NaN at a gap. Nothing is predicted further from every control point than the points are wide."""
        value = np.full(len(xy), np.nan)
        for rows in self._batches(xy, progress):
            value[rows] = self.model.predict(self.points, xy[rows])
        return value

    def table(self, xy: Floats, progress: Progress = silent) -> pd.DataFrame:
        """`predicted`, a `note` on each gap or extrapolation, and for kriging the `standard_error`."""
        if not isinstance(self.model, Kriging):
            value = self.at(xy, progress)
            return pd.DataFrame({"predicted": value, "note": self._notes(xy, value)})
        value, error = np.full((2, len(xy)), np.nan)
        for rows in self._batches(xy, progress):
            value[rows], error[rows] = self.model.estimate(self.points, xy[rows])
        return pd.DataFrame({"predicted": value, "note": self._notes(xy, value), "standard_error": error})

    def _batches(self, xy: Floats, progress: Progress) -> Iterator[Ints]:
        """Of the places within reach. Each batch indexes the points afresh, so batches must grow with them."""
        rows = np.flatnonzero(np.isfinite(xy).all(axis=1))
        rows = rows[self._distance(xy[rows]) <= self.points.width]
        step = max(_LEAST_BATCH, len(self.points) // 2)
        for done, batch in enumerate(in_batches(rows, step)):
            progress(done * step / len(rows), f"Predicting {len(rows):,} places")
            yield batch

    def _distance(self, xy: Floats) -> Floats:
        return np.asarray(KDTree(self.points.xy).query(xy)[0])

    def _notes(self, xy: Floats, value: Floats) -> list[str]:
        placed = np.isfinite(xy.sum(axis=1))
        xy = np.where(placed[:, None], xy, self.points.xy[0])
        gap, far = np.isnan(value), self._distance(xy) > self.points.width
        hidden = gap & ~far
        hidden[hidden] = np.isnan(InverseDistance().predict(self.points, xy[hidden]))
        hull = shapely.multipoints(self.points.xy).convex_hull.buffer(1e-9 * self.points.width)
        other = OUTSIDE_HULL if isinstance(self.model, NaturalNeighbour) else UNSTEADY
        cases = [~placed, far, hidden, gap, ~shapely.intersects_xy(hull, *xy.T)]
        return list(np.select(cases, [NO_PLACE, TOO_FAR, EMPTY_BLOCK, other, EXTRAPOLATED], "").tolist())


def described(model: Model) -> str:
    """A method and its settings, in words."""
    match model:
        case Blend():
            members = zip(model.members, model.weights, strict=True)
            return "; ".join(f"{weight:.0%} {described(member)}" for member, weight in members)
        case NaturalNeighbour():
            return "natural neighbour"
        case InverseDistance():
            words, grain = f"inverse distance (power {model.power:g}, {model.neighbours} neighbours", model.anisotropy
        case Spline():
            words, grain = f"spline (smoothing {model.smoothing:g}", model.anisotropy
        case Kriging():
            words, grain = f"kriging ({model.variogram.shape} variogram", model.variogram.anisotropy
    if grain.ratio > _NOTABLE_RATIO:
        words += f", {grain.ratio:.1f} times as far along {grain.azimuth_deg:03.0f}°"
    return f"{words})"


def described_briefly(model: Model) -> str:
    """A blend by its members' names alone."""
    if not isinstance(model, Blend):
        return described(model)
    names = [described(member).partition(" (")[0] for member in model.members]
    weights = pd.Series(model.weights, names).groupby(level=0, sort=False).sum()
    return ", ".join(f"{weight:.0%} {name}" for name, weight in weights.items())
