"""The spacing measures that engineers quote, read from the neighbour table."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.settings import SpacingRules
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import Column, Role

MEASURES = {
    "nearest_ft": Column("Nearest same-zone neighbour at drill", Role.SPACING, "ft"),
    "nearest_any_zone_ft": Column("Nearest neighbour in any zone at drill", Role.SPACING, "ft"),
    "nearest_today_ft": Column("Nearest same-zone neighbour today", Role.SPACING, "ft"),
    "nearest_any_zone_today_ft": Column("Nearest neighbour in any zone today", Role.SPACING, "ft"),
    "wells_per_section": Column("Wells per section", Role.SPACING),
    "bounded": Column("Bounded at drill", Role.SPACING),
    "relation": Column("Parent, child or sibling", Role.SPACING),
    "parent_count": Column("Parents", Role.SPACING),
    "parent_ft": Column("Nearest parent", Role.SPACING, "ft"),
    "parent_age_days": Column("Age of oldest parent", Role.SPACING, "days"),
}


def well_measures(pairs: pd.DataFrame, count: int, rules: SpacingRules) -> pd.DataFrame:
    """One row for each of `count` wells. A distance is NaN where there is no such neighbour.

    "At drill" counts parents and siblings; "today" adds later infill.
    """
    well, distance, age = (pairs[name].to_numpy() for name in ("well", "horizontal_ft", "age_days"))
    zone, left = pairs.same_zone.to_numpy(), pairs.side.to_numpy() < 0
    parent, infill = age > rules.sibling_days, age < -rules.sibling_days
    at_drill = age >= -rules.sibling_days

    def least(rows: Flags, values: Floats = distance) -> Floats:
        result = np.full(count, np.nan)
        np.fmin.at(result, well[rows], values[rows])
        return result

    def tally(rows: Flags) -> Floats:
        return np.bincount(well[rows], minlength=count).astype(float)

    sides = pd.DataFrame({"left": least(zone & at_drill & left), "right": least(zone & at_drill & ~left)})
    everyone = np.ones(len(pairs), bool)
    return pd.DataFrame(
        {
            "nearest_ft": sides.min(axis=1),
            "nearest_any_zone_ft": least(at_drill),
            "nearest_today_ft": least(zone),
            "nearest_any_zone_today_ft": least(everyone),
            "wells_per_section": FT_PER_MILE / sides.mean(axis=1).clip(lower=1),
            "bounded": np.array(["Unbounded", "Half bounded", "Bounded"])[(sides <= rules.bounded_ft).sum(axis=1)],
            "relation": np.select(
                [tally(parent) > 0, tally(infill) > 0, tally(everyone) > 0],
                ["Child", "Parent", "Sibling"],
                "Stand-alone",
            ),
            "parent_count": tally(parent),
            "parent_ft": least(parent),
            "parent_age_days": -least(parent, -age),
        }
    )
