"""How well each well's surroundings are known. A missing lateral makes its neighbours look widely spaced."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags
from elbowroom.settings import SpacingRules
from elbowroom.spacing.other_parents import other_parents
from elbowroom.spacing.ready_made import has_ready_made, with_ready_made
from elbowroom.wells import ENDS, Column, Role, WellSet, standard_table

PLACED_FROM_LOCATION = "Its lateral is estimated from one location, so its own spacing is a guess"
SURROUNDINGS_UNKNOWN = "Too many wells of its area and year have no lateral"
OTHER_PARENT = Column("Crossing or vertical parent", Role.CONTEXT)

ENOUGH_SHARE = 0.75
# Where laterals are missing all over the field, the best known wells still carry the fit.
_MAX_SET_ASIDE_SHARE = 1 / 3
_MIN_WELLS_PER_AREA = 8
_NEARLY_ALL = 0.98


def with_completeness(wells: WellSet) -> WellSet:
    """With missing laterals estimated, ill-known wells set aside, and crossing or vertical parents marked."""
    # Where laterals are the exception, ready-made columns say more than estimates drawn from so few.
    if wells.laterals.drawn.mean() > (0.5 if has_ready_made(wells.table) else 0):
        wells = _with_estimates(wells)
    if has_ready_made(wells.table):
        wells = with_ready_made(wells)
    return _with_other_parents(_without_ill_known(wells)) if wells.laterals.drawn.any() else wells


def completeness(wells: WellSet) -> pd.DataFrame:
    """For each area, operator and year: its horizontal wells, those with a lateral, and their share."""
    census = _census(wells)
    counts = census.groupby(["area", "operator", "year"], dropna=False).drawn.agg(wells="size", drawn="sum")
    return counts.assign(share=counts.drawn / counts.wells).reset_index()


def area_column(wells: WellSet) -> str | None:
    """The text column, whatever its name, that best says where a well lies, and that wells with no lateral have too."""
    table, drawn = wells.table, wells.laterals.drawn
    points = pd.DataFrame(wells.laterals.middle[drawn])

    def spread_ft(label: pd.Series) -> float:
        centres = points.groupby(label.to_numpy()[drawn], dropna=False).transform("mean")
        return float(np.hypot(*(points - centres).to_numpy().T).mean())

    spreads = {
        str(name): spread_ft(label)
        for name, label in table.select_dtypes("str").drop(columns=["pad_id", "operator", "set_aside"]).items()
        if label[~drawn].isna().sum() <= 0.2 * (~drawn).sum()
        and 1 < label[drawn].nunique() <= drawn.sum() / _MIN_WELLS_PER_AREA
    }
    best = min(spreads, key=spreads.__getitem__, default=None)
    return best if best and spreads[best] < 0.75 * spread_ft(pd.Series(0, table.index)) else None


def _horizontal(wells: WellSet, area: str | None) -> Flags:
    """A well of unknown length is horizontal if nearly all of its area and year are, or if no well has a length."""
    table, drawn = wells.table, wells.laterals.drawn
    length = table.lateral_length_ft
    certain = (length > 0) | drawn
    cell = [table.first_production_date.dt.year, *([table[area]] if area else [])]
    likely = certain.groupby(cell, dropna=False).transform("mean") >= ENOUGH_SHARE
    unlocated = table.longitude.isna() & (length[drawn].notna().mean() < 0.5)
    return np.asarray((certain | (length.isna() & (likely | unlocated))).to_numpy())


def _census(wells: WellSet) -> pd.DataFrame:
    """The horizontal wells that could be a neighbour unseen, and those that are drawn, indexed by row."""
    table, area = wells.table, area_column(wells)
    horizontal = _horizontal(wells, area)
    columns = {
        "area": table[area] if area else "",
        "operator": table.operator,
        "year": table.first_production_date.dt.year,
        "site": table.pad_id,
        "drawn": wells.laterals.drawn,
    }
    return pd.DataFrame(columns)[horizontal & ~_of_another_play(wells, horizontal)]


def _of_another_play(wells: WellSet, horizontal: Flags) -> Flags:
    """Wells with no lateral that lack a label, such as a reservoir, which nearly all the drawn wells share.

    A label that most of the missing wells lack may only say that they are missing, so it is passed over.
    """
    drawn, other = wells.laterals.drawn, np.zeros(len(wells), bool)
    for _, label in wells.table.select_dtypes("str").drop(columns="operator").items():
        counts = label[drawn].value_counts()
        if len(counts) and counts.iloc[0] >= _NEARLY_ALL * drawn.sum():
            differs = (label.notna() & (label != counts.index[0])).to_numpy() & ~drawn & horizontal
            other |= differs & (differs.sum() < 0.5 * (horizontal & ~drawn).sum())
    return other


def _with_estimates(wells: WellSet) -> WellSet:
    if wells.laterals.drawn.all():
        return wells
    # It brings SciPy, which a complete field's spacing does not need.
    from elbowroom.spacing.missing_laterals import estimated_laterals

    ends = estimated_laterals(wells, _horizontal(wells, area_column(wells)) & ~wells.laterals.drawn)
    if ends.empty:
        return wells
    table = wells.table.copy()
    table.loc[ends.index, ENDS] = ends
    table.loc[ends.index, "lateral_estimated"] = True
    note = f"Wells with a location but no lateral, given a likely one and kept as neighbours: {len(ends):,}."
    estimated = replace(wells, table=standard_table(table))
    return _setting_aside(estimated, ends.index, PLACED_FROM_LOCATION, note)


def _without_ill_known(wells: WellSet) -> WellSet:
    if wells.laterals.drawn.all() or (census := _census(wells)).drawn.all():
        return wells
    share = _share_known(census)[census.drawn]
    needed = min(ENOUGH_SHARE, float(share.quantile(_MAX_SET_ASIDE_SHARE, interpolation="lower")))
    ill_known, area = share.index[share < needed], area_column(wells)
    by = f"{wells.columns[area].header or wells.columns[area].label}, operator" if area else "operator"
    note = f"Horizontal wells with no lateral: {(~census.drawn).sum():,} of {len(census):,}."
    if len(ill_known):
        note += f" By {by} and year, {len(ill_known):,} others are in a group with under {needed:.0%} of its laterals,"
        note += " so they serve as neighbours only."
    if needed < ENOUGH_SHARE:
        note += " Laterals are missing all over the field, so spacing is overstated and losses will be understated."
    return _setting_aside(wells, ill_known, SURROUNDINGS_UNKNOWN, note)


def _share_known(census: pd.DataFrame) -> pd.Series:
    """The least share drawn among a well's possible siblings, its possible parents, and the wells of its site."""
    siblings = census.groupby(["area", "operator", "year"], dropna=False).drawn.transform("mean")
    yearly = census.groupby(["area", "year"], dropna=False).drawn.agg(["sum", "size"])
    so_far = yearly.groupby(level="area", dropna=False).cumsum()
    cell = census.groupby(["area", "year"], dropna=False).ngroup()
    parents = pd.Series((so_far["sum"] / so_far["size"]).to_numpy()[cell], census.index)
    return pd.concat([siblings, parents, census.groupby("site").drawn.transform("mean")], axis=1).min(axis=1)


def _setting_aside(wells: WellSet, rows: pd.Index, reason: str, note: str) -> WellSet:
    before = wells.table.set_aside
    set_aside = before.mask(before.index.isin(rows) & before.isna(), reason)
    return replace(wells, table=wells.table.assign(set_aside=set_aside), notes=(*wells.notes, note))


def _with_other_parents(wells: WellSet) -> WellSet:
    """The mark is a control, so that what such a parent took is not mistaken for poor rock or for spacing."""
    marks = other_parents(wells, SpacingRules())
    if marks.isna().all():
        return wells
    note = f"Wells with a crossing or vertical parent, which are marked: {marks.count():,}."
    return replace(wells.with_column("other_parent", OTHER_PARENT, marks), notes=(*wells.notes, note))
