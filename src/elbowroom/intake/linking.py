"""Which well each row of each table belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.ids import identify
from elbowroom.intake.layout import ID_FIELDS, Kind, Layout
from elbowroom.intake.log import Log
from elbowroom.intake.spellings import contested_keys, told_apart
from elbowroom.intake.tables import header_key, listed

IdColumns = dict[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class _Naming:
    """A table's distinct ways of naming a well, and each row's position among them.

    Millions of monthly rows name only thousands of wells.
    """

    cells: pd.DataFrame
    columns: IdColumns
    codes: pd.Series

    @classmethod
    def of(cls, layout: Layout, log: Log) -> Self:
        headers = layout.headers_for(*ID_FIELDS)
        codes = layout.table.cells.groupby(headers, sort=False, dropna=False).ngroup()
        cells = layout.table.cells.loc[~codes.duplicated(), headers]
        return cls(cells, _id_columns(layout, cells, log), codes)


def link(layouts: Sequence[Layout], log: Log) -> list[pd.DataFrame]:
    """For each table, its rows' `well_id`, `key` and `bore`. A well has the same key in every table."""
    namings = {layout: _Naming.of(layout, log) for layout in layouts if layout.has(*ID_FIELDS)}
    contested = _contested(namings, log)
    known, linked = pd.Series(dtype="str"), []
    for layout in layouts:
        if (naming := namings.get(layout)) is None:
            linked.append(_numbered(layout, log))
            continue
        columns = {header: told_apart(column, contested) for header, column in naming.columns.items()}
        ids = _own_ids(columns)
        ids["key"] = _joined_keys(ids, columns, known, layout.name, log)
        if sidetrack := layout.header_for("sidetrack"):
            ids["bore"] = naming.cells[sidetrack].str.pad(2, fillchar="0").fillna(ids.bore)
        known = _with_spellings(known, ids, columns) if len(layouts) > 1 else known
        ids = ids.astype("category") if layout.kind == Kind.MONTHLY else ids
        linked.append(ids.take(naming.codes).set_axis(naming.codes.index))
    return linked


def _contested(namings: dict[Layout, _Naming], log: Log) -> set[str]:
    """Where one table has a and A as two wells, every table must spell them exactly."""
    contested: set[str] = set()
    for layout, naming in namings.items():
        ids = _best_column(naming.columns)
        if keys := contested_keys(layout, ids, naming.codes):
            alike = listed(list(ids.well_id[ids.key == min(keys)].unique()))
            log.note(f"{layout.name}: ids that look alike, such as {alike}, are kept apart, as their rows differ.")
            contested |= keys
    return contested


def _numbered(layout: Layout, log: Log) -> pd.DataFrame:
    log.note(f"{layout.name} has no ids, so its wells are named by their row.")
    rows = layout.table.cells.index
    names = pd.Series(f"{layout.name} row " + rows.astype("str"), rows)
    return pd.DataFrame({"well_id": names, "key": names, "bore": ""})


def _id_columns(layout: Layout, cells: pd.DataFrame, log: Log) -> IdColumns:
    """Every way in which a table names its wells, by header, the best first."""
    texts = {header: cells[header] for header in layout.headers_for("well_id")}
    if (pieces := _api_from_pieces(layout, cells)) is not None:
        # Beside its pieces, a column called API may be those pieces without their state.
        texts = {header: text for header, text in texts.items() if header_key(header) != "api"}
        texts["API, from its pieces"] = pieces
    texts |= {header: cells[header] for header in layout.headers_for("well_name")}
    columns, faults = {}, []
    for header, text in texts.items():
        try:
            columns[header] = identify(text, header)
        except Refusal as refusal:
            faults.append(f"{layout.name}: {refusal}")
    if faults and not columns.keys() - layout.headers_for("well_name"):
        raise Refusal(faults[0])
    if not columns:
        raise Refusal(f"{layout.name} has only part of an API number. Add its state, county and sequence codes.")
    if faults:
        log.note(f"{layout.name}: one column of ids was rounded to scientific notation, so another names the wells.")
    return columns


def _api_from_pieces(layout: Layout, cells: pd.DataFrame) -> pd.Series | None:
    state, county, sequence = (layout.header_for(f"api_{part}") for part in ("state", "county", "sequence"))
    usual_state = layout.vendor.api_state if layout.vendor else None
    if not (county and sequence and (state or usual_state)):
        return None

    def padded(header: str, width: int) -> pd.Series:
        return cells[header].str.removesuffix(".0").str.pad(width, fillchar="0")

    return (padded(state, 2) if state else usual_state) + padded(county, 3) + padded(sequence, 5)


def _best_column(columns: IdColumns) -> pd.DataFrame:
    """The first that is mostly filled."""
    fullest = max(column.key.count() for column in columns.values())
    return next(column for column in columns.values() if column.key.count() >= fullest / 2)


def _own_ids(columns: IdColumns) -> pd.DataFrame:
    """The best column, with what the table's API numbers add to it."""
    ids = _best_column(columns).copy()
    for other in filter(_is_api, columns.values()):
        if _is_api(ids):
            ids = ids.fillna(other)
        elif other.key.nunique() >= other.key.count() / 2:
            # Rows with ids of their own may still be bores of one well.
            ids["key"] = ids.key.groupby(other.key).transform("min").fillna(ids.key)
            ids["bore"] = other.bore.fillna(ids.bore)
    return ids


def _is_api(ids: pd.DataFrame) -> bool:
    return bool(ids.key.str.startswith("api ").sum() > ids.key.count() / 2)


def _joined_keys(ids: pd.DataFrame, columns: IdColumns, known: pd.Series, name: str, log: Log) -> pd.Series:
    """The keys that earlier tables gave these wells, through whichever column they share."""
    if known.empty:
        return ids.key
    own = ids.key.map(known)
    others = {header: column.key.map(known) for header, column in columns.items()}
    best = max(others, key=lambda header: others[header].nunique())
    # A few names that two tables share by chance join nothing.
    enough = max(2 * own.nunique(), min(ids.key.nunique(), known.nunique()) / 2)
    if others[best].nunique() <= enough or (_is_api(ids) and known.str.startswith("api ").all()):
        return own.fillna(ids.key)
    log.note(f"{name} is joined to the other files by '{best}'.")
    return others[best].fillna(own).fillna(ids.key)


def _with_spellings(known: pd.Series, ids: pd.DataFrame, columns: IdColumns) -> pd.Series:
    """Adds each id or name that points to exactly one of this table's wells."""
    for column in (ids, *columns.values()):
        pairs = pd.DataFrame({"spelling": column.key, "key": ids.key}).dropna().drop_duplicates()
        known = pd.concat([known, pairs.drop_duplicates("spelling", keep=False).set_index("spelling").key])
    return known[~known.index.duplicated()]
