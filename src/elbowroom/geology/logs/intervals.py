"""Core descriptions and zone tops: named depth intervals, matched to logs by well and depth."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.geology.logs.curves import ft_per
from elbowroom.geology.logs.log import CORE, ZONE, Log, LogSet, code_text
from elbowroom.geology.logs.reading import DEPTH_HEADERS, WELL_HEADERS, located, read_logs
from elbowroom.geology.tables import LATITUDES, LONGITUDES, find_header, name_and_unit, read_measurements
from elbowroom.intake.ids import identify
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table, listed
from elbowroom.progress import Progress, silent

_TOPS = ("top", "top_depth", "top_md", "from", "depth_from", *DEPTH_HEADERS)
_BASES = ("base", "bottom", "base_depth", "bottom_depth", "base_md", "to", "depth_to")
_NAMES = {
    CORE: ("facies", "core_facies", "lithofacies", "lithology", "lith", "label", "class", "code"),
    ZONE: ("zone", "formation", "bench", "interval", "surface", "horizon", "pick", "name"),
}
_PLUG_REACH_FT = 0.5


def read_log_set(
    files: Iterable[Source], core: Source | None = None, tops: Source | None = None, progress: Progress = silent
) -> LogSet:
    """Logs, with the label `CORE` from a core description and `ZONE` from a table of tops.

    A row of core with a depth and no base labels the nearest sample. A zone with no base runs to the next top.
    """
    logs, notes = read_logs(files, progress), []
    if not logs:
        raise Refusal("These files hold no logs.")
    for source, label in ((core, CORE), (tops, ZONE)):
        if source is not None:
            logs, more = _read(logs, source, label)
            notes += more
    return LogSet(_spelt_alike(logs), notes=tuple(notes))


def _spelt_alike(logs: Sequence[Log]) -> tuple[Log, ...]:
    """In every well, "Sand", "SAND" and "sand." are one class, spelt as it first was."""
    names = [name for log in logs for _, column in log.labels.items() for name in column.dropna().unique()]
    keys = {name: unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in names}
    first = {key: name for name, key in reversed(keys.items())}
    others = {name: first[key] for name, key in keys.items() if name != first[key]}
    return tuple(replace(log, labels=log.labels.replace(others)) if others else log for log in logs)


def labelled_between(log: Log, label: str, name: str, top_ft: float, base_ft: float) -> Log:
    """With one more interval under `label`, over whatever was there."""
    return log.with_label(label, log.label(label).mask((log.depth_ft >= top_ft) & (log.depth_ft < base_ft), name))


def _read(logs: Sequence[Log], source: Source, label: str) -> tuple[list[Log], list[str]]:
    table = read_measurements(source, [*WELL_HEADERS, *_TOPS, *_BASES, *_NAMES[label]])
    rows, unit = _intervals(table, label)
    well = table.find(*WELL_HEADERS)
    if well is None and len(logs) > 1:
        raise Refusal(f"{table.name} needs a column named well, to say which log each row belongs to.")
    wells = table.cells[well].ffill() if well else pd.Series(logs[0].name, rows.index)
    places, matched, strangers, missed = _places_by_key(logs), list(logs), [], 0
    for key, own in rows.groupby(identify(wells).key.fillna("")):
        if key not in places:
            strangers.append(str(wells[own.index[0]]))
        for place in places.get(key, ()):
            classes, unused = _matched(logs[place], own, unit, label)
            log = matched[place].with_label(label, classes.fillna(matched[place].label(label)))
            matched[place], missed = located(log, own.longitude.median(), own.latitude.median()), missed + unused
    if all(new is old for new, old in zip(matched, logs, strict=True)):
        raise Refusal(f"No well in {table.name} matches a log. The logs are: {listed([log.name for log in logs])}.")
    notes = {
        f"no log is named {listed(strangers)}": strangers,
        f"rows with no name, or at no logged depth: {missed:,}": missed,
    }
    return matched, [f"{table.name}: {note}." for note, applies in notes.items() if applies]


def _intervals(table: Table, label: str) -> tuple[pd.DataFrame, str]:
    top, name = find_header(table, _TOPS), table.find(*_NAMES[label])
    if top is None or name is None:
        raise Refusal(f"{table.name} needs the columns {_NAMES[label][0]} and top (or depth), and may have base.")
    headers = {"top": top, "base": find_header(table, _BASES)}
    headers |= {"longitude": table.find(*LONGITUDES), "latitude": table.find(*LATITUDES)}
    rows = pd.DataFrame({key: table.strict_numbers(header) if header else np.nan for key, header in headers.items()})
    if len(upturned := rows[rows.base < rows.top]):
        raise Refusal(f"{table.name}, row {upturned.index[0]}: the base is above the top.")
    names = table.cells[name]
    if table.is_numeric(name):
        names = code_text(table.numbers(name)).fillna(names)
    return rows.assign(name=names), name_and_unit(top)[1]


def _places_by_key(logs: Sequence[Log]) -> dict[str, set[int]]:
    """A log answers to its name and its API number. Several runs in one well all answer to the well's."""
    names = [
        (n, name) for n, log in enumerate(logs) for name in (log.name, re.sub(r" \(\d+\)$", "", log.name), log.api)
    ]
    keys = identify(pd.Series([name or None for _, name in names], dtype="str")).key
    return {str(key): {names[row][0] for row in rows} for key, rows in keys.groupby(keys).indices.items()}


def _matched(log: Log, rows: pd.DataFrame, unit: str, label: str) -> tuple[pd.Series, int]:
    """The name at each depth, and how many rows named none. Depths with no unit are in the log's own."""
    order, scale = np.argsort(log.depth_ft), ft_per(unit) or ft_per(log.depth_unit) or 1.0
    known = rows.dropna(subset=["top", "name"]).sort_values("top")
    depth, top, base = log.depth_ft[order], known.top.to_numpy() * scale, known.base.to_numpy() * scale
    if label == ZONE:
        base = np.where(np.isnan(base), np.r_[top[1:], np.inf], base)
    start, end = np.searchsorted(depth, top - 1e-6), np.searchsorted(depth, base - 1e-6)
    if label == CORE:
        nearest, plug = np.searchsorted((depth[1:] + depth[:-1]) / 2, top), ~(base > top)
        close = np.abs(depth[nearest] - top) <= max(_PLUG_REACH_FT, log.step_ft / 2)
        start, end = np.where(plug, nearest, start), np.where(plug, nearest + close, end)
    names = np.full(len(log), None, object)
    for name, first, last in zip(known.name, start, end, strict=True):
        names[order[first:last]] = name
    return pd.Series(names, dtype="str"), len(rows) - int((end > start).sum())
