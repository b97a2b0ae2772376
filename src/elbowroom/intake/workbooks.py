"""Excel and OpenDocument sheets, and Parquet files, as text tables."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from elbowroom.errors import Refusal
from elbowroom.intake.sources import Source, check_size
from elbowroom.intake.tables import HEADER_ROWS, IsKnown, Table, check_shape, find_header, tidy_table

_MAX_SHEET_CELLS = 50_000_000


def read_workbook(source: Source, is_known: IsKnown) -> list[Table]:
    """Every visible sheet that holds anything."""
    sheets = _sheets(source)
    tables = []
    for sheet, rows in sheets.items():
        name = f"{source.name}, sheet {sheet}" if len(sheets) > 1 else source.name
        text = [[cell_text(cell) for cell in row] for row in rows]
        place, _ = find_header(text[:HEADER_ROWS], is_known)
        body = pd.DataFrame(text, range(1, len(text) + 1), dtype="str").iloc[place + 1 :]
        # A cell stored as a number is exact, so it must not be taken for one with a thousands separator.
        stored = any(isinstance(cell, float) and not cell.is_integer() for row in rows for cell in row)
        tables.append(tidy_table(name, text[place], body, decimal="." if stored else None))
    return tables


def _sheets(source: Source) -> dict[str, list[list[object]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_cells(source.name, _declared_cells(source))
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [sheet for name in visible if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).end]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise Refusal(f"{source.name} is damaged or has a password. Open it and save it again as .xlsx.") from error
    _check_cells(source.name, sum((sheet.total_height + 1) * (sheet.total_width + 1) for sheet in sheets))
    return {sheet.name: [list(row) for row in sheet.to_python(skip_empty_area=False)] for sheet in sheets}


def _declared_cells(source: Source) -> int:
    """The reader holds every cell up to the last, so one stray cell in a far corner must be seen beforehand."""
    if not source.content.startswith(b"PK"):
        return 0
    with zipfile.ZipFile(io.BytesIO(source.content)) as book:
        heads = b"".join(book.open(name).read(4096) for name in book.namelist() if name.startswith("xl/worksheets/"))
    corners = re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', heads)
    return sum(int(row) * sum((c - 64) * 26**n for n, c in enumerate(column[::-1])) for column, row in corners)


def _check_cells(name: str, count: int) -> None:
    if count > _MAX_SHEET_CELLS:
        raise Refusal(
            f"{name} is past the limit of {_MAX_SHEET_CELLS:,} cells. Delete any stray cell far from its table, "
            "or save its sheets as CSV."
        )


def cell_text(cell: object) -> str:
    """A stored value as text, with no decimals on a whole number, which may be an id."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18:
        return str(int(cell))
    return "" if cell is None else str(cell)


def read_parquet(source: Source) -> Table:
    """With its shapes, if it is GeoParquet."""
    import pyarrow.parquet

    try:
        meta = pyarrow.parquet.read_metadata(pa.BufferReader(source.content))
        check_shape(source.name, meta.num_rows, meta.num_columns)
        stored = sum(meta.row_group(group).total_byte_size for group in range(meta.num_row_groups))
        check_size(source.name, max(stored, 4 * meta.num_rows * meta.num_columns))
        # Repeated text is stored once, so it is measured before it is spelt out.
        columns = pyarrow.parquet.ParquetFile(
            pa.BufferReader(source.content), read_dictionary=range(meta.num_columns)
        ).read()
        columns.validate(full=True)
        check_size(source.name, sum(_text_bytes(chunk) for column in columns.columns for chunk in column.chunks))
        table = typed_table(source.name, columns)
        if geo := json.loads((meta.metadata or {}).get(b"geo", b"{}")):
            primary = geo["primary_column"]
            crs = geo["columns"][primary].get("crs", "OGC:CRS84")
            return with_shapes(
                table, shapely.from_wkb(columns[primary].to_pylist()), json.dumps(crs) if isinstance(crs, dict) else crs
            )
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, shapely.errors.ShapelyError) as error:
        raise Refusal(f"{source.name} is a damaged Parquet file. Export it again.") from error
    return table


def _text_bytes(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)


def typed_table(name: str, columns: pa.Table) -> Table:
    """Typed columns as text. Nested and binary columns hold nothing that could be used."""
    kept = [
        (header, _text(column))
        for header, column in zip(columns.column_names, columns.columns, strict=True)
        if not (pa.types.is_nested(column.type) or "binary" in str(column.type) or header.startswith("__index_level"))
    ]
    body = pd.DataFrame({place: text for place, (_, text) in enumerate(kept)}, pd.RangeIndex(columns.num_rows))
    body.index += 1
    return tidy_table(name, [header for header, _ in kept], body, decimal=".")


def with_shapes(table: Table, shapes: object, crs: str | None) -> Table:
    """A row with a shape and no attributes is still a row."""
    drawn = pd.Series(shapes, dtype=object)
    drawn.index += 1
    return replace(table, cells=table.cells.reindex(drawn.index), shapes=drawn, crs=crs)


def _text(column: pa.ChunkedArray) -> pd.Series:
    text = column.cast(pa.large_string()).to_pandas()
    if pa.types.is_floating(column.type):
        values = column.to_pandas()
        if (whole := (values.abs().between(1e9, 1e18)) & (values % 1 == 0)).any():
            text = text.mask(whole, values[whole].astype("int64").astype("str"))
    return text
