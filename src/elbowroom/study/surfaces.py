"""A surface, its test and its picture, each worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.digest import digest
from elbowroom.geology.surfaces.comparison import FEWEST_TO_COMPARE, Comparison, compare, method_name
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.layers import Layer
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings, Tuner
from elbowroom.progress import Progress, part_of, silent
from elbowroom.study.cache import stage
from elbowroom.units import Length

_CELLS, _MARGIN = 120, 0.03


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
    """`keep_within` is in units of the points' mean spacing."""

    layer: Layer
    method: Method
    settings: SurfaceSettings
    test_share: float = 0.25
    keep_within: float = 0.0

    @cached_property
    def _tuning_key(self) -> str:
        return digest(self.layer.points.digest, self.settings)

    @cached_property
    def key(self) -> str:
        return digest(self._tuning_key, self.method, self.test_share, self.keep_within)

    @property
    def method_name(self) -> str:
        return method_name(self.method, bool(len(self.layer.points.faults)))

    @property
    def kriging(self) -> Kriging:
        return self._tuner.kriging

    def surface(self, progress: Progress = silent) -> Surface:
        model = stage(lambda: self._tuner.tuned(self.method, progress), "tuned", self._tuning_key, self.method)
        return Surface(self.layer.points, model)

    def comparison(self, progress: Progress = silent) -> Comparison | None:
        """None where the points are too few to spare any."""
        points, split = self.layer.points, (self.test_share, self.keep_within * self.layer.points.spacing)
        if len(points) < FEWEST_TO_COMPARE:
            return None
        return stage(lambda: compare(points, self.settings, *split, progress), "compared", self._tuning_key, split)

    def grid(self, progress: Progress = silent) -> Grid:
        surface = self.surface(part_of(progress, 0, 0.5))
        x, y, cells = self._cells
        values = stage(lambda: surface.at(cells, part_of(progress, 0.5, 1)), "grid", self._tuning_key, self.method)
        return Grid(x, y, values.reshape(len(y), len(x)))

    def uncertainty(self) -> Grid:
        """Kriging's standard error."""
        x, y, cells = self._cells
        errors = stage(lambda: self.kriging.estimate(self.layer.points, cells)[1], "errors", self._tuning_key)
        return Grid(x, y, errors.reshape(len(y), len(x)))

    def prepared(self, progress: Progress) -> Grid:
        """The grid, once all that a page opens with is cached."""
        self.comparison(part_of(progress, 0, 0.5))
        return self.grid(part_of(progress, 0.5, 1))

    @property
    def _tuner(self) -> Tuner:
        return stage(lambda: Tuner(self.layer.points, self.settings), "tuner", self._tuning_key)

    @cached_property
    def _cells(self) -> tuple[Floats, Floats, Floats]:
        points = self.layer.points
        low, high = points.xy.min(axis=0) - _MARGIN * points.width, points.xy.max(axis=0) + _MARGIN * points.width
        step = (high - low).max() / _CELLS
        x, y = (np.arange(start, end + step / 2, step) for start, end in zip(low, high, strict=True))
        return x, y, np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def shown_unit(unit: str, length: Length) -> tuple[str, float]:
    """A value's unit as this user reads it, and how many of that make one of its own."""
    return (length.symbol, length.per_ft) if unit == "ft" else (unit, 1.0)


def surface_sentence(study: SurfaceStudy, length: Length) -> str:
    column, points, comparison = study.layer.column, study.layer.points, study.comparison()
    unit, scale = shown_unit(column.unit, length)

    def amount(value: float) -> str:
        number = f"{value * scale:,.0f}" if value * scale >= 100 else f"{value * scale:.2g}"
        return number if unit in ("", "fraction") else f"{number} {unit}"

    label = column.label[:1].upper() + column.label[1:]
    scores = None if comparison is None else comparison.scores().set_index("method").rmse
    if comparison is None or scores is None or study.method_name not in scores:
        return f"{label} is mapped from {len(points):,} control points, too few to test this method on."
    guess = np.sqrt(np.mean((comparison.actual - points.values[comparison.split.train].mean()) ** 2))
    return (
        f"{label} is mapped from {len(points):,} control points. Where points were held back, the map "
        f"typically misses by {amount(scores[study.method_name])}, against {amount(guess)} for a flat average."
    )
