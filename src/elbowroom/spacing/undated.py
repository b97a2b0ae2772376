"""Wells that have produced but have no date. Leaving them out would make their neighbours look widely spaced."""

import threading
from dataclasses import replace
from weakref import WeakKeyDictionary

import pandas as pd
import shapely
from cachetools import cached

from elbowroom.wells import Role, WellSet


@cached(WeakKeyDictionary(), key=lambda wells: wells, lock=threading.Lock())
def likely_starts(wells: WellSet) -> pd.Series:
    """First production. An undated producer starts with its pad or else its nearest well, and by its first report."""
    table, drawn = wells.table, wells.laterals.drawn
    dates = table.first_production_date
    wanted, dated = dates.isna() & drawn, dates.notna() & drawn
    if not (wanted.any() and dated.any()):
        return dates
    reported = _first_report(wells)
    volumes = table[wells.named(Role.OUTCOME, Role.PRODUCTION)].select_dtypes(float)
    wanted &= (volumes > 0).any(axis=1) | reported.notna()
    middles = shapely.points(wells.laterals.middle)
    nearest = shapely.STRtree(middles[dated]).nearest(middles[wanted])
    beside = dates[dated].iloc[nearest].set_axis(table.index[wanted])
    likely = dates.groupby(table.pad_id).transform("median").astype(dates.dtype).fillna(beside)
    return dates.fillna(likely.mask(reported < likely, reported).dt.floor("D")[wanted])


def noting_undated(wells: WellSet) -> WellSet:
    stated, likely = wells.table.first_production_date, likely_starts(wells)
    idle = (likely.isna() & wells.laterals.drawn).sum() if stated.notna().any() else 0
    counts = {
        "Undated wells that have produced, taken as neighbours to start with their pad or nearest well": (
            likely.count() - stated.count()
        ),
        "Wells with a lateral but neither a date nor production, taken as not yet on line": idle,
    }
    return replace(wells, notes=(*wells.notes, *(f"{what}: {count:,}." for what, count in counts.items() if count)))


def _first_report(wells: WellSet) -> pd.Series:
    if (monthly := wells.monthly) is None:
        return pd.Series(pd.NaT, wells.table.index, "datetime64[us]")
    first = monthly[(monthly.oil_bbl > 0) | (monthly.gas_mcf > 0)].groupby("well_id").month.min()
    return first.reindex(wells.table.well_id).set_axis(wells.table.index)
