"""Faults: lines on the map across which no value is blended."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.geology.surfaces.chords import Chords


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

    @cached_property
    def _chords(self) -> Chords:
        return Chords.of(self.segments)

    def within(self, distance: float, xy: Floats) -> Flags:
        """Which places lie this close to a fault."""
        near = np.zeros(len(xy), bool)
        if len(self):
            near[self._tree.query(shapely.points(xy), "dwithin", distance)[0]] = True
        return near

    def hide(self, origins: Floats, seen: Floats) -> Flags:
        """Whether a fault lies between each origin (n, 2) and each of the places that it looks at (n, k, 2)."""
        return self._chords.hide(origins, seen) if len(self) else np.zeros(seen.shape[:2], bool)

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
