"""Ready-made spacing columns, for wells without laterals, as assumed rows of the neighbour table."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import neighbour_rows
from elbowroom.units import FT_PER_MILE
from elbowroom.wells import Column, Role, WellSet

READY_MADE = {
    "spacing_nearest_ft": Column("Given distance to nearest neighbour", Role.SPACING, "ft"),
    "spacing_mean_ft": Column("Given mean distance to nearest two", Role.SPACING, "ft"),
    "spacing_left_ft": Column("Given distance to left neighbour", Role.SPACING, "ft"),
    "spacing_right_ft": Column("Given distance to right neighbour", Role.SPACING, "ft"),
    "wells_per_section": Column("Given wells per section", Role.SPACING),
    "parent_distance_ft": Column("Given distance to parent", Role.SPACING, "ft"),
    "parent_count": Column("Given number of parents", Role.SPACING),
    "parent_age_days": Column("Given age of parent", Role.SPACING, "days"),
}
NO_SPACING_GIVEN = "No lateral, and no ready-made spacing"

# Where only the nearest neighbour is given, the well is as likely as not to have another on its far side.
FAR_SIDE_CHANCE = 0.5
_PARENT_FT, _PARENT_STEP_FT, _PARENT_AGE_DAYS, _MAX_PARENTS = 1000.0, 660.0, 730.0, 4
_SAME_WELL_FT = 5.0
_WIDER_THAN_ANY_DESIGN_FT = 1900.0


def has_ready_made(table: pd.DataFrame) -> bool:
    """Whether any well without a lateral has a ready-made spacing value."""
    undrawn = _undrawn(table).to_numpy()
    return bool(undrawn.any() and _given(table)[undrawn].notna().any(axis=None))


def vendor_caps(table: pd.DataFrame) -> dict[str, float]:
    """For each distance column that piles up at its largest value, that value: it stands for no neighbour."""
    caps = {}
    for name, values in _given(table).items():
        counts = values[values > 0].value_counts().sort_index()
        if READY_MADE[str(name)].unit == "ft" and len(counts) > 1 and counts.iloc[-1] > 1:
            stands_out = len(counts) > 20 and counts.iloc[-1] > 3 * counts.iloc[:-1].max()
            if stands_out or counts.index[-1] >= _WIDER_THAN_ANY_DESIGN_FT:
                caps[str(name)] = float(counts.index[-1])
    return caps


def with_ready_made(wells: WellSet) -> WellSet:
    """With each reading of the ready-made columns noted, and the wells whose spacing they omit set aside."""
    table, given, caps = wells.table, _given(wells.table), vendor_caps(wells.table)
    undrawn = _undrawn(table)
    # A blank means no neighbour, unless the table has another way of saying so or took its spacing from laterals.
    blank_is_unknown = bool(caps) or bool((given <= 0).any(axis=None)) or bool(table.heel_longitude.notna().any())
    blank_is_unknown |= bool(given.wells_per_section.notna().any())
    siblings = given.drop(columns=given.filter(like="parent").columns).dropna(axis=1, how="all")
    blank = undrawn & (given if siblings.empty or not caps.keys() & set(siblings) else siblings).isna().all(axis=1)
    notes = [f"Wells whose neighbours are assumed from ready-made spacing columns: {undrawn.sum():,}."]
    notes += [f"{READY_MADE[name].label}: {cap:,.0f} ft is read as no neighbour." for name, cap in caps.items()]
    if blank.any() and not blank_is_unknown:
        notes.append(f"Wells with blank spacing columns, read as having no neighbour: {blank.sum():,}.")
    unknown = (blank & blank_is_unknown) | (table.heel_longitude.isna() & ~undrawn)
    set_aside = table.set_aside.mask(unknown & table.set_aside.isna(), NO_SPACING_GIVEN)
    return replace(wells, table=table.assign(set_aside=set_aside), notes=(*wells.notes, *notes))


def assumed_pairs(table: pd.DataFrame, caps: Mapping[str, float], rules: SpacingRules) -> pd.DataFrame:
    """Rows for the wells of `table` that have no lateral. Each neighbour is taken to lie in zone, at full length."""
    given = _given(table).where(_undrawn(table))
    for name, cap in caps.items():
        given[name] = given[name].mask(given[name] > cap - _SAME_WELL_FT, np.inf)
    sides, far_side_unknown = _sides(given, caps)
    parent_ft, count, age = _parents(given, np.fmin(*sides.T))
    # The nearest neighbour may be the parent itself, which must not count twice.
    is_parent = np.isclose(sides, parent_ft[:, None], rtol=0, atol=_SAME_WELL_FT) & (count > 0)[:, None]
    parent_side = np.where(is_parent.any(axis=1), 2 * is_parent.argmax(axis=1) - 1, 1)
    well, rank = np.arange(len(table))[:, None], np.arange(_MAX_PARENTS)
    sibling_ft = np.where(is_parent & (parent_side[:, None] == [-1, 1]), np.inf, sides)
    overlap = np.where(far_side_unknown[:, None], [1, FAR_SIDE_CHANCE], 1)
    further_ft = (parent_ft[:, None] + _PARENT_STEP_FT * rank).clip(max=rules.max_horizontal_ft)
    parents_ft = np.where((rank < count[:, None]) & (parent_ft <= rules.max_horizontal_ft)[:, None], further_ft, np.inf)
    rows = pd.concat(
        [
            neighbour_rows(well, [-1, 1], sibling_ft, overlap=overlap),
            neighbour_rows(well, parent_side[:, None] * (-1) ** rank, parents_ft, age_days=age[:, None]),
        ]
    )
    return rows[rows.horizontal_ft <= rules.max_horizontal_ft].sort_values("well", kind="stable", ignore_index=True)


def _undrawn(table: pd.DataFrame) -> pd.Series:
    """The wells that ready-made columns speak for: with no lateral, and not known to be vertical."""
    return table.heel_longitude.isna() & (table.lateral_length_ft != 0)


def _given(table: pd.DataFrame) -> pd.DataFrame:
    return table.reindex(columns=list(READY_MADE)).apply(pd.to_numeric, errors="coerce").astype(float)


def _distances(values: pd.Series) -> Floats:
    """NaN where blank, and infinite where zero or a negative number says that there is no neighbour."""
    return np.asarray(values.mask(values <= 0, np.inf).to_numpy())


def _sides(given: pd.DataFrame, caps: Mapping[str, float]) -> tuple[Floats, Flags]:
    """Each well's distance to its left and right, and whether the right one is a guess."""
    left, right, nearest, mean = (
        _distances(given[f"spacing_{part}_ft"]) for part in ("left", "right", "nearest", "mean")
    )
    mean = np.where(np.isnan(mean), FT_PER_MILE / given.wells_per_section.clip(lower=1e-9), mean)
    near = np.where(np.isnan(nearest), mean, nearest)
    far = np.fmax(near, 2 * mean - np.where(np.isinf(near), 0, near))
    # A mean of two takes in the cap where there is only one neighbour.
    far[far > caps.get("spacing_mean_ft", caps.get("spacing_nearest_ft", np.inf)) - _SAME_WELL_FT] = np.inf
    by_side = ~(np.isnan(left) & np.isnan(right))
    sides = np.where(by_side[:, None], np.column_stack([left, right]), np.column_stack([near, far]))
    return sides, ~by_side & np.isnan(mean)


def _parents(given: pd.DataFrame, nearest_ft: Floats) -> tuple[Floats, Floats, Floats]:
    """Each well's distance to its nearest parent, its number of parents, and their age."""
    distance, count, age = _distances(given.parent_distance_ft), given.parent_count, given.parent_age_days
    any_parent = (np.isfinite(distance) | (count > 0) | (age > 0)) & ~((count <= 0) | (age < 0))
    guess_ft = np.fmax(np.where(np.isfinite(nearest_ft), nearest_ft, np.nan), _PARENT_FT)
    return (
        np.where(np.isnan(distance), guess_ft, distance),
        np.where(any_parent, count.fillna(1), 0),
        np.where(age > 0, age, _PARENT_AGE_DAYS),
    )
