"""The rows of a monthly production table, in barrels and Mcf."""

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.answers import subject_of
from elbowroom.intake.log import Log, counted
from elbowroom.intake.measuring import Measurer
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.records import dates_under
from elbowroom.wells import UNPLACED_MONTH

_VALUES = ("days", "oil_bbl", "gas_mcf")
_MAX_MONTH_NUMBER = 1200
# A first calendar month that begins after the 15th holds about a quarter of a month's volume.
_WHOLE_MONTH_SHARE = 0.6


def monthly_rows(measurer: Measurer, ids: pd.DataFrame) -> pd.DataFrame:
    """`key`, `month` or `months_in`, and whichever of days, volumes and pool the table has."""
    layout = measurer.layout
    layout.require("month", "month_number")
    layout.require("oil_bbl", "gas_mcf")
    columns = {name: measurer.values(header) for name in _VALUES if (header := layout.header_for(name))}
    pool = layout.table.cells[header] if (header := layout.header_for("pool")) else np.nan
    when = _months(measurer)
    rows = pd.DataFrame({"key": ids.key, str(when.name): when, **columns, "pool": pool})
    unplaced = rows.key.isna() | when.isna()
    measurer.log.leave_out(ids.well_id[unplaced], layout.name, UNPLACED_MONTH)
    rows = rows[~unplaced] if unplaced.any() else rows
    return _by_bore(rows, ids.bore) if ids.bore.nunique() > 1 else rows


def on_calendar(rows: pd.DataFrame, wells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """With months that are counted from each well's start as dates. `wells` are indexed by key."""
    if "months_in" not in rows:
        return rows
    dates = wells.reindex(columns=["first_production_date", "completion_date"]).astype("datetime64[us]")
    start = dates.first_production_date.fillna(dates.completion_date).reindex(rows.key.astype("str"))
    start = start.set_axis(rows.index)
    if start.isna().all():
        raise Refusal("Monthly production is numbered from each well's start, but no well has a date. Add the dates.")
    if start.hasnans:
        log.note(f"Numbered months are not used for {counted(rows.key[start.isna()].nunique(), 'well')} with no date.")
    log.note("Numbered months are counted from each well's first production.")
    month = start.to_numpy("datetime64[M]") + rows.months_in.to_numpy(int).astype("timedelta64[M]")
    rows = rows.assign(month=month.astype("datetime64[us]"))
    if "days" not in rows and _open_with_whole_months(rows[start.dt.day > 15]):
        rows["days"] = rows.month.dt.days_in_month.astype(float)
    return rows.drop(columns="months_in")


def _open_with_whole_months(late_starters: pd.DataFrame) -> bool:
    """Whether month 1 is a well's first 30 days or so, and not what was left of a calendar month."""
    volumes = late_starters.filter(["oil_bbl", "gas_mcf"]).sum(axis=1)
    first, second = (volumes[late_starters.months_in == number].sum() for number in (0, 1))
    return bool(first >= _WHOLE_MONTH_SHARE * second)


def _by_bore(rows: pd.DataFrame, bore: pd.Series) -> pd.DataFrame:
    """Each sidetrack reports apart, like a pool, unless it only repeats the well's volumes under its own number."""
    several = rows[bore[rows.index].groupby(rows.key).transform("nunique") > 1].drop_duplicates(keep="last")
    pool = several.pool.astype("str").fillna("") + " " + bore[several.index].astype("str")
    return pd.concat([rows[~rows.key.isin(several.key)], several.assign(pool=pool)])


def _months(measurer: Measurer) -> pd.Series:
    """Each row's date, named `month`; or where months are counted from a well's start, `months_in`."""
    layout = measurer.layout
    table, year = layout.table, layout.header_for("year")
    headers = layout.headers_for("month") + layout.headers_for("month_number")
    numbered = [h for h in headers if table.cells[h].iloc[:1000].str.fullmatch(r"\d{1,3}(\.0)?").mean() > 0.5]
    named = [h for h in headers if not table.cells[h].iloc[:1000].str.contains(r"\d").any()]
    if dated := [header for header in headers if header not in numbered + named]:
        return dates_under(measurer, dated[0]).rename("month")
    header = headers[0]
    if header in numbered and (not year or (table.numbers(header) > 12).mean() > 0.05):
        return _months_in(measurer, header).rename("months_in")
    month = table.cells[header].str.removesuffix(".0")
    spelt = (table.cells[year].str.replace(r"\.0$|,", "", regex=True) + "-" + month) if year else month
    return dates_under(measurer, header, spelt).rename("month")


def _months_in(measurer: Measurer, header: str) -> pd.Series:
    """Whole months since each well's first, which a file numbers 0 or 1."""
    layout, number = measurer.layout, measurer.numbers(header)
    repeats = pd.DataFrame({"key": measurer.keys, "number": number}).duplicated().mean() > 0.5
    in_doubt = layout.fields[header].field == "month" or (repeats and layout.fields[header].rank >= 0)
    if in_doubt and (number > 12).mean() < 0.01:
        raise Question(
            f"{layout.name}: '{header}' runs to 12 at most, and no year is beside it. If these are calendar months, "
            "add the year. If they count from each well's start, say so.",
            Topic.COLUMN,
            subject_of(layout.name, header),
            {"month_number": "They count from each well's start"},
        )
    number = number.where(number.between(0, _MAX_MONTH_NUMBER))
    return number - min(number.min(), 1)
