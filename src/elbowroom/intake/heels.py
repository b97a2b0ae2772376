"""Where a lateral starts, given only its surface and bottom holes.

Wells fan out from one surface spot and then run parallel, so the line from surface to toe is not the lateral.
The heel lies back from the toe along the pad's drilling direction, which three things tell of, each weighted by
its precision: the mean of the pad's surface-to-toe lines; the square to the row in which its toes or heels stand;
and the direction of the pads around it that roughly agree.
"""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints

_SITE_FT, _SAME_WAY_DEG = 250.0, 40.0
_NEAREST = 16
# How far to one side of its wells a surface site tends to be, and how closely toes stand in a row.
_OFF_CENTRE_FT, _RAGGED_FT = 600.0, 30.0
_BETWEEN_PADS_RAD = np.radians(1.0)
_USUAL_SETBACK_FT, _MAX_BACK_BUILD_FT = 600.0, 1500.0


def estimate_heels(surface: Floats, toe: Floats, length_ft: Floats) -> Floats:
    """All in feet on a flat map. A lateral of unknown length starts as far from the surface as the others do."""
    reach = toe - surface
    pad = _pads(surface, reach)
    angle, variance = _own_directions(pad, surface, toe, length_ft)
    angle = _with_neighbours(angle, variance, np.column_stack([_mean(pad, axis) for axis in toe.T]))[pad]
    along = np.column_stack([np.sin(angle), np.cos(angle)])
    ahead = (reach * along).sum(axis=1)
    length = np.where(length_ft < ahead + _MAX_BACK_BUILD_FT, length_ft, np.nan)
    setback = np.nanmedian(ahead - length) if np.isfinite(length).any() else _USUAL_SETBACK_FT
    length = np.where(np.isnan(length), np.maximum(ahead - setback, ahead / 2), length)
    return np.asarray(toe - along * length[:, None])


def _nearest(points: Floats) -> tuple[Floats, Ints]:
    from scipy.spatial import KDTree

    distance, index = KDTree(points).query(points, k=list(range(1, min(_NEAREST, len(points)) + 1)))
    return distance, index


def _pads(surface: Floats, reach: Floats) -> Ints:
    """Wells that leave one site the same way."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    distance, other = _nearest(surface)
    angle = np.arctan2(*reach.T)
    linked = (distance < _SITE_FT) & (np.cos(angle[:, None] - angle[other]) > np.cos(np.radians(_SAME_WAY_DEG)))
    links = coo_array((np.ones(linked.sum()), (linked.nonzero()[0], other[linked])), shape=(len(angle),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])


def _mean(pad: Ints, values: Floats) -> Floats:
    return np.asarray(pd.Series(values).groupby(pad).mean().to_numpy())


def _own_directions(pad: Ints, surface: Floats, toe: Floats, length_ft: Floats) -> tuple[Floats, Floats]:
    """Each pad's azimuth in radians, and its variance."""
    east, north = (_mean(pad, axis) for axis in (toe - surface).T)
    angle, variance = np.arctan2(east, north), _OFF_CENTRE_FT**2 / (east**2 + north**2 + 1)
    sine, cosine = np.sin(angle)[pad], np.cos(angle)[pad]
    ahead, across = toe[:, 0] * sine + toe[:, 1] * cosine, toe[:, 0] * cosine - toe[:, 1] * sine
    toes, heels = _row_turn(pad, across, ahead), _row_turn(pad, across, ahead - length_ft)
    turn, turn_variance = np.where(heels[1] < toes[1], heels, toes)
    # A row that is far from square follows a lease line, and says nothing of the drilling direction.
    weight = np.where(turn**2 < 9 * variance, variance / (variance + turn_variance), 0)
    return angle + weight * turn, variance * (1 - weight)


def _row_turn(pad: Ints, across: Floats, ahead: Floats) -> Floats:
    """The turn that makes each pad's direction square to a row of points, and its variance."""
    known = np.isfinite(ahead)
    across = np.where(known, across, np.nan)
    x, y = (np.nan_to_num(values - _mean(pad, values)[pad]) for values in (across, ahead))
    count, spread = np.bincount(pad, known), np.bincount(pad, x * x) + 1
    slope = np.bincount(pad, x * y) / spread
    scatter = (np.bincount(pad, (y - slope[pad] * x) ** 2) + _RAGGED_FT**2) / np.maximum(count - 1, 1)
    # Any two points stand in a row.
    return np.array([-np.arctan(slope), np.where(count > 2, scatter, 25 * scatter) / spread])


def _with_neighbours(angle: Floats, variance: Floats, centre: Floats) -> Floats:
    _, other = _nearest(centre)
    # Pads drilled opposite ways share a direction.
    gap = (angle[other] - angle[:, None] + np.pi / 2) % np.pi - np.pi / 2
    theirs = variance[other] + _BETWEEN_PADS_RAD**2
    agrees = (gap**2 < 6 * (variance[:, None] + theirs)) & (other != np.arange(len(angle))[:, None])
    weight = agrees / theirs
    total = weight.sum(axis=1) + 1e-9
    shared_gap, shared_variance = (weight * gap).sum(axis=1) / total, 1 / total + _BETWEEN_PADS_RAD**2
    return np.asarray(angle + shared_gap * variance / (variance + shared_variance))
