"""A likely lateral for a horizontal well of which only one point is known."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.laterals import Laterals
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import find_neighbours, start_days
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import ENDS, WellSet

_MAX_TEMPLATE_FT = 3 * FT_PER_MILE
_CANDIDATES = 24
_USUAL_SPACING_FT = 660.0
_OWN_SITE_FT, _OWN_SITE_DAYS = 1500.0, 180.0
# A slot is free when no lateral lies within this share of the usual spacing.
_FREE_SHARE = 0.7


def estimated_laterals(wells: WellSet, missing: Flags) -> pd.DataFrame:
    """Heel and toe, indexed by row, for those of the `missing` wells that have a location near a drawn lateral.

    Each copies the direction of the laterals that start nearest it. A location halfway along them is taken as a
    midpoint. Any other is a wellhead, from which the well steps out to the nearest free slot at the usual spacing.
    """
    table, known, points = wells.table, wells.laterals, wells.points_ft
    rows = np.flatnonzero(missing & np.isfinite(points).all(axis=1))
    if not len(rows) or not known.drawn.any():
        return pd.DataFrame(columns=ENDS, dtype=float)
    template, midway = _templates(known, start_days(table), points[rows], rows)
    near = np.hypot(*(known.middle[template] - points[rows]).T) <= _MAX_TEMPLATE_FT
    rows, template, midway = rows[near], template[near], midway[near]

    direction = (known.toe - known.heel)[template] / known.length[template, None]
    length = table.lateral_length_ft.to_numpy()[rows]
    run = direction * np.where(length > 0, length, known.length[template])[:, None]
    lead = ((known.heel[template] - points[rows]) * direction).sum(axis=1, keepdims=True)
    # Wells from one site land abreast of each other.
    start = points[rows] + direction * np.where(np.abs(lead) <= _OWN_SITE_FT, lead, 0)
    heel, toe = known.heel.copy(), known.toe.copy()
    heel[rows] = np.where(midway[:, None], points[rows] - run / 2, start)
    toe[rows] = heel[rows] + run
    shift = _steps_to_free_slots(wells, Laterals(heel, toe), rows[~midway])
    ends = [wells.frame.to_degrees(*(end + shift)[rows].T) for end in (heel, toe)]
    return pd.DataFrame(np.hstack(ends), index=rows, columns=ENDS)


def _templates(known: Laterals, day: Floats, points: Floats, rows: Ints) -> tuple[Ints, Flags]:
    """The drawn lateral that each point most likely belongs beside, and whether the point is abreast of its middle."""
    drawn = np.flatnonzero(known.drawn)
    ranks = np.arange(min(_CANDIDATES, len(drawn))) + 1
    to_heel, by_heel = KDTree(known.heel[drawn]).query(points, ranks)
    to_middle, by_middle = KDTree(known.middle[drawn]).query(points)
    # One site may hold pads that run opposite ways, years apart.
    later = np.nan_to_num(np.abs(day[drawn[by_heel]] - day[rows, None])) > _OWN_SITE_DAYS
    best = np.take_along_axis(by_heel, (to_heel + _OWN_SITE_FT * later).argmin(axis=1)[:, None], axis=1)[:, 0]
    midway = to_middle < to_heel[:, 0]
    return drawn[np.where(midway, by_middle, best)], midway


def _steps_to_free_slots(wells: WellSet, laterals: Laterals, rows: Ints) -> Floats:
    """How far to move each of these laterals sideways, one after another, so that none lies on top of another."""
    spacing, bench = _usual_spacing(wells), pd.factorize(wells.table.formation)[0]
    drawn, middle, placed = np.flatnonzero(laterals.drawn), laterals.middle.copy(), laterals.drawn.copy()
    placed[rows] = False
    around = drawn[KDTree(middle[drawn]).query(middle[rows], np.arange(min(_CANDIDATES, len(drawn))) + 1)[1]]
    for row, others in zip(rows, around, strict=True):
        apart = middle[others] - middle[row]
        abreast = np.abs(apart @ laterals.along[row]) < laterals.length[row] / 2
        in_bench = (bench[others] == bench[row]) | (bench[others] < 0) | (bench[row] < 0)
        taken = apart[placed[others] & abreast & in_bench] @ laterals.right[row]
        slots = np.concatenate([[0.0], taken - spacing, taken + spacing])
        free = slots[(np.abs(slots[:, None] - taken) >= _FREE_SHARE * spacing).all(axis=1)]
        middle[row] += free[np.abs(free).argmin()] * laterals.right[row]
        placed[row] = True
    return middle - laterals.middle


def _usual_spacing(wells: WellSet) -> float:
    rules = SpacingRules()
    pairs = find_neighbours(wells.table, wells.frame, rules)
    siblings = pairs[pairs.same_zone & ~(pairs.age_days.abs() > rules.sibling_days)]
    return float(siblings.groupby("well").horizontal_ft.min().median()) if len(siblings) else _USUAL_SPACING_FT
