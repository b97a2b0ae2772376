"""Ids that look like blanks, and ids that look like each other. The table that holds them says which they are."""

from dataclasses import replace

import pandas as pd

from elbowroom.intake.ids import is_api_header, is_official
from elbowroom.intake.layout import ID_FIELDS, Layout
from elbowroom.intake.tables import Table
from elbowroom.intake.vocabulary import recognise

# What sets the rows of one well apart.
_STEPS = ("year", "month", "month_number", "pool", "measured_depth_ft", "stage_number")
_PLACE = ("toe_longitude", "toe_latitude", "tvd_ft")


def with_worded_ids(table: Table) -> Table:
    """A word such as NA among the ids names a well, unless it is on more rows than one well would be."""
    named = [h for h in table.headers if (match := recognise(h, "wells")) and match.field in ("well_id", "well_name")]
    headers = [h for h in named or table.headers[:1] if h in table.blank_words and not is_api_header(h)]
    restored = {}
    for header in headers:
        words, rows_each = table.blank_words[header], table.cells[header].value_counts()
        most = 2 * rows_each.max() if rows_each.median() > 1 else 1
        restored[header] = table.cells[header].fillna(words[words.map(words.value_counts()) <= most])
    return replace(table, cells=table.cells.assign(**restored)) if restored else table


def contested_keys(layout: Layout, ids: pd.DataFrame, codes: pd.Series) -> set[str]:
    """The keys that a table spells in several ways, such as a and A or 01 and 1, on rows that cannot be one well's.

    `ids` are the table's distinct ones, and `codes` give each row's position among them.
    """
    respelt = (ids.groupby("key").well_id.transform("nunique") > 1) & ~is_official(ids.key)
    if not respelt.any():
        return set()
    codes = codes[respelt.to_numpy()[codes]]
    rows, cells = ids.take(codes).set_axis(codes.index), layout.table.cells.loc[codes.index]
    step = [rows.key, *(cells[header] for header in layout.headers_for(*_STEPS))]
    spellings = rows.well_id.groupby(step, dropna=False).transform("nunique")
    versions = _telling(layout, cells).groupby(step, dropna=False).transform("nunique")
    clashes = (spellings > 1) & (versions > 1).any(axis=1)
    # A well that was renamed halfway through its history may have an amended month or two under both names.
    return set(rows.key[clashes.groupby(rows.well_id).transform("mean") > 0.5])


def told_apart(ids: pd.DataFrame, contested: set[str]) -> pd.DataFrame:
    """With a key of its own for each spelling of these keys."""
    return ids.assign(key=ids.key.mask(ids.key.isin(contested), "Exactly " + ids.well_id)) if contested else ids


def _telling(layout: Layout, cells: pd.DataFrame) -> pd.DataFrame:
    """The cells on which two rows of one well would agree: its place if the table gives that, or else all."""
    if layout.table.shapes is not None:
        return cells[layout.headers_for(*_PLACE)].assign(shape=layout.table.shapes[cells.index].astype("str"))
    if layout.has("toe_latitude"):
        return cells[layout.headers_for(*_PLACE)]
    return cells.drop(columns=layout.headers_for(*ID_FIELDS))
