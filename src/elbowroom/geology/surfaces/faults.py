"""Faults: lines on the map across which no value is blended."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from elbowroom.arrays import Flags, Floats, Ints

_TESTS_AT_ONCE = 50_000
_FEW_SEGMENTS = 400  # past this, an index of the faults beats testing each one that is near


@dataclass(frozen=True, eq=False)
class Faults:
    """`segments` has the shape (segment, end, x and y)."""

    segments: Floats = field(default_factory=lambda: np.empty((0, 2, 2)))

    @classmethod
    def of(cls, lines: Iterable[Floats]) -> Self:
        """From lines that are each rows of (x, y)."""
        pieces = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
        segments = np.concatenate([np.empty((0, 2, 2)), *pieces])
        return cls(segments[(segments[:, 0] != segments[:, 1]).any(axis=1)])

    def __len__(self) -> int:
        return len(self.segments)

    @cached_property
    def _tree(self) -> Any:
        return shapely.STRtree(shapely.linestrings(self.segments))

    @property
    def lines(self) -> list[Floats]:
        """The segments joined end to end, each line as rows of (x, y)."""
        return [shapely.get_coordinates(line) for line in shapely.get_parts(self._joined)]

    @cached_property
    def _joined(self) -> Any:
        return shapely.line_merge(shapely.multilinestrings(self.segments))

    def within(self, distance: float, xy: Floats) -> Flags:
        """Which places lie this close to a fault."""
        near = np.zeros(len(xy), bool)
        if len(self):
            near[self._tree.query(shapely.points(xy), "dwithin", distance)[0]] = True
        return near

    def hide(self, origins: Floats, seen: Floats) -> Flags:
        """Whether a fault lies between each origin (n, 2) and each of the places that it looks at (n, k, 2)."""
        if not len(self):
            return np.zeros(seen.shape[:2], bool)
        east, north = (seen[..., axis] - origins[:, [axis]] for axis in (0, 1))
        low = origins + np.column_stack([east.min(axis=1), north.min(axis=1)]).clip(max=0)
        high = origins + np.column_stack([east.max(axis=1), north.max(axis=1)]).clip(min=0)
        views = shapely.box(*low.T, *high.T)
        if len(self) > _FEW_SEGMENTS:
            return self._hide_by_index(origins, seen, views)
        hidden, (origin, segment) = np.zeros(east.shape, bool), self._tree.query(views)
        for part in in_batches(np.arange(len(origin)), _TESTS_AT_ONCE // east.shape[1]):
            rows = origin[part]
            ends = self.segments[segment[part]] - origins[rows, None]
            pair, place = np.nonzero(_crosses(east[rows], north[rows], ends))
            hidden[rows[pair], place] = True
        return hidden

    def _hide_by_index(self, origins: Floats, seen: Floats, views: Any) -> Flags:
        # A copy, since a prepared shape cannot be shared between threads.
        hidden, lines = np.zeros(seen.shape[:2], bool), copy(self._joined)
        shapely.prepare(lines)
        for rows in in_batches(np.flatnonzero(shapely.intersects(lines, views)), _TESTS_AT_ONCE // seen.shape[1]):
            sights = np.stack(np.broadcast_arrays(origins[rows, None], seen[rows]), axis=2)
            hidden[rows] = shapely.intersects(lines, shapely.linestrings(sights))
        return hidden

    def blocks(self, xy: Floats) -> Ints:
        """A number for each place. No straight path joins two places of different numbers without crossing a fault."""
        block = np.zeros(len(xy), int)
        if not len(self):
            return block
        places = shapely.points(xy)
        hull = shapely.multipoints(places).convex_hull
        if hull.area > 0:
            edges = shapely.union_all([hull.boundary, self._joined])
            faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
            face, place = shapely.STRtree(places).query(faces, "intersects")
            block[:] = -1
            block[place] = face
            # Rounding can leave a corner of the hull a hair outside its face.
            block[block < 0] = shapely.STRtree(faces).nearest(places[block < 0])
        return block


def _crosses(east: Floats, north: Floats, ends: Floats) -> Flags:
    """For rows of sights (n, k) and a segment (n, end, x and y) each, all measured from the sights' origin.

    A corner on the line of sight counts to one side, so that no sight slips between two joined segments.
    """
    (x0, y0), (x1, y1) = ends.transpose(1, 2, 0)[..., None]
    start_side, end_side = east * y0 - north * x0, east * y1 - north * x1
    origin_side = x0 * y1 - y0 * x1
    beyond = (origin_side > 0) != (origin_side + start_side - end_side > 0)
    return np.asarray(beyond & ((start_side > 0) != (end_side > 0)))


def in_batches(rows: Ints, most: int) -> Iterator[Ints]:
    step = max(most, 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))
