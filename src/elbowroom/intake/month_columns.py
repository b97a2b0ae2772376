"""Production with a column for each month, turned into a row for each well and month."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from elbowroom.intake.layout import ID_FIELDS
from elbowroom.intake.tables import Table
from elbowroom.intake.vocabulary import recognise

_MIN_MONTHS, _MAX_LABELS = 6, 5
_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR, _MONTH = r"(?:19|20)\d\d", "(?:1[0-2]|0?[1-9])"
_DATE = rf"{_YEAR}[-/. ]?{_MONTH}(?:[-/. ]\d\d)?|(?:\d\d?[-/. ]){{1,2}}{_YEAR}|{_NAME}[-/. ]*(?:{_YEAR}|\d\d)"
_WHEN = re.compile(rf"\b(?:(?P<month>{_DATE})(?:[t ]00:00\S*)?|m(?:o|onth)? ?(?P<month_number>\d{{1,3}}))\b")


def with_months_as_rows(table: Table) -> list[Table]:
    """The table as it is; or, if it has a column for each month, its other columns and its monthly rows."""
    series = _series(table)
    ids = [h for h in table.headers if (match := recognise(h, "monthly")) and match.field in ID_FIELDS]
    # Rows of one well may be different fluids, which nothing here tells apart.
    if not (series and ids) or table.cells[ids].dropna(how="all").duplicated().any():
        return [table]
    spent = [header for headers in series.values() for header in headers]
    tables = [replace(table, cells=table.cells.drop(columns=spent))]
    for kind in sorted({kind for kind, _ in series}):
        volumes = {name: _stacked(table, headers) for (of, name), headers in series.items() if of == kind}
        rows = pd.DataFrame(volumes, dtype="str").rename_axis(["row", kind]).reset_index()
        cells = rows.join(table.cells[ids], on="row").drop(columns="row").astype("str")
        tables.append(replace(table, name=f"{table.name}, by month", cells=cells, shapes=None))
    return tables


def _series(table: Table) -> dict[tuple[str, str], dict[str, str]]:
    """By the kind of month and the name of the volume: each header's month."""
    found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for header in table.headers:
        text = header.lower().replace("_", " ")
        # The last, since "m3" may come first and be a unit.
        for when in sorted(_WHEN.finditer(text), key=lambda when: when[0] != "m3")[-1:]:
            name = " ".join(re.findall(r"\w+", f"{text[: when.start()]} {text[when.end() :]}"))
            found[str(when.lastgroup), name][header] = when[str(when.lastgroup)]
    series = {}
    for (kind, name), headers in found.items():
        bare = not name and len(table.headers) - len(headers) <= _MAX_LABELS
        match = recognise(name, "monthly")
        is_volume = bare or (match is not None and match.field in ("oil_bbl", "gas_mcf", "days"))
        if is_volume and len(headers) >= _MIN_MONTHS and not _is_running_total(table, list(headers)):
            series[kind, name or _fluid_named(table)] = headers
    return series


def _fluid_named(table: Table) -> str:
    fluids = set(re.findall("(?<![a-z])(?:oil|gas)(?![a-z])", table.name.lower()))
    return fluids.pop() if len(fluids) == 1 else "volume"


def _is_running_total(table: Table, headers: list[str]) -> bool:
    steps = pd.DataFrame({header: table.numbers(header) for header in headers}).diff(axis=1)
    return bool((steps > 0).any(axis=None) and not (steps < 0).any(axis=None))


def _stacked(table: Table, months: dict[str, str]) -> pd.Series:
    """The cells by row and month. Blanks before a well's first report, and after its last, are no reports."""
    cells = table.cells[list(months)].set_axis(list(months.values()), axis=1)
    filled = cells.notna()
    within = filled.cummax(axis=1) & filled.iloc[:, ::-1].cummax(axis=1).iloc[:, ::-1]
    return pd.Series(cells.stack())[within.to_numpy().ravel()]
