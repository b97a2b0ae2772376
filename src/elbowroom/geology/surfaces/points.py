"""Control points, and the neighbours that a place can see among them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.geology.surfaces.faults import Faults

MAX_POINTS = 1_000_000
_SAME_PLACE = 1e-7  # of the map's width
_WIDEST_SEARCH, _ENOUGH_IN_SIGHT = 2048, 8
_NUMBERS_AT_ONCE = 400_000


@dataclass(frozen=True, eq=False)
class ControlPoints:
    """Values at distinct places. `notes` says what was merged or left out."""

    xy: Floats
    values: Floats
    faults: Faults = field(default_factory=Faults)
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, xy: ArrayLike, values: ArrayLike, faults: Faults | None = None) -> Self:
        """Leaves out blanks and points on a fault, and averages the values that share a place."""
        table, faults = np.column_stack([xy, values]).astype(float), faults or Faults()
        known = table[np.isfinite(table).all(axis=1)]
        if not 0 < len(known) <= MAX_POINTS:
            raise Refusal(f"A surface needs 1 to {MAX_POINTS:,} points with a place and a value, not {len(known):,}.")
        hair = _SAME_PLACE * (np.ptp(known[:, :2], axis=0).max() or 1.0)
        kept = known[~faults.within(hair, known[:, :2])]
        if not len(kept):
            raise Refusal("Every control point lies exactly on a fault, so none belongs to either side.")
        cells = np.round((kept[:, :2] - kept[:, :2].min(axis=0)) / hair)
        _, first, place = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        counts = {
            "Points left out for lack of a place or a value": len(table) - len(known),
            "Points left out because they lie exactly on a fault": len(known) - len(kept),
            "Points averaged with another at the same place": len(kept) - len(first),
        }
        notes = tuple(f"{what}: {count:,}." for what, count in counts.items() if count)
        return cls(kept[first, :2], np.bincount(place, kept[:, 2]) / np.bincount(place), faults, notes)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def digest(self) -> str:
        return digest(self.xy, self.values, self.faults.segments.tobytes())

    @cached_property
    def width(self) -> float:
        """The diagonal of the box around the points."""
        return float(np.hypot(*np.ptp(self.xy, axis=0))) or 1.0

    @property
    def spacing(self) -> float:
        """About how far apart the points would be if they were spread evenly."""
        return float(self.width / np.sqrt(2 * len(self)))

    def subset(self, rows: Ints | Flags) -> Self:
        return replace(self, xy=self.xy[rows], values=self.values[rows])


class Interpolator(Protocol):
    """A method with all its settings."""

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        """A value at each place; NaN where the method has no answer."""


@dataclass(frozen=True)
class Anisotropy:
    """Values carry `ratio` times further along the azimuth, in degrees east of north, than across it."""

    ratio: float = 1.0
    azimuth_deg: float = 0.0

    @property
    def axes_deg(self) -> tuple[float, float]:
        """Along the azimuth, and across it."""
        return self.azimuth_deg % 180, (self.azimuth_deg + 90) % 180

    def rounded(self, xy: Floats) -> Floats:
        """Coordinates in which distance means the same in every direction: as it does along the azimuth."""
        east, north = np.sin(np.radians(self.azimuth_deg)), np.cos(np.radians(self.azimuth_deg))
        return np.asarray(xy @ np.array([[east, self.ratio * north], [north, -self.ratio * east]]))


ISOTROPY = Anisotropy()


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """A batch of groups: the targets (group, target) in each share its control points (group, neighbour)."""

    targets: Ints
    neighbours: Ints
    in_sight: Flags


def neighbourhoods(points: ControlPoints, at: Floats, count: int, anisotropy: Anisotropy) -> Iterator[Neighbourhoods]:
    """The nearest `count` points that no fault hides from each target. A target that sees none is in no batch."""
    # A target exactly on a fault takes one side, and not a mixture.
    at = at + np.array([0.3, 0.1]) * _SAME_PLACE * points.width * points.faults.within(1e-9 * points.width, at)[:, None]
    if count >= len(points):
        yield from _all_in_sight(points, at)
        return
    block = points.faults.blocks(np.vstack([points.xy, at]))
    for number in np.intersect1d(block[: len(points)], block[len(points) :]):
        rows, targets = np.flatnonzero(block[: len(points)] == number), np.flatnonzero(block[len(points) :] == number)
        for found in _search(points.subset(rows), at[targets], min(count, len(rows)), anisotropy):
            yield Neighbourhoods(targets[found.targets], rows[found.neighbours], found.in_sight)


def _all_in_sight(points: ControlPoints, at: Floats) -> Iterator[Neighbourhoods]:
    """Targets that see the same points form one group, and so share one system of equations."""
    for batch in in_batches(np.arange(len(at)), 4 * _NUMBERS_AT_ONCE // len(points)):
        seen = ~points.faults.hide(at[batch], np.broadcast_to(points.xy, (len(batch), len(points), 2)))
        for targets in _alike_rows(seen):
            if len(rows := np.flatnonzero(seen[targets[0]])):
                yield Neighbourhoods(batch[targets][None], rows[None], np.ones((1, len(rows)), bool))


def _alike_rows(flags: Flags) -> list[Ints]:
    """The positions of each set of equal rows."""
    packed = np.packbits(flags, axis=1)
    kind = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_inverse=True)[1]
    return np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind))[:-1])


def _search(points: ControlPoints, at: Floats, count: int, anisotropy: Anisotropy) -> Iterator[Neighbourhoods]:
    """Looks ever wider for the targets whose nearest points are mostly behind a fault."""
    tree, waiting, asked = KDTree(anisotropy.rounded(points.xy)), np.arange(len(at)), count
    widest, needed = min(len(points), _WIDEST_SEARCH), count
    while len(waiting):
        short = []
        for batch in in_batches(waiting, _NUMBERS_AT_ONCE // max(count**2, asked)):
            near = tree.query(anisotropy.rounded(at[batch]), asked)[1].reshape(len(batch), asked)
            seen = ~points.faults.hide(at[batch], points.xy[near])
            done = seen.sum(axis=1) >= (1 if asked >= widest else needed)
            short.append(batch[~done])
            if done.any():
                first = np.argsort(~seen[done], axis=1, kind="stable")[:, :count]
                yield Neighbourhoods(batch[done, None], *(np.take_along_axis(a[done], first, 1) for a in (near, seen)))
        if asked >= widest:
            return
        waiting, asked, needed = np.concatenate(short), min(3 * asked, widest), min(count, _ENOUGH_IN_SIGHT)


def in_batches(rows: Ints, most: int) -> Iterator[Ints]:
    step = max(most, 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def distances(first: Floats, second: Floats) -> Floats:
    """Between every row of `first` (..., n, 2) and every row of `second` (..., m, 2)."""
    east, north = (first[..., :, None, axis] - second[..., None, :, axis] for axis in (0, 1))
    return np.asarray(np.sqrt(east * east + north * north))


def solve_weights(between: Floats, towards: Floats, trend: Floats, trend_at: Floats, in_sight: Flags) -> Floats:
    """Solve [[K, P], [P', 0]] w = [k, p] for each group: the system that kriging and splines share.

    Shapes are K (group, n, n), k (group, n, target), P (group, n, term) and p (group, term, target).
    A hidden point, and a term that is zero at every point, get a weight of zero.
    """
    count, trend = in_sight.shape[1], trend * in_sight[..., None]
    used = np.hstack([in_sight, trend.any(axis=1)])
    system = np.zeros((*used.shape, used.shape[1]))
    system[:, :count, :count] = between if in_sight.all() else between * (in_sight[:, None] & in_sight[..., None])
    system[:, :count, count:], system[:, count:, :count] = trend, trend.transpose(0, 2, 1)
    diagonal = np.arange(used.shape[1])
    system[:, diagonal, diagonal] += ~used
    return np.linalg.solve(system, np.concatenate([towards, trend_at], axis=1) * used[..., None])
