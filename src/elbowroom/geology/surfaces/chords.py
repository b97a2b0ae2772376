"""Whether lines of sight cross faults, at a cost that hardly grows with how finely the faults are drawn.

A run of joined segments stays within a known distance, its slack, of the chord between its ends. Most sights plainly
cross or miss that strip. Only the others are tested against the run's two halves, and so on down to single segments.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from elbowroom.arrays import Flags, Floats, Ints

_FIRST_RUNS = 16
_PAIRS_AT_ONCE, _TESTS_AT_ONCE = 2_000_000, 50_000  # of an origin and a run; of a sight and a run


@dataclass(frozen=True, eq=False)
class Chords:
    """A row for each run. `ends` holds x0, y0, x1, y1. Its halves are the rows `half` and `half + 1`.

    A single segment has a `half` of -1. The first `len(boxes)` runs cover every segment once.
    """

    ends: Floats
    slack: Floats
    half: Ints
    boxes: Any

    @classmethod
    def of(cls, segments: Floats) -> Self:
        """From at least one segment, in the shape (segment, end, x and y)."""
        joined = np.r_[False, (segments[1:, 0] == segments[:-1, 1]).all(axis=1)]
        start = np.flatnonzero(~joined | (np.arange(len(segments)) % (len(segments) // _FIRST_RUNS + 1) == 0))
        low, high = np.minimum.reduceat(segments.min(axis=1), start), np.maximum.reduceat(segments.max(axis=1), start)
        stop, levels, count = np.r_[start[1:], len(segments)], [], 0
        while len(start):
            count, split = count + len(start), stop - start > 1
            half = np.where(split, count + 2 * (split.cumsum() - 1), -1)
            levels.append((np.hstack([segments[start, 0], segments[stop - 1, 1]]), _slack(segments, start, stop), half))
            edges = np.column_stack([start, (start + stop) // 2, stop])[split]
            start, stop = edges[:, :2].ravel(), edges[:, 1:].ravel()
        ends, slack, halves = map(np.concatenate, zip(*levels, strict=True))
        return cls(ends, slack, halves, shapely.box(*low.T, *high.T))

    def hide(self, origins: Floats, seen: Floats) -> Flags:
        """Whether a fault lies between each origin (n, 2) and each of the places that it looks at (n, k, 2)."""
        parts = min(len(origins) * len(self.boxes) // _PAIRS_AT_ONCE + 1, max(len(origins), 1))
        return np.vstack(list(map(self._hide, np.array_split(origins, parts), np.array_split(seen, parts))))

    def _hide(self, origins: Floats, seen: Floats) -> Flags:
        east, north = (seen[..., axis] - origins[:, [axis]] for axis in (0, 1))
        low = origins + np.column_stack([east.min(axis=1), north.min(axis=1)]).clip(max=0)
        high = origins + np.column_stack([east.max(axis=1), north.max(axis=1)]).clip(min=0)
        in_view, hidden = self._index.query(shapely.box(*low.T, *high.T)), np.zeros(east.shape, bool)
        for batch in np.array_split(in_view, in_view.shape[1] * east.shape[1] // _TESTS_AT_ONCE + 1, axis=1):
            (row, run), place = batch[..., None], np.arange(east.shape[1])
            while row.size:
                crosses, unsure = self._meet(run, origins[row], east[row, place], north[row, place])
                row, place, run = np.broadcast_arrays(row, place, run)
                hidden[row[crosses], place[crosses]] = True
                half = self.half[run[unsure]]
                row, place, run = np.tile(row[unsure], 2), np.tile(place[unsure], 2), np.r_[half, half + 1]
        return hidden

    @cached_property
    def _index(self) -> Any:
        return shapely.STRtree(self.boxes)

    def _meet(self, run: Ints, origin: Floats, east: Floats, north: Floats) -> tuple[Flags, Flags]:
        """Whether each sight surely crosses its run, and whether only the run's halves can tell.

        A corner on the line of sight counts to one side, so that no sight slips between two joined segments.
        """
        x0, y0, x1, y1 = np.moveaxis(self.ends[run] - np.tile(origin, 2), -1, 0)
        # Distances aside, each times the length of the line that it is measured from.
        start, end, near = east * y0 - north * x0, east * y1 - north * x1, x0 * y1 - y0 * x1
        far = near + start - end
        crosses, single = ((start > 0) != (end > 0)) & ((near > 0) != (far > 0)), self.half[run] < 0
        if single.all():
            return crosses, np.zeros_like(crosses)
        slack = self.slack[run]
        spans = np.minimum(abs(near), abs(far)) > slack * np.hypot(x1 - x0, y1 - y0)
        aside = (start * end > 0) & (np.minimum(start**2, end**2) > slack**2 * (east**2 + north**2))
        sure = single | aside | (spans & (crosses | (near * far > 0)))
        return crosses & sure, ~sure


def _slack(segments: Floats, start: Ints, stop: Ints) -> Floats:
    """How far each run's corners stray from its chord."""
    firsts, run = np.cumsum(stop - start) - (stop - start), np.repeat(np.arange(len(start)), stop - start)
    corner = segments[start[run] + np.arange(len(run)) - firsts[run], 1] - segments[start[run], 0]
    chord = (segments[stop - 1, 1] - segments[start, 0])[run]
    along = ((corner * chord).sum(axis=1) / (chord**2).sum(axis=1).clip(min=1e-300)).clip(0, 1)
    return np.asarray(np.maximum.reduceat(np.hypot(*(corner - along[:, None] * chord).T), firsts))
