"""Tables as CSV, Excel and GeoPackage files in which users' text stays text."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from elbowroom.arrays import Ints
from elbowroom.errors import Refusal
from elbowroom.wells import ENDS
from elbowroom.workspace.files import write_atomically

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_BLANK_ROW = '""'  # readers skip an empty line
_EXCEL_ROWS = 2**20 - 1
# A CSV file under one of these names would fail in the program that opens it.
_OTHER_FORMATS = {".gpkg", ".shp", ".geojson", ".json", ".parquet", ".xls", ".xlsm", ".ods", ".pdf", ".elbowroom"}


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    pandas' writer takes several times as long, and Arrow's quotes all text and spells numbers and flags otherwise.
    """
    columns = (_csv_cells(header, values) for header, values in table.items())
    lines = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string())).to_pylist()
    text = "\r\n".join(line or _BLANK_ROW for line in lines) + "\r\n"
    # Excel reads accents as UTF-8 only after a byte order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _csv_cells(header: object, values: pd.Series) -> pa.Array:
    """A column under its header. Each distinct value is spelt once."""
    codes, spelt = _spellings(values)
    cells = pd.Series([_as_text(header), "", *spelt], dtype="str")
    cells = cells.mask(cells.str.contains(r'[,"\r\n]'), '"' + cells.str.replace('"', '""') + '"')
    return pa.array(cells, pa.large_string()).take(np.r_[0, codes + 2])  # a blank's code is -1


def _spellings(values: pd.Series) -> tuple[Ints, list[str]]:
    """A code for each value, and the text of each code."""
    if values.dtype == object:  # 1 and True would share a code
        return np.where(values.isna(), -1, np.arange(len(values))), list(map(_as_text, values))
    # Adding zero turns the -0.0 of a rounded number into 0.0.
    codes, distinct = pd.factorize(values + 0 if values.dtype.kind == "f" else values)
    is_text = values.dtype.kind in "OU"
    return codes, list(map(_as_text, distinct.tolist())) if is_text else pd.Series(distinct).astype("str").tolist()


def _as_text(value: object) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else str(value)


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as workbook:
        for title, table in sheets.items():
            if len(table) > _EXCEL_ROWS:
                raise Refusal(f"An Excel sheet holds {_EXCEL_ROWS:,} rows and this table has {len(table):,}. Use CSV.")
            name = re.sub(r"[\[\]:*?/\\']", " ", title)[:31]
            sheet = workbook.book.add_worksheet(name)
            # XlsxWriter's `strings_to_formulas=False` would still write {=...} as a formula.
            sheet.add_write_handler(str, _write_text)
            for position, header in enumerate(table.columns):
                sheet.set_column(position, position, max(14, len(str(header)) + 2))
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
    return buffer.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    return (sheet.write_string if text else sheet.write_blank)(row, column, text, *style)


def geopackage_bytes(table: pd.DataFrame, wells: pd.DataFrame, layer: str = "wells") -> bytes:
    """Each row of `table` on its well's lateral, or else its point, in WGS84. `wells` is a standard well table."""
    import geopandas
    import shapely

    places = wells.set_index("well_id").reindex(table.well_id)
    ends, points = places[ENDS].to_numpy(float), places[["longitude", "latitude"]].to_numpy(float)
    located, drawn = np.isfinite(points).all(axis=1), np.isfinite(ends).all(axis=1)
    if not located.any():
        raise Refusal("These wells have no coordinates, so they cannot go on a map. Use CSV or Excel.")
    shapes = np.full(len(table), None, object)
    shapes[located] = shapely.points(points[located])
    shapes[drawn] = shapely.linestrings(ends[drawn].reshape(-1, 2, 2))
    buffer = io.BytesIO()
    mapped = geopandas.GeoDataFrame(table.reset_index(drop=True), geometry=shapes, crs="EPSG:4326")
    mapped.to_file(buffer, driver="GPKG", layer=layer)
    return buffer.getvalue()


def check_ending(path: Path, has_wells: bool = False) -> None:
    """Refuses a name that `write_table` would, so that a long job can ask first."""
    ending = path.suffix.lower()
    if ending in _OTHER_FORMATS and not (ending == ".gpkg" and has_wells):
        endings = ".csv, .xlsx or .gpkg" if has_wells else ".csv or .xlsx"
        raise Refusal(f"This table cannot be written as {ending}. End the file's name with {endings}.")


def write_table(table: pd.DataFrame, path: Path, wells: pd.DataFrame | None = None) -> None:
    """As Excel or CSV by the file's ending, or as a GeoPackage where `wells` places each row."""
    check_ending(path, wells is not None)
    match path.suffix.lower():
        case ".gpkg":
            write_atomically(path, geopackage_bytes(table, wells))
        case ".xlsx":
            write_atomically(path, excel_bytes({"Elbowroom": table}))
        case _:
            write_atomically(path, csv_bytes(table))
