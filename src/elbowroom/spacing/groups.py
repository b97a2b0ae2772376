"""Pads, within which wells are compared, and clusters, which folds and errors keep whole."""

from dataclasses import dataclass
from itertools import combinations
from math import dist

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from elbowroom.arrays import Floats, Ints
from elbowroom.frame import Frame
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import start_days

# A mile-wide drilling unit, with room for laterals of unequal length.
UNIT_WIDTH_FT = 5600.0
_FAMILY_WIDTH_FT = 8000.0
_SIDE_BY_SIDE_OVERLAP = 0.5


@dataclass(frozen=True, eq=False)
class Groups:
    """Each well's pad and cluster, as codes from 0. Every pad lies inside one cluster."""

    pad: Ints
    cluster: Ints


def find_groups(table: pd.DataFrame, pairs: pd.DataFrame, frame: Frame, rules: SpacingRules) -> Groups:
    """Derive the groups from the geometry, or from location and the user's pads where there is none."""
    points, day = frame.to_feet(table.longitude, table.latitude), np.nan_to_num(start_days(table))
    links = pairs[~pairs.assumed & (pairs.overlap >= _SIDE_BY_SIDE_OVERLAP)]
    siblings = links[links.same_zone & (links.age_days.abs() <= rules.sibling_days)]
    order = np.lexsort((siblings.horizontal_ft.round(), siblings.age_days.abs() // 45))
    edges = siblings[["well", "neighbour"]].to_numpy()[order]
    pad = _merge(np.arange(len(table)), edges, points, day, UNIT_WIDTH_FT, rules.sibling_days)

    centres = pd.DataFrame(points).groupby(pad).transform("mean").to_numpy()
    edges = links[["well", "neighbour"]].to_numpy()
    edges = edges[np.argsort(np.hypot(*(centres[edges[:, 0]] - centres[edges[:, 1]]).T).round(), kind="stable")]
    cluster = _merge(pad, edges, points, day, UNIT_WIDTH_FT, np.inf)
    # Real units are ragged, so a cluster may grow a little wider to keep a close parent with its child.
    parents = links[(links.age_days > rules.sibling_days) & (links.horizontal_ft <= rules.bounded_ft)]
    edges = parents[["well", "neighbour"]].to_numpy()[np.argsort(parents.horizontal_ft.round(), kind="stable")]
    cluster = _merge(cluster, edges, points, day, _FAMILY_WIDTH_FT, np.inf)

    undrawn = table.heel_longitude.isna().to_numpy()
    if undrawn.any():
        site, unit = _sites(table, points)
        pad = np.where(undrawn, len(table) + _batches(site, table.formation, day, rules.sibling_days), pad)
        cluster = np.where(undrawn, len(table) + unit, cluster)
    return Groups(pd.factorize(pad)[0], pd.factorize(cluster)[0])


def _sites(table: pd.DataFrame, points: Floats) -> tuple[Ints, Ints]:
    """For wells without laterals: the user's pad, else the square mile; and the square mile, else the user's pad.

    A well with neither is a site and a unit by itself.
    """
    named, count = pd.factorize(table.pad_id)[0], len(table)
    centres = pd.DataFrame(points).groupby(np.where(named >= 0, named, count + np.arange(count))).transform("median")
    cell = (centres // UNIT_WIDTH_FT).groupby([0, 1]).ngroup().fillna(-1).to_numpy(int)
    unit = np.where(cell >= 0, count + cell, np.where(named >= 0, named, 2 * count + np.arange(count)))
    return np.where(named >= 0, named, unit), unit


def _batches(site: Ints, bench: pd.Series, day: Floats, max_days: float) -> Ints:
    """The wells of each site and bench, cut at every pause of over `max_days`, and wherever they would span more."""
    wells = pd.DataFrame({"site": site, "bench": pd.factorize(bench)[0], "day": day}).sort_values(
        ["site", "bench", "day"]
    )
    run = (~(wells.groupby(["site", "bench"]).day.diff() <= max_days)).cumsum()
    part = (wells.day - wells.day.groupby(run).transform("min")) // (max_days + 1)
    return np.asarray(wells.groupby([run, part]).ngroup().sort_index().to_numpy())


def _merge(group: Ints, edges: Ints, points: Floats, day: Floats, max_ft: float, max_days: float) -> Ints:
    """Join groups along `edges`, in order, while the result stays `max_ft` wide and `max_days` long.

    Without the limits, a rolling development would chain into one group the size of the field.
    """
    joins = pd.DataFrame(np.sort(group[edges], axis=1)).drop_duplicates().to_numpy()
    extents: dict[int, _Extent] = {}
    for code, point, start in zip(group.tolist(), points.tolist(), day.tolist(), strict=True):
        own = _Extent(point, point, start, start)
        extents[code] = extents[code].joined(own) if code in extents else own

    leader = list(range(len(group)))
    for first, second in joins.tolist():
        while leader[first] != first:
            first = leader[first]
        while leader[second] != second:
            second = leader[second]
        if first != second:
            both = extents[first].joined(extents[second])
            if dist(both.end, both.other_end) <= max_ft and both.last - both.first <= max_days:
                leader[second], extents[first] = first, both
    links = coo_array((np.ones(len(leader)), (np.arange(len(leader)), leader)), shape=(len(leader),) * 2)
    return np.asarray(connected_components(links, directed=False)[1][group])


@dataclass(slots=True)
class _Extent:
    """A group's two farthest midpoints, and its first and last start."""

    end: list[float]
    other_end: list[float]
    first: float
    last: float

    def joined(self, other: "_Extent") -> "_Extent":
        ends = combinations((self.end, self.other_end, other.end, other.other_end), 2)
        end, other_end = max(ends, key=lambda pair: dist(*pair))
        return _Extent(end, other_end, min(self.first, other.first), max(self.last, other.last))
