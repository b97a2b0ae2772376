"""The rows of a monthly production table, in barrels and Mcf."""

import numpy as np
import pandas as pd

from elbowroom.intake.measuring import Measurer
from elbowroom.intake.records import dates_under
from elbowroom.wells import UNPLACED_MONTH

_VALUES = ("days", "oil_bbl", "gas_mcf")


def monthly_rows(measurer: Measurer, ids: pd.DataFrame) -> pd.DataFrame:
    """`key`, `month` and whichever of days, volumes and pool the table has."""
    layout = measurer.layout
    layout.require("month")
    layout.require("oil_bbl", "gas_mcf")
    columns = {name: measurer.values(header) for name in _VALUES if (header := layout.header_for(name))}
    pool = layout.table.cells[header] if (header := layout.header_for("pool")) else np.nan
    rows = pd.DataFrame({"key": ids.key, "month": _months(measurer), **columns, "pool": pool})
    unplaced = rows.key.isna() | rows.month.isna()
    measurer.log.leave_out(ids.well_id[unplaced], layout.name, UNPLACED_MONTH)
    rows = rows[~unplaced] if unplaced.any() else rows
    return _by_bore(rows, ids.bore) if ids.bore.nunique() > 1 else rows


def _by_bore(rows: pd.DataFrame, bore: pd.Series) -> pd.DataFrame:
    """Each sidetrack reports apart, like a pool, unless it only repeats the well's volumes under its own number."""
    several = rows[bore[rows.index].groupby(rows.key).transform("nunique") > 1].drop_duplicates(keep="last")
    pool = several.pool.astype("str").fillna("") + " " + bore[several.index].astype("str")
    return pd.concat([rows[~rows.key.isin(several.key)], several.assign(pool=pool)])


def _months(measurer: Measurer) -> pd.Series:
    layout = measurer.layout
    table, year = layout.table, layout.header_for("year")
    headers = layout.headers_for("month")
    numbered = [h for h in headers if table.cells[h].iloc[:1000].str.fullmatch(r"\d\d?(\.0)?").mean() > 0.5]
    named = [h for h in headers if not table.cells[h].iloc[:1000].str.contains(r"\d").any()]
    if dated := [header for header in headers if header not in numbered + named]:
        return dates_under(measurer, dated[0])
    month = table.cells[headers[0]].str.removesuffix(".0")
    spelt = (table.cells[year].str.replace(r"\.0$|,", "", regex=True) + "-" + month) if year else month
    return dates_under(measurer, headers[0], spelt)
