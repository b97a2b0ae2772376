"""Sibson's natural neighbours."""

from dataclasses import dataclass

import numpy as np
import startinpy

from elbowroom.arrays import Floats, Ints
from elbowroom.geology.surfaces.points import ISOTROPY, ControlPoints, neighbourhoods

_BESIDE_FAULTS = 48
_MAP_WIDTH, _HAIR = 1e6, 1e-3


@dataclass(frozen=True)
class NaturalNeighbour:
    """Each point weighs as much as the area that the target's Voronoi cell would take from its own.

    There is no answer outside the convex hull of the points in sight.
    """

    def predict(self, points: ControlPoints, at: Floats) -> Floats:
        # The triangulation has a fixed tolerance, so every map is given the same size.
        known, wanted = ((xy - points.xy[0]) / points.width * _MAP_WIDTH for xy in (points.xy, at))
        if not len(points.faults):
            return _sibson(known, points.values, wanted)
        value = np.full(len(at), np.nan)
        for near in neighbourhoods(points, at, _BESIDE_FAULTS, ISOTROPY):
            for targets, neighbours, in_sight in zip(near.targets, near.neighbours, near.in_sight, strict=True):
                rows = neighbours[in_sight]
                value[targets] = _sibson(known[rows], points.values[rows], wanted[targets])
        return value


def _sibson(xy: Floats, values: Floats, at: Floats) -> Floats:
    mesh, value = startinpy.DT(), np.full(len(at), np.nan)
    mesh.insert(np.column_stack([xy, values])[_in_strips(xy)])
    if not mesh.number_of_triangles():
        return _along_line(xy, values, at)
    order = _in_strips(at)
    smooth = mesh.interpolate({"method": "NNI", "precompute": len(at) > len(xy)}, at[order])
    # On the hull itself the cell is unbounded, and Sibson's weights become those of a straight line.
    flat = mesh.interpolate({"method": "TIN"}, at[order])
    value[order] = np.where(np.isfinite(smooth), smooth, flat)
    return value


def _along_line(xy: Floats, values: Floats, at: Floats) -> Floats:
    """The hull of points in a row is the line between its ends."""
    axes = np.linalg.eigh((xy - xy[0]).T @ (xy - xy[0]))[1]
    along, (aside, wanted) = (xy - xy[0]) @ axes[:, 1], ((at - xy[0]) @ axes).T
    on_line = (np.abs(aside) < _HAIR) & (wanted > along.min() - _HAIR) & (wanted < along.max() + _HAIR)
    return np.where(on_line, np.interp(wanted, np.sort(along), values[np.argsort(along)]), np.nan)


def _in_strips(xy: Floats) -> Ints:
    """An order in which each place is near the last, which keeps the triangulation's walks short."""
    strip = np.floor(xy[:, 0] / (np.ptp(xy[:, 0]) or 1.0) * np.sqrt(len(xy)) / 2)
    return np.asarray(np.lexsort((xy[:, 1] * (-1) ** strip, strip)))
