"""Monthly production: one row for each well and month, and the outcomes that follow from it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats
from elbowroom.histories import Histories, calendar_months, cumulative, histories_of
from elbowroom.units import DAYS_PER_MONTH
from elbowroom.wells import MONTHLY_COLUMNS, Column, Fluid, Role, WellSet

HORIZONS_MONTHS = (6, 12, 24, 36)
_OUTCOMES: dict[Fluid, tuple[str, str, str]] = {
    "oil": ("oil_{}mo_bbl", "oil", "bbl"),
    "gas": ("gas_{}mo_mcf", "gas", "Mcf"),
    "boe": ("boe_{}mo", "BOE", "boe"),
}
_VOLUMES = ["oil_bbl", "gas_mcf"]
_WITHHELD_POOL = "confidential|withheld"
_PLACEHOLDER_POOL = f"not completed|unknown|{_WITHHELD_POOL}"


def clean_monthly(rows: pd.DataFrame) -> pd.DataFrame:
    """`WellSet.monthly` from parsed rows of well_id, month and any of days, oil_bbl, gas_mcf and pool.

    Pools add up, as do reports for parts of a month. Any other repeat is an amendment, and the last one stands.
    A blank is zero only in a month of no producing days.
    """
    rows = rows.reindex(columns=[*MONTHLY_COLUMNS, "pool"]).dropna(subset=["well_id", "month"])
    well, ids = pd.factorize(rows.well_id, sort=True)
    month, calendar = calendar_months(rows.month)
    reports = _reports(rows).assign(
        well=well, month=calendar.astype("datetime64[us]")[month], key=well * 2**20 + calendar.astype(np.int64)[month]
    )
    repeated = reports.key.duplicated(keep=False)
    months = pd.concat([reports[~repeated], *_merged(reports[repeated])], join="inner").sort_values("key")
    return months.assign(well_id=ids.astype("str").take(months.well))[MONTHLY_COLUMNS].reset_index(drop=True)


def with_production(wells: WellSet) -> WellSet:
    """With oil, gas and BOE at each horizon, and a first production date for each well that lacked one.

    A well too young for a horizon is blank there. A column that the user brought is kept as it is.
    """
    if wells.monthly is None:
        return wells
    histories, values, columns = histories_of(wells), {}, {}
    for fluid, (pattern, label, unit) in _OUTCOMES.items():
        volumes = cumulative(wells, fluid, HORIZONS_MONTHS).round(1)
        for months, volume in zip(HORIZONS_MONTHS, volumes.T, strict=True):
            name, title = pattern.format(months), f"{months}-month {label}"
            if any((wells.columns[n].fluid, wells.columns[n].months) == (fluid, months) for n in wells.named(*Role)):
                name, title = f"{name}_from_monthly", f"{title} from monthly volumes"
            if np.isfinite(volume).any() and not (name in wells.table and wells.table[name].notna().any()):
                values[name], columns[name] = volume, Column(title, Role.OUTCOME, unit, fluid, months)
    stated = wells.table.first_production_date
    dates = stated.fillna(pd.Series(pd.to_datetime(np.floor(histories.start), unit="D")).astype(stated.dtype))
    return replace(
        wells,
        table=wells.table.assign(first_production_date=dates, **values),
        columns=wells.columns | columns,
        notes=(*wells.notes, *_notes(histories, dates.count() - stated.count())),
    )


def _reports(rows: pd.DataFrame) -> pd.DataFrame:
    pool, names = pd.factorize(rows.pool)

    def pool_is(pattern: str, unnamed: bool) -> Flags:
        return np.asarray(np.r_[names.astype("str").str.contains(pattern, case=False), unnamed][pool], bool)

    date, days = rows.month.to_numpy("datetime64[us]"), rows.days.to_numpy(float)
    volumes = rows[_VOLUMES].to_numpy(float)
    idle, withheld = ~(volumes > 0).any(axis=1), pool_is(_WITHHELD_POOL, False)

    def cleaned(volume: Floats) -> Floats:
        volume = np.where((days == 0) & idle & np.isfinite(volume).any(), 0, volume)
        # A negative volume corrects some earlier month, and says nothing of this one.
        return np.where((volume < 0) | np.isinf(volume) | (withheld & idle), np.nan, volume)

    return pd.DataFrame(
        {
            "date": date,
            "pool": pool,
            "placeholder": pool_is(_PLACEHOLDER_POOL, True),
            "days": np.where((days > 0) | ((days == 0) & idle & ~withheld), days, np.nan),
            **dict(zip(_VOLUMES, map(cleaned, volumes.T), strict=True)),
        }
    )


def _merged(reports: pd.DataFrame) -> list[pd.DataFrame]:
    """Oil and gas that are reported on rows or in files of their own do not amend each other."""
    oil, gas = (reports[name].notna() for name in _VOLUMES)
    apart = reports.key.isin(reports.key[oil & ~gas]) & reports.key.isin(reports.key[gas & ~oil])
    if not apart.any():
        return [_combined(reports)]
    of_oil, of_gas = (_combined(reports[apart & has]).set_index("key") for has in (oil, gas))
    both = of_oil.assign(gas_mcf=of_gas.gas_mcf, days=np.fmax(of_oil.days, of_gas.days))
    return [_combined(reports[~apart]), both.reset_index()]


def _combined(reports: pd.DataFrame) -> pd.DataFrame:
    """One row for each well-month that has several."""
    # A row filed before its pool was named is repeated under that pool, and a blank amends nothing.
    rank = 2 * (reports[_VOLUMES] > 0).any(axis=1) + reports[_VOLUMES].notna().any(axis=1)
    rank += (rank == 3) & ~reports.placeholder
    reports = reports[rank == rank.groupby(reports.key).transform("max")]
    pool = ["key", "pool"]
    if reports.groupby(pool).date.nunique().max() > 3:  # daily reports
        parts = reports.drop_duplicates([*pool, "date"], keep="last")
        parts = parts.assign(days=(parts[_VOLUMES] > 0).any(axis=1).astype(float))
    else:
        parts = reports.drop_duplicates([*pool, "days", *_VOLUMES], keep="last")
        days = parts.assign(days=parts.days.fillna(np.inf)).groupby(pool).days
        split = (days.transform("sum") <= parts.month.dt.days_in_month) & (days.transform("nunique") > 1)
        parts = parts[split | ~parts.duplicated(pool, keep="last")]
    days = parts.groupby(pool).days.sum(min_count=1).groupby("key").max()
    months = parts.groupby("key")
    return months[["well", "month"]].first().join([days, months[_VOLUMES].sum(min_count=1)]).reset_index()


def _notes(histories: Histories, dated: int) -> list[str]:
    produced, whole = histories.lifetime_days > 0, np.isfinite(histories.start)
    rows = np.arange(len(whole))
    first_year = [histories.between(fluid, rows, 0, 12 * DAYS_PER_MONTH) for fluid in ("oil", "gas")]
    lacking = whole & np.isnan(first_year).all(axis=0)
    young = lacking & (histories.lifetime_days < 12 * DAYS_PER_MONTH)
    counts = {
        "First production dates taken from monthly production": dated,
        "Wells too young for a 12-month volume, which stay as neighbours": young.sum(),
        "Wells whose first months are withheld or not in the file, so that no volume is worked out": (
            produced & ~whole
        ).sum(),
        "Wells with too many unreported months for a 12-month volume": (lacking & ~young).sum(),
    }
    return [
        "Volumes from monthly production run over producing days, so partial months and shut-ins do not count against"
        " a well.",
        *(f"{what}: {count:,}." for what, count in counts.items() if count),
    ]
