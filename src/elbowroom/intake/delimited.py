"""CSV and its dialects. The separator is the one under which a row reads most like a header."""

import csv
import io
import re
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from elbowroom.errors import Refusal
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import HEADER_ROWS, IsKnown, Table, check_shape, find_header, tidy_table

_HEAD_CHARACTERS = 130_000


def read_delimited(source: Source, is_known: IsKnown) -> Table:
    text = source.text().rstrip("\x1a")
    if "\x00" in text:
        raise Refusal(f"{source.name} holds bytes that are not text, so it is no table. Save it as CSV or Excel.")
    heads = {separator: _rows(text[:_HEAD_CHARACTERS], separator) for separator in ",;\t|"}
    separator = max(heads, key=lambda separator: find_header(heads[separator], is_known)[1])
    head = heads[separator]
    if all(len(row) < 2 for row in head) and _is_spaced(head):
        text, separator = re.sub(r" +", "\t", re.sub(r"(?m)^ +| +(?=\r?$)", "", text)), "\t"
        head = _rows(text[:_HEAD_CHARACTERS], separator)
    if not head:
        raise Refusal(f"{source.name} is empty.")
    place, _ = find_header(head, is_known)
    header = head[place] or [""]
    check_shape(source.name, text.count("\n"), len(header))
    body = _body(source.name, text, separator, len(header), place + 1)
    return tidy_table(source.name, header, body, usual_decimal=None if separator == ";" else ".")


def _rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), HEADER_ROWS))


def _is_spaced(head: list[list[str]]) -> bool:
    """Whether the columns are set apart by spaces alone, as in XYZ files."""
    widths = [len(row[0].split()) for row in head if row]
    return len(widths) > 2 and widths[-1] > 1 and widths[-1] == widths[-2]


def _body(name: str, text: str, separator: str, width: int, header_row: int) -> pd.DataFrame:
    """The rows below the header, indexed by row number."""
    ragged: dict[int, str] = {}

    def keep_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    spaced_quote = f'{separator} "'
    content = (
        text.replace(spaced_quote, f'{separator}"') if spaced_quote in text[:_HEAD_CHARACTERS] else text
    ).encode()
    try:
        rows = pyarrow.csv.read_csv(
            pa.BufferReader(content if content.endswith(b"\n") else content + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=keep_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ).to_pandas()
    except pa.ArrowInvalid as error:
        raise Refusal(f"{name} has a quotation mark that is never closed, or a row of over 16 MB.") from error
    numbers = pd.RangeIndex(1, len(rows) + len(ragged) + 1)
    rows.index = numbers.difference(list(ragged)) if ragged else numbers
    if mended := {n: _mended(name, n, line, separator, width) for n, line in ragged.items() if n > header_row}:
        rows = pd.concat([rows, pd.DataFrame(list(mended.values()), list(mended), names, "str")]).sort_index()
    if len(rows) and any(cell.count(separator) >= width and "\n" in cell.strip() for cell in rows.iloc[-1]):
        raise Refusal(f"{name}, row {rows.index[-1]}: a quotation mark is never closed. Close it or remove it.")
    return rows.loc[header_row + 1 :]


def _mended(name: str, number: int, line: str, separator: str, width: int) -> list[str]:
    """A short row is padded; a long one would put values under the wrong headers."""
    if line.count('"') % 2 and re.search(r"[\r\n]", line):
        raise Refusal(f"{name}, row {number}: a quotation mark is never closed. Close it or remove it.")
    cells = next(iter(_rows(line[:_HEAD_CHARACTERS], separator)), [])
    if any(cell.strip() for cell in cells[width:]):
        raise Refusal(
            f"{name}, row {number}: there are {len(cells)} values under {width} headers. "
            f"Put quotation marks around any value that holds {separator!r}."
        )
    return (cells + [""] * width)[:width]
