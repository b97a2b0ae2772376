"""What neighbours cost a well, as a function of a few parameters.

Each neighbour adds  overlap × share of the window on line × (k(d) + parent weight × drained × k(d / parent reach)),
where d is its distance and k falls from 1 to 0. The sum saturates, and completion and rock scale both
its reach and its size. For any parameters within their bounds a well alone loses nothing, and the loss
never falls as a neighbour comes closer, is added or ages.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.units import DAYS_PER_YEAR

# Where a depth is missing, a neighbour in another bench is taken to lie this far above or below.
_BENCH_GAP_FT = 250.0
_STEP = 1e-5


class Shape(NamedTuple):
    size: float
    log_half_distance: float
    log_steepness: float
    tail: float  # -1 ends sharply, 0 is exponential, 1 is a power law
    log_vertical_scale: float
    vertical_damping: float  # for each 300 ft, over and above the added distance
    saturation: float  # negative where each neighbour costs more than the last
    shielding: float  # 1 where only the strongest neighbour on each side counts
    parent_weight: float
    log_parent_reach: float
    log_parent_years: float
    frac_on_reach: float  # elasticities to the neighbour's frac size, relative to the well's own
    frac_on_size: float


TYPICAL = Shape(0.25, np.log(550), np.log(1.6), 0.0, np.log(1.5), 0.4, 0.5, 0.15, 0.9, 0.05, np.log(1.8), 0.15, 0.1)
SPREAD = Shape(0.4, 0.38, 0.3, 0.38, 0.45, 0.6, 0.6, 0.3, 0.7, 0.18, 0.55, 0.12, 0.18)
LOWEST = Shape(0.0, np.log(100), np.log(0.5), -0.9, np.log(0.3), 0.0, -1.0, 0.0, 0.0, -0.7, np.log(0.1), -1.0, -1.0)
HIGHEST = Shape(5.0, np.log(4000), np.log(6), 2.0, np.log(12), 6.0, 5.0, 1.0, 10.0, 1.2, np.log(15), 1.0, 1.5)
SHAPE_COUNT = len(TYPICAL)


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The neighbours that are on line during each well's window, as plain arrays sorted by well and side."""

    count: int
    well: Ints
    side_starts: Ints
    horizontal_squared: Floats
    vertical_ft: Floats
    log_frac_ratio: Floats
    presence: Floats
    older: Ints
    years: Floats

    @classmethod
    def of(cls, pairs: pd.DataFrame, count: int, window_days: float) -> Self:
        age = pairs.age_days.to_numpy()
        presence = pairs.overlap.to_numpy() * (1 + age / window_days).clip(0, 1)
        key = 2 * pairs.well.to_numpy() + (pairs.side.to_numpy() > 0)
        rows = np.flatnonzero(presence > 0)
        rows = rows[np.argsort(key[rows], kind="stable")]
        vertical = pairs.vertical_ft.to_numpy()[rows]
        vertical = np.where(np.isnan(vertical), _BENCH_GAP_FT * ~pairs.same_zone.to_numpy()[rows], vertical)
        years = pairs.depletion_days.to_numpy()[rows] / DAYS_PER_YEAR
        older = np.flatnonzero(years > 0)
        return cls(
            count,
            key[rows] // 2,
            np.flatnonzero(np.diff(key[rows], prepend=-1)),
            pairs.horizontal_ft.to_numpy()[rows] ** 2 + 1,
            np.abs(vertical),
            np.log(pairs.frac_ratio.to_numpy()[rows].clip(0.25, 4)),
            presence[rows],
            older,
            years[older],
        )

    def exposure(self, shape: Shape, log_reach: Floats | None = None) -> Floats:
        """Each well's neighbours, counted in siblings at no distance."""
        squared = self.horizontal_squared + (np.exp(shape.log_vertical_scale) * self.vertical_ft) ** 2
        log_distance = 0.5 * np.log(squared) - shape.log_half_distance - shape.frac_on_reach * self.log_frac_ratio
        if log_reach is not None:
            log_distance -= log_reach[self.well]
        term = _closeness(log_distance, shape)
        drained = -np.expm1(-self.years / np.exp(shape.log_parent_years))
        drainage = _closeness(log_distance[self.older] - shape.log_parent_reach, shape)
        term[self.older] += shape.parent_weight * drained * drainage
        damping = shape.vertical_damping / 300 * self.vertical_ft
        term *= self.presence * np.exp(shape.frac_on_size * self.log_frac_ratio - damping)
        starts = self.side_starts
        sides = (1 - shape.shielding) * np.add.reduceat(term, starts)
        sides += shape.shielding * np.maximum.reduceat(term, starts)
        return np.bincount(self.well[starts], sides, self.count).astype(float)


def fixed_exposure(around: Surroundings) -> Floats:
    """Each well's saturated exposure at a shape chosen before seeing any data."""
    return np.asarray(np.log1p(0.15 * around.exposure(TYPICAL)))


def log_effect(parameters: Floats, around: Surroundings, modifiers: Floats) -> Floats:
    """Minus the log of volume kept. `parameters` is a shape, then each modifier's pull on reach and on size."""
    shape, log_reach, scale = _unpack(parameters, modifiers)
    return _saturated(shape, scale * around.exposure(shape, log_reach))


def effect_and_slopes(parameters: Floats, around: Surroundings, modifiers: Floats) -> tuple[Floats, Floats]:
    """The log effect, and its derivative by each parameter."""
    shape, log_reach, scale = _unpack(parameters, modifiers)
    exposure = scale * around.exposure(shape, log_reach)
    effect = _saturated(shape, exposure)
    slopes = np.empty((around.count, SHAPE_COUNT))
    for position, name in enumerate(Shape._fields):
        moved = shape._replace(**{name: shape[position] + _STEP})
        unchanged = name in ("size", "saturation")
        moved_exposure = exposure if unchanged else scale * around.exposure(moved, log_reach)
        slopes[:, position] = (_saturated(moved, moved_exposure) - effect) / _STEP
    by_reach, by_size = slopes[:, [1]], shape.size * slopes[:, [0]]
    return effect, np.hstack([slopes, by_reach * modifiers, by_size * modifiers])


def _unpack(parameters: Floats, modifiers: Floats) -> tuple[Shape, Floats, Floats]:
    on_reach, on_size = np.split(parameters[SHAPE_COUNT:], 2)
    return Shape(*parameters[:SHAPE_COUNT]), modifiers @ on_reach, np.exp(modifiers @ on_size)


def _closeness(log_distance: Floats, shape: Shape) -> Floats:
    """A Burr survival curve, scaled to pass through one half at a distance of 1."""
    tail = shape.tail if abs(shape.tail) > 1e-9 else 1e-9
    stretched = np.expm1(tail * np.log(2)) * np.exp(np.exp(shape.log_steepness) * log_distance)
    return np.asarray(np.exp(np.log1p(stretched.clip(min=-1 + 1e-12)) / -tail))


def _saturated(shape: Shape, exposure: Floats) -> Floats:
    total, bend = shape.size * exposure, shape.saturation
    return np.asarray(np.log1p(bend * total) / bend if bend > 1e-9 else total - bend * total**2 / 2)
