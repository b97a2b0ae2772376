"""The neighbour tables of a well set and of wells planned among it."""

import numpy as np
import pandas as pd

from elbowroom.laterals import Laterals
from elbowroom.settings import SpacingRules
from elbowroom.spacing.depletion import with_depletion
from elbowroom.spacing.neighbours import NEIGHBOUR_INPUTS, find_neighbours, start_days
from elbowroom.spacing.ready_made import assumed_pairs, has_ready_made, vendor_caps
from elbowroom.spacing.undated import likely_starts
from elbowroom.wells import WellSet


def drilled_pairs(wells: WellSet, rules: SpacingRules) -> pd.DataFrame:
    pairs = find_neighbours(wells.table.assign(first_production_date=likely_starts(wells)), wells.frame, rules)
    # A likely date serves a well's neighbours, and is too rough to say what the well itself started among.
    pairs.loc[np.isnan(start_days(wells.table))[pairs.well], ["age_days", "depletion_days"]] = np.nan
    pairs = with_depletion(pairs, wells, pairs.neighbour.to_numpy(), start_days(wells.table)[pairs.well])
    return _with_assumed(pairs, wells.table, wells, rules)


def wells_near(wells: WellSet, planned: pd.DataFrame, rules: SpacingRules) -> pd.DataFrame:
    """The drilled wells that could be a planned well's neighbour, indexed by their row in the well set."""
    new, old = Laterals.of(planned, wells.frame), wells.laterals
    ends, margin = np.vstack([new.heel, new.toe]), 1.1 * rules.max_horizontal_ft
    low, high = np.fmin.reduce(ends, initial=np.inf) - margin, np.fmax.reduce(ends, initial=-np.inf) + margin
    inside = (np.maximum(old.heel, old.toe) >= low) & (np.minimum(old.heel, old.toe) <= high)
    near = inside.all(axis=1)
    if "replaces" in planned:  # a drilled well that is planned again must not be its own neighbour
        near[planned.replaces[planned.replaces >= 0].to_numpy(int)] = False
    return wells.table[near]


def planned_pairs(wells: WellSet, planned: pd.DataFrame, rules: SpacingRules) -> pd.DataFrame:
    """The rows of a standard table of planned wells, among each other and the drilled wells.

    `well` counts along `planned`. So does `neighbour`, which then goes on through the well set's rows.
    """
    near, count = wells_near(wells, planned, rules), len(planned)
    near = near[NEIGHBOUR_INPUTS].assign(first_production_date=likely_starts(wells)[near.index])
    both = pd.concat([planned[NEIGHBOUR_INPUTS], near], ignore_index=True)
    pairs = find_neighbours(both, wells.frame, rules, first=count)
    neighbour = np.r_[np.arange(count), count + near.index][pairs.neighbour.to_numpy()]
    child_start = start_days(planned)[pairs.well.to_numpy()]
    pairs = with_depletion(pairs.assign(neighbour=neighbour), wells, neighbour - count, child_start)
    return _with_assumed(pairs, planned, wells, rules)


def _with_assumed(pairs: pd.DataFrame, table: pd.DataFrame, wells: WellSet, rules: SpacingRules) -> pd.DataFrame:
    if not has_ready_made(table):
        return pairs
    # A few planned wells that share their widest spacing do not reveal a cap, so the history's caps apply.
    assumed = assumed_pairs(table, vendor_caps(wells.table), rules)
    return pd.concat([pairs, assumed]).sort_values("well", kind="stable", ignore_index=True)
