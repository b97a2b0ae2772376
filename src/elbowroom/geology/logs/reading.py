"""LAS files and tables as logs."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.geology.logs.curves import KINDS, alias_rank, ft_per, standard_name
from elbowroom.geology.logs.log import Log
from elbowroom.geology.tables import LATITUDES, LONGITUDES, USUAL_NULLS, find_header, name_and_unit, read_measurements
from elbowroom.intake.numbers import parse_numbers
from elbowroom.intake.sources import Source, unpacked
from elbowroom.intake.tables import Table
from elbowroom.progress import Progress, silent

WELL_HEADERS = ("well", "well_name", "wellname", "well_id", "api", "uwi", "api_uwi", "api14", "api10", "borehole")
DEPTH_HEADERS = ("depth", "dept", "md", "depth_md", "measured_depth")
# lasio logs what it makes of each odd file. What matters is in a log's notes, or in a refusal.
logging.getLogger("lasio").addHandler(logging.NullHandler())


def read_logs(sources: Iterable[Source], progress: Progress = silent) -> list[Log]:
    """Every well in these files and archives. Wells of one name are numbered apart."""
    files, logs, seen = unpacked(sources), [], Counter[str]()
    for done, file in enumerate(files):
        progress(done / len(files), f"Reading {file.name}")
        for log in [_read_las(file)] if _is_las(file) else _read_table(file):
            seen[log.name] += 1
            logs.append(log if seen[log.name] == 1 else replace(log, name=f"{log.name} ({seen[log.name]})"))
    return logs


def _is_las(file: Source) -> bool:
    return file.ending == ".las" or bool(re.search(rb"(?im)^\W{0,6}~\x00?V", file.content[:20_000]))


def _read_las(file: Source) -> Log:
    las = _parsed(file)
    header = {item.mnemonic: str(item.value).strip() for item in (*las.params, *las.well)}
    columns = {curve.mnemonic: _las_column(file.name, curve, header.get("NULL", "")) for curve in las.curves[1:]}
    depth_unit = las.curves[0].unit or (las.well["STRT"].unit if "STRT" in las.well else "")
    depth = _las_column(file.name, las.curves[0], "")
    if not pd.api.types.is_float_dtype(depth):
        raise Refusal(f"{file.name}: the first curve must be depth, but it holds text.")
    name = _first_given(header, ("WELL", "UWI", "API")) or PurePosixPath(file.name).stem
    log = _assembled(name, depth, depth_unit, columns, {c.mnemonic: c.unit for c in las.curves})
    longitude, latitude = (_degrees(_first_given(header, names)) for names in (LONGITUDES, LATITUDES))
    return located(replace(log, api=_first_given(header, ("API", "UWI"))), longitude, latitude)


def _parsed(file: Source) -> Any:
    header, rows = _header_and_rows(file)
    las = _by_lasio(file, header, ignore_data=True)
    if (width := len(las.curves)) < 2:
        raise _ragged(file)
    if re.search(r"(?im)^[ \t]*WRAP\s*\.\s*Y", header):
        values = " ".join(rows).split()
        rows = [" ".join(values[start : start + width]) for start in range(0, len(values), width)]
    if len(re.split(r"[\s,]+|(?<=\d)-", rows[0].strip())) < width:
        raise _ragged(file)
    try:  # many times faster than lasio, which is left the rows with text, commas or run-on numbers
        las.set_data(np.loadtxt(rows, comments=None, ndmin=2))
    except ValueError:
        las = _by_lasio(file, "\n".join([header, "~A", *rows, ""]))
    # lasio guesses the number of columns, and pours a short row into the next without a word.
    if len(las.curves) != width or len(las.curves[0].data) != len(rows):
        raise _ragged(file)
    return las


def _by_lasio(file: Source, text: str, ignore_data: bool = False) -> Any:
    import lasio

    try:  # from a stream, since lasio would fetch a string that looks like an address
        return lasio.read(io.StringIO(text), ignore_header_errors=True, ignore_data=ignore_data)
    except Exception as error:  # lasio raises many kinds, its own and NumPy's
        raise _ragged(file) from error


def _ragged(file: Source) -> Refusal:
    return Refusal(f"{file.name} cannot be read as LAS: check that every row under ~A has a value for each curve.")


def _header_and_rows(file: Source) -> tuple[str, list[str]]:
    text = io.StringIO(file.text().replace("\x1a", ""), newline=None).read()
    if not re.search(r"(?im)^[ \t]*~(C|Log_Def)", text):
        raise Refusal(f"{file.name} is not a LAS file: it has no ~Curve section.")
    data = re.search(r"(?im)^[ \t]*~(?:A|Log_Data).*\n", text)
    lines = map(str.strip, text[data.end() :].split("\n") if data else [])
    rows = [line for line in takewhile(lambda line: line[:1] != "~", lines) if line and line[0] != "#"]
    if data is None or not rows:
        raise Refusal(f"{file.name} has no curves with data under ~A.")
    return text[: data.start()], rows


def _first_given(header: dict[str, str], mnemonics: Iterable[str]) -> str:
    return next(filter(None, (header.get(mnemonic.upper()) for mnemonic in mnemonics)), "")


def _las_column(name: str, curve: Any, null: str) -> pd.Series:
    """lasio leaves a curve as text if any cell is, as where the null is ****."""
    column, null_number = pd.Series(curve.data), pd.to_numeric(null, errors="coerce")
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float).mask(column == null_number)
    text = column.astype("str").mask(lambda cells: (cells == null) | cells.str.fullmatch(r"(?i)\*+|nan|null|-"))
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    if numbers.count() < text.count() / 2:
        return text.mask(numbers.isin(USUAL_NULLS))
    if len(bad := text[numbers.isna()].dropna()):
        raise Refusal(f"{name}: '{bad.iloc[0][:40]}' under {curve.mnemonic} is neither a number nor the file's null.")
    return numbers.mask(numbers == null_number)


def _degrees(text: str) -> float:
    """From -102.3, or from 102° 18' 00" W."""
    parts = [float(part) for part in re.findall(r"\d+(?:\.\d+)?", text)]
    sign = -1 if re.search(r"(?i)^[-SW]|(?<![a-z])(S|W|south|west)$", text) else 1
    return sign * sum(part / 60**place for place, part in enumerate(parts)) if 0 < len(parts) <= 3 else np.nan


