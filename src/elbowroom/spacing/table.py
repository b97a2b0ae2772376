"""The neighbour tables of a well set and of wells planned among it."""

import numpy as np
import pandas as pd

from elbowroom.laterals import Laterals
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import find_neighbours, rows_of
from elbowroom.wells import WellSet


def drilled_pairs(wells: WellSet, rules: SpacingRules) -> pd.DataFrame:
    return find_neighbours(wells.table, wells.frame, rules)


def wells_near(wells: WellSet, planned: pd.DataFrame, rules: SpacingRules) -> pd.DataFrame:
    """The drilled wells that could be a planned well's neighbour, indexed by their row in the well set."""
    new, old = Laterals.of(planned, wells.frame), wells.laterals
    ends, margin = np.vstack([new.heel, new.toe]), 1.1 * rules.max_horizontal_ft
    low, high = np.nanmin(ends, axis=0) - margin, np.nanmax(ends, axis=0) + margin
    inside = (np.maximum(old.heel, old.toe) >= low) & (np.minimum(old.heel, old.toe) <= high)
    return wells.table[inside.all(axis=1)]


def planned_pairs(wells: WellSet, planned: pd.DataFrame, rules: SpacingRules) -> pd.DataFrame:
    """The rows of a standard table of planned wells, among each other and the drilled wells.

    `well` counts along `planned`. So does `neighbour`, which then goes on through the well set's rows.
    """
    near = wells_near(wells, planned, rules)
    pairs = find_neighbours(pd.concat([planned, near], ignore_index=True), wells.frame, rules)
    pairs = rows_of(pairs, np.arange(len(planned)))
    return pairs.assign(neighbour=np.r_[np.arange(len(planned)), len(planned) + near.index][pairs.neighbour])
