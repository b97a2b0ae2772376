"""What tables of logs, core, tops, control points and faults have in common."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.intake.formats import read_table
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import SUMMARY_WORD, Table, header_key

LONGITUDES, LATITUDES = ("longitude", "long", "lon", "lng"), ("latitude", "lati", "lat")
USUAL_NULLS = (-999.25, -999.0, -9999.0, -9999.25, -99999.0, -999.99, -9999.99)
_UNIT_AFTER_NAME = re.compile(r"(.+?)\s*(?:[(\[](.*)[)\]]|[ _](ft|m))", re.I)
_SUMMARY_ROWS = 3


def read_measurements(source: Source, known_headers: Iterable[str]) -> Table:
    """A file's table, without any closing rows of totals or averages, which would pass for measurements."""
    table = read_table(source, known_headers)
    last = table.cells.iloc[1:].tail(_SUMMARY_ROWS)
    named = [row for row, cells in last.iterrows() if any(map(_is_summary_word, cells.dropna()))]
    if table.shapes is None and (summaries := [row for row in named if _sums_up(table, row, named)]):
        return replace(table, cells=table.cells.drop(summaries))
    return table


def _is_summary_word(cell: str) -> bool:
    return re.fullmatch(SUMMARY_WORD, header_key(cell)) is not None


def _sums_up(table: Table, row: int, suspects: list[int]) -> bool:
    """The word alone does not settle it, since Total is also an operator."""
    columns = [table.numbers(header) for header in table.headers if table.is_numeric(header)]
    given = [(column[row], column.drop(suspects)) for column in columns if np.isfinite(column[row])]
    return all(
        np.isclose(value, [rest.sum(), rest.mean()], rtol=1e-6, atol=_rounding(rest)).any() for value, rest in given
    )


def _rounding(column: pd.Series) -> float:
    """How far a figure may be off once a spreadsheet has shown it with few decimals."""
    return float(column.max() - column.min()) / 50


def name_and_unit(header: str) -> tuple[str, str]:
    """From "RHOB (kg/m3)", "RHOB[kg/m3]" or "depth_ft"."""
    match = _UNIT_AFTER_NAME.fullmatch(header)
    return (match[1], match[2] or match[3] or "") if match else (header, "")


def find_header(table: Table, names: Iterable[str]) -> str | None:
    """The header that is the first of `names`, with or without a unit."""
    headers = {header_key(name_and_unit(header)[0]): header for header in reversed(table.headers)}
    return next((headers[header_key(name)] for name in names if header_key(name) in headers), None)
