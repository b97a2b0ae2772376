"""A surface, its test and its picture, each worked out once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.digest import digest
from elbowroom.geology.surfaces.comparison import FEWEST_TO_COMPARE, Comparison, compare, method_name
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.layers import Layer
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings, Tuner
from elbowroom.geology.surfaces.variogram import measured_variogram
from elbowroom.progress import Progress, part_of, silent
from elbowroom.study.cache import stage
from elbowroom.study.tasks import Task
from elbowroom.units import Length

USUAL_TEST_PERCENT = 25
_CELLS, _MARGIN = 120, 0.03
_CLOSE_SPACINGS = 0.25
_WORTH_A_MAP = 0.95  # its miss, as a share of a flat average's
_QUICK_POINTS, _QUICK_FAULT_SEGMENTS = 400, 50


@dataclass(frozen=True, eq=False)
class Grid:
    """For drawing only. `values` has a row for each `y`."""

    x: Floats
    y: Floats
    values: Floats

    @property
    def is_whole(self) -> bool:
        return bool(np.isfinite(self.values).all())


@dataclass(frozen=True, eq=False)
class SurfaceStudy:
    """With `keep_close`, points within a quarter of the mean spacing of another are never held back."""

    layer: Layer
    method: Method = Method.AUTO
    settings: SurfaceSettings = field(default_factory=SurfaceSettings)
    test_percent: int = USUAL_TEST_PERCENT
    keep_close: bool = True

    @property
    def method_name(self) -> str:
        return method_name(self.method, bool(len(self.layer.points.faults)))

    @property
    def kriging(self) -> Kriging:
        return self._tuner.kriging

    def surface(self, progress: Progress = silent) -> Surface:
        model = stage(lambda: self._tuner.tuned(self.method, progress), "tuned", self._tuning_key, self.method)
        return Surface(self.layer.points, model)

    @property
    def can_be_tested(self) -> bool:
        return len(self.layer.points) >= FEWEST_TO_COMPARE

    @property
    def comparison(self) -> Task[Comparison]:
        points = self.layer.points
        split = self.test_percent / 100, _CLOSE_SPACINGS * points.spacing * self.keep_close
        compute = partial(compare, points, self.settings, *split)
        return Task("Testing the methods", digest(self._tuning_key, split), compute, self._is_small)

    @property
    def grid(self) -> Task[Grid]:
        return Task("Mapping the surface", digest(self._tuning_key, self.method), self._grid, self._is_small)

    @property
    def uncertainty(self) -> Task[Grid]:
        """Kriging's standard error."""
        return Task("Mapping the uncertainty", self._tuning_key, self._uncertainty, self._is_small)

    def lags(self) -> list[pd.DataFrame]:
        """The measured variogram along the direction in which values carry furthest, and across it."""
        points, azimuths = self.layer.points, self.kriging.variogram.anisotropy.axes_deg
        return stage(lambda: [measured_variogram(points, azimuth) for azimuth in azimuths], "lags", self._tuning_key)

    def _grid(self, progress: Progress) -> Grid:
        surface = self.surface(part_of(progress, 0, 0.5))
        return self._gridded(lambda cells: surface.at(cells, part_of(progress, 0.5, 1)))

    def _uncertainty(self, progress: Progress) -> Grid:
        progress(0.0, "Mapping the uncertainty")
        return self._gridded(lambda cells: self.kriging.estimate(self.layer.points, cells)[1])

    @property
    def _is_small(self) -> bool:
        points = self.layer.points
        return len(points) <= _QUICK_POINTS and len(points.faults) <= _QUICK_FAULT_SEGMENTS

    @cached_property
    def _tuning_key(self) -> str:
        return digest(self.layer.points.digest, self.settings)

    @property
    def _tuner(self) -> Tuner:
        return stage(lambda: Tuner(self.layer.points, self.settings), "tuner", self._tuning_key)

    def _gridded(self, value_at: Callable[[Floats], Floats]) -> Grid:
        extent = map_extent(self.layer.points)
        step = np.ptp(extent, axis=1).max() / _CELLS
        x, y = (np.arange(start, end + step / 2, step) for start, end in extent)
        cells = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return Grid(x, y, value_at(cells).reshape(len(y), len(x)))


def map_extent(points: ControlPoints) -> Floats:
    """The ends of x, and of y, with a margin round the points."""
    margin = _MARGIN * points.width
    return np.column_stack([points.xy.min(axis=0) - margin, points.xy.max(axis=0) + margin])


def shown_unit(unit: str, length: Length) -> tuple[str, float]:
    """A value's unit as this user reads it, and how many of that make one of its own."""
    return (length.symbol, length.per_ft) if unit == "ft" else (unit, 1.0)


def surface_sentence(study: SurfaceStudy, comparison: Comparison | None, length: Length) -> str:
    """`comparison` is None until the test has ended, and where there can be none."""
    column, points = study.layer.column, study.layer.points
    mapped = f"{column.label[:1].upper()}{column.label[1:]} is mapped from {len(points):,} control points"
    if comparison is None and study.can_be_tested:
        return f"{mapped}."
    miss = None if comparison is None else comparison.scores().set_index("method").rmse.get(study.method_name)
    if comparison is None or miss is None:
        return f"{mapped}, too few to test this method on."
    flat_miss = np.sqrt(np.mean((comparison.actual - points.values[comparison.split.train].mean()) ** 2))
    by_map, by_average = (_amount(value, column.unit, length) for value in (miss, flat_miss))
    verdict = "against" if miss < _WORTH_A_MAP * flat_miss else "which is little or no better than"
    return (
        f"{mapped}. Where points were held back, the map typically misses by {by_map}, "
        f"{verdict} {by_average} for a flat average."
    )


def _amount(value: float, own_unit: str, length: Length) -> str:
    unit, scale = shown_unit(own_unit, length)
    number = f"{value * scale:,.0f}" if value * scale >= 10 else f"{value * scale:.2g}"
    return number if unit in ("", "fraction") else f"{number} {unit}"