def located(log: Log, longitude: float, latitude: float) -> Log:
    """Headers often hold zeros, or grid coordinates, where degrees should be."""
    real = 0 < abs(longitude) <= 180 and 0 < abs(latitude) <= 90
    return replace(log, longitude=float(longitude), latitude=float(latitude)) if real else log


def _read_table(file: Source) -> Iterator[Log]:
    table = read_measurements(file, [*DEPTH_HEADERS, *WELL_HEADERS, *KINDS])
    depth_header, well_header = find_header(table, DEPTH_HEADERS), table.find(*WELL_HEADERS)
    if depth_header is None:
        raise Refusal(f"{file.name} has no depth column. Name it DEPTH, DEPT or MD.")
    table = _with_units_row(table, depth_header)
    depth_header = find_header(table, DEPTH_HEADERS) or depth_header
    place = [table.find(*names) for names in (LONGITUDES, LATITUDES)]
    others = [header for header in table.headers if header not in (depth_header, well_header, *place)]
    columns = pd.DataFrame({name_and_unit(h)[0].upper(): _table_column(table, h) for h in others}, table.cells.index)
    units = {name.upper(): unit for name, unit in map(name_and_unit, others)}
    depth, degrees = table.strict_numbers(depth_header), [table.numbers(header) for header in place if header]
    wells = table.cells[well_header].ffill() if well_header else pd.Series(np.nan, table.cells.index, "str")
    for name, rows in columns.groupby(wells.fillna(PurePosixPath(file.name).stem), sort=False):
        log = _assembled(str(name), depth[rows.index], name_and_unit(depth_header)[1], dict(rows.items()), units)
        yield located(log, *(axis[rows.index].median() for axis in degrees)) if len(degrees) == 2 else log


def _with_units_row(table: Table, depth_header: str) -> Table:
    """Logs exported as tables often have their units on the row below the header."""
    if ft_per(str(table.cells[depth_header].iloc[0])) is None:
        return table
    units = table.cells.iloc[0].dropna().str.strip("()[]")
    return replace(table, cells=table.cells.iloc[1:].rename(columns={h: f"{h} ({u})" for h, u in units.items()}))


def _table_column(table: Table, header: str) -> pd.Series:
    if table.is_numeric(header) or table.cells[header].isna().all():
        return table.strict_numbers(header)
    return table.cells[header].mask(parse_numbers(table.cells[header], ".").isin(USUAL_NULLS))


def _assembled(
    name: str, depth: pd.Series, depth_unit: str, columns: dict[str, pd.Series], units: dict[str, str]
) -> Log:
    placed = np.isfinite(depth.to_numpy(float)) & ~depth.isin(USUAL_NULLS).to_numpy()
    if not placed.any():
        raise Refusal(f"{name} has no depths.")
    table = pd.DataFrame(columns, depth.index)[placed].reset_index(drop=True)
    numbers = table.select_dtypes("number").replace([*USUAL_NULLS, np.inf, -np.inf], np.nan)
    curves, standard_units, notes = _standardised(numbers, units)
    if not placed.all():
        notes.append(f"Rows left out for lack of a depth: {(~placed).sum():,}.")
    if ft_per(depth_unit) is None:
        notes.append("The depth has no unit that is known, and is taken as feet.")
    labels = table.drop(columns=numbers.columns)
    return Log(name, depth.to_numpy(float)[placed], depth_unit, curves, standard_units, labels, notes=tuple(notes))


def _standardised(numbers: pd.DataFrame, units: dict[str, str]) -> tuple[pd.DataFrame, dict[str, str], list[str]]:
    """Known curves in their standard units, with the best of each kind under the standard name."""
    curves, known_units, notes = {}, {}, []
    for mnemonic in sorted(numbers.dropna(axis=1, how="all"), key=alias_rank):
        name, unit, values = mnemonic, units[mnemonic].strip("_"), numbers[mnemonic].to_numpy(float)
        standard = standard_name(mnemonic)
        if standard and (KINDS[standard].factor(unit) or mnemonic == standard):
            kind, name = KINDS[standard], mnemonic if standard in curves else standard
            if kind.factor(unit) is None:
                notes.append(f"{mnemonic} is in {unit}, which is not known, and is taken as {kind.unit}.")
            values, unit = kind.converted(values, unit), kind.unit
            if (impossible := (values < kind.possible[0]) | (values > kind.possible[1])).any():
                notes.append(f"Impossible values of {mnemonic} read as missing: {impossible.sum():,}.")
            values = np.where(impossible, np.nan, values)
            if name != mnemonic:
                notes.append(f"{mnemonic} is read as {name}.")
        curves[name], known_units[name] = values, unit
    return pd.DataFrame(curves, numbers.index), known_units, notes
