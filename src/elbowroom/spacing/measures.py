"""The spacing measures that engineers quote, read from the neighbour table."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.settings import SpacingRules
from elbowroom.spacing.other_parents import other_parents
from elbowroom.spacing.ready_made import has_ready_made
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import Column, Role, WellSet

MEASURES = {
    "nearest_ft": Column("Nearest same-zone neighbour at drill", Role.SPACING, "ft"),
    "nearest_any_zone_ft": Column("Nearest neighbour in any zone at drill", Role.SPACING, "ft"),
    "nearest_today_ft": Column("Nearest same-zone neighbour today", Role.SPACING, "ft"),
    "nearest_any_zone_today_ft": Column("Nearest neighbour in any zone today", Role.SPACING, "ft"),
    "wells_per_section": Column("Wells per section at drill", Role.SPACING),
    "wells_per_section_today": Column("Wells per section today", Role.SPACING),
    "bounded": Column("Bounded at drill", Role.SPACING),
    "bounded_today": Column("Bounded today", Role.SPACING),
    "relation": Column("Parent, child or sibling", Role.SPACING),
    "parent_count": Column("Parents", Role.SPACING),
    "parent_ft": Column("Nearest parent", Role.SPACING, "ft"),
    "parent_age_days": Column("Age of oldest parent", Role.SPACING, "days"),
}
BOUNDED = ("Unbounded", "Half bounded", "Bounded")
STAND_ALONE, NOT_KNOWN = "Stand-alone", "Not known"


def well_measures(pairs: pd.DataFrame, count: int, rules: SpacingRules) -> pd.DataFrame:
    """One row for each of `count` wells. A distance is NaN where there is no such neighbour.

    "At drill" counts parents and siblings; "today" adds later infill.
    """
    well, distance, age = (pairs[name].to_numpy() for name in ("well", "horizontal_ft", "age_days"))
    guessed = pairs.assumed.to_numpy() & (pairs.overlap.to_numpy() < 1)
    zone, left = pairs.same_zone.to_numpy() & ~guessed, pairs.side.to_numpy() < 0
    parent, infill = age > rules.sibling_days, age < -rules.sibling_days
    at_drill, everyone = age >= -rules.sibling_days, np.ones(len(pairs), bool)

    def least(rows: Flags, values: Floats = distance) -> Floats:
        result = np.full(count, np.nan)
        np.fmin.at(result, well[rows], values[rows])
        return result

    def tally(rows: Flags) -> Floats:
        return np.bincount(well[rows], minlength=count).astype(float)

    def bounded(sides: Floats, in_doubt: Flags) -> np.ndarray:
        closed = (sides <= rules.bounded_ft).sum(axis=0)
        doubtful = (tally(in_doubt & (distance <= rules.bounded_ft)) > 0) & (closed < 2)
        return np.where(doubtful, NOT_KNOWN, np.array(BOUNDED)[closed])

    then, now = (np.array([least(zone & rows & left), least(zone & rows & ~left)]) for rows in (at_drill, everyone))
    undated = np.isnan(age)
    relations = {"Child": parent, NOT_KNOWN: undated, "Parent": infill, "Sibling": everyone}
    return pd.DataFrame(
        {
            "nearest_ft": np.fmin(*then),
            "nearest_any_zone_ft": least(at_drill),
            "nearest_today_ft": np.fmin(*now),
            "nearest_any_zone_today_ft": least(everyone),
            "wells_per_section": _per_section(then),
            "wells_per_section_today": _per_section(now),
            "bounded": bounded(then, guessed | (zone & undated)),
            "bounded_today": bounded(now, guessed),
            "relation": np.select([tally(rows) > 0 for rows in relations.values()], list(relations), STAND_ALONE),
            "parent_count": tally(parent),
            "parent_ft": least(parent),
            "parent_age_days": -least(parent, -age),
        }
    )


def drilled_measures(wells: WellSet, pairs: pd.DataFrame, rules: SpacingRules) -> pd.DataFrame:
    """`well_measures`, where no well is called stand-alone for want of data, or over a crossing or vertical parent."""
    measures, table = well_measures(pairs, len(wells), rules), wells.table
    unmeasured = ~wells.laterals.drawn & (table.set_aside.notna() | (not has_ready_made(table)))
    unmeasured &= measures.relation == STAND_ALONE
    in_doubt = unmeasured | (table.set_aside.notna() & (measures.relation == STAND_ALONE))
    marks = other_parents(wells, rules).where(measures.relation != "Child")
    return measures.assign(
        relation=marks.fillna(measures.relation.mask(in_doubt, NOT_KNOWN)),
        **{name: measures[name].mask(unmeasured, NOT_KNOWN) for name in ("bounded", "bounded_today")},
        parent_count=measures.parent_count.mask(unmeasured),
    )


def _per_section(sides: Floats) -> Floats:
    """From the mean of the two sides' distances, or from the one side that has a neighbour."""
    return np.asarray(FT_PER_MILE / ((np.fmin(*sides) + np.fmax(*sides)) / 2).clip(min=1))
