"""Older wells that drain a lateral's rock without being its neighbours: those that cross it, and vertical ones."""

import numpy as np
import pandas as pd
import shapely

from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import start_days, vertical_offsets
from elbowroom.wells import WellSet

CROSSING, VERTICAL = "Crossing parent", "Vertical parent"


def other_parents(wells: WellSet, rules: SpacingRules) -> pd.Series:
    """Which kind, if any, comes within half the bounding distance of each lateral, at its depth."""
    table, laterals = wells.table, wells.laterals
    drawn, points = laterals.drawn, wells.points_ft
    shapes = np.full(len(table), None, object)
    upright = ~drawn & np.isfinite(points).all(axis=1) & ~(table.lateral_length_ft > 0).to_numpy()
    shapes[upright] = shapely.points(points[upright])
    shapes[drawn] = shapely.linestrings(np.stack([laterals.heel, laterals.toe], axis=1)[drawn])
    reach, tree = rules.bounded_ft / 2, shapely.STRtree(shapes)
    well, other = tree.query(shapely.box(*(shapely.bounds(shapes[drawn]) + reach * np.array([-1, -1, 1, 1])).T))
    well = np.flatnonzero(drawn)[well]
    across = ~laterals.parallel(well, other, rules.max_angle_deg)
    well, other = well[across], other[across]

    day, below = start_days(table), vertical_offsets(table, well, other)
    # A vertical well passes through everything above its total depth.
    apart = np.where(drawn[other], np.abs(below), -below) > rules.max_vertical_ft
    keep = (day[well] - day[other] > rules.sibling_days) & ~apart
    well, other = well[keep], other[keep]
    close = shapely.dwithin(shapes[well], shapes[other], reach)
    marks = pd.Series(np.nan, index=table.index, dtype="str")
    marks.iloc[well[close & ~drawn[other]]] = VERTICAL
    marks.iloc[well[close & drawn[other]]] = CROSSING
    return marks
