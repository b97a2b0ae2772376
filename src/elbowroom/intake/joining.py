"""Many tables' rows as one row for each well, with every other row accounted for."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.layout import Kind
from elbowroom.intake.locating import axes, ground_ft
from elbowroom.intake.log import Log
from elbowroom.intake.records import Records
from elbowroom.intake.tables import SUMMARY_WORD, listed
from elbowroom.intake.vocabulary import POINTS
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.wells import ENDS, FOOTER_ROW, REPEATED_ROW, Column, Role

_PLACES = [name for point in POINTS for name in axes(point)]
_STAGE_TOTALS = ["proppant_lb", "fluid_bbl"]
_FOOTER_ROWS = 10
_ELSEWHERE_DEG = 0.05
_LATERAL_ORDER = [Kind.LATERALS, Kind.SURVEY]


def join(tables: Sequence[Records], log: Log) -> tuple[pd.DataFrame, dict[str, Column]]:
    """The wells by key, and their columns. Where tables disagree, the earlier one is believed."""
    tables = _in_shared_units([replace(table, rows=one_row_each(table, log)) for table in tables])
    _check_same_wells(tables)
    has_list = any(table.kind == Kind.WELLS for table in tables)
    listing = [table for table in tables if _lists_wells(table, has_list)] or tables
    keys = pd.Index(pd.concat([table.rows.key for table in listing]).unique())
    wells, columns = pd.DataFrame(index=keys), dict[str, Column]()
    for table in tables:
        rows, matched = table.rows, table.rows.key.isin(keys)
        if table.kind == Kind.GEOLOGY and not matched.any():
            log.note(f"{table.name} names none of these wells. Control points belong on the Surfaces page.")
            continue
        _check_joins(table, [other for other in tables if other is not table], matched)
        log.leave_out(rows.well_id[~matched], table.name, "Not in the table of wells")
        wells = _filled(wells, rows.set_index("key").drop(columns=_PLACES, errors="ignore").reindex(keys))
        columns |= {name: column for name, column in table.columns.items() if name not in columns}
    return pd.concat([wells, _places(tables, keys)], axis=1), columns


def _check_same_wells(tables: Sequence[Records]) -> None:
    """Two files that each number their wells from 1 would be taken for one set of wells."""
    drawn = [
        table.rows[["key", "well_id", *axes("toe")]].assign(file=table.name) for table in filter(_is_drawn, tables)
    ]
    if len(drawn) < 2:
        return
    rows = pd.concat(drawn, ignore_index=True).dropna()
    # Without their signs, which are put right later.
    apart = _lies_elsewhere(rows.assign(**rows[axes("toe")].abs()))[rows.key.duplicated()]
    if apart.mean() > 0.5:
        same_id = rows[rows.key == rows.key[apart.idxmax()]]
        raise Refusal(
            f"{listed(list(same_id.file))} give the same ids, such as '{same_id.well_id.iloc[0][:40]}', to wells that "
            "lie miles apart. Give each well its own id, or check the files' coordinates."
        )


def _check_joins(table: Records, others: list[Records], matched: pd.Series) -> None:
    """A table that cannot draw its own wells, and shares none with the rest, has ids of another kind."""
    alone = _is_drawn(table) or table.rows.columns.isin(READY_MADE).any()
    others = [other for other in others if other.kind != Kind.GEOLOGY or table.kind != Kind.WELLS]
    if alone or not others or table.rows.empty:
        return
    located = "surface_latitude" in table.rows
    stacked = any(table.kind == other.kind == Kind.WELLS and (located or not _is_drawn(other)) for other in others)
    if not matched.any() or not (stacked or any(table.rows.key.isin(other.rows.key).any() for other in others)):
        raise Refusal(
            f"None of the wells in {table.name}, such as '{table.rows.well_id.iloc[0][:40]}', is in "
            f"{listed([other.name for other in others])}. Give the files the same ids, or leave one out."
        )


def one_row_each(table: Records, log: Log) -> pd.DataFrame:
    """The best row of each well, with its blanks filled from the others."""
    rows, footer = table.rows, _is_footer(table.rows)
    if table.kind != Kind.MONTHLY:
        log.leave_out(rows.well_id[footer], table.name, FOOTER_ROW)
        log.leave_out(rows.well_id[rows.key.isna() & ~footer], table.name, "No id")
    rows = rows[~footer].dropna(subset="key")
    if not (repeated := rows.key.duplicated(keep=False)).any():
        return rows
    ranked = _best_first(rows[repeated], table)
    best, elsewhere = ranked.drop_duplicates("key"), _lies_elsewhere(ranked)
    if elsewhere.sum() > max(len(rows) / 4, 2):
        raise Refusal(
            f"{table.name}: wells miles apart share an id, such as '{ranked.well_id[elsewhere].iloc[0][:40]}'. "
            "The ids may have been rounded. Give each well its own."
        )
    log.leave_out(ranked.well_id[elsewhere], table.name, "Has the id of another well, which lies elsewhere")
    log.flag(ranked.key[elsewhere], "Its id is also on a row that lies elsewhere", table.name)
    ranked = ranked[~elsewhere]
    log.leave_out(ranked.well_id[ranked.key.duplicated()], table.name, REPEATED_ROW)
    return pd.concat([rows[~repeated], _merged(ranked, best)]).sort_index()


def _is_footer(rows: pd.DataFrame) -> pd.Series:
    """A row called Total, or one whose only cell is words."""
    total = rows.well_id.str.fullmatch(SUMMARY_WORD)
    alone = rows.drop(columns=["key", "bore"]).tail(_FOOTER_ROWS).count(axis=1) <= 1
    wordy = rows.well_id.isna() | rows.well_id.str.fullmatch(r"\D+|(?:\S+ ){2}.+")
    return total | (wordy & alone.reindex(rows.index, fill_value=False) & (len(rows.columns) > 5))


def _best_first(rows: pd.DataFrame, table: Records) -> pd.DataFrame:
    """The row that produced, has a lateral, is the last sidetrack and says most; whatever the file's order."""
    outcomes = [name for name, column in table.columns.items() if column.role == Role.OUTCOME]
    length = ground_ft(rows, "heel", "toe").fillna(ground_ft(rows, "surface", "toe"))
    length = length.fillna(rows.get("survey_length_ft", 0))
    merit = {
        "produced": (rows[outcomes] > 0).any(axis=1),
        "horizontal": length > 1000,
        "bore": rows.bore,
        "proppant": rows.get("proppant_lb", 0),
        "length": (length / 300).round(),
        "filled": rows.count(axis=1),
        "content": pd.util.hash_pandas_object(rows, index=False),
    }
    return rows.loc[pd.DataFrame(merit).sort_values(list(merit), ascending=False).index]


def _lies_elsewhere(ranked: pd.DataFrame) -> pd.Series:
    places = ranked[ranked.columns.intersection(_PLACES)]
    return ((places - places.groupby(ranked.key).transform("first")).abs() > _ELSEWHERE_DEG).any(axis=1)


def _merged(ranked: pd.DataFrame, best: pd.DataFrame) -> pd.DataFrame:
    wells = ranked.groupby("key", sort=False)
    merged = wells.first()
    if "first_production_date" in merged:
        merged["first_production_date"] = wells.first_production_date.min()
    if "stage_number" in merged:
        stages = ranked.drop_duplicates(["key", "stage_number"]).groupby("key")
        totals = merged.columns.intersection(_STAGE_TOTALS)
        merged[totals], merged["stages"] = stages[totals].sum(min_count=1), stages.size().astype(float)
    # One bore's heel must never meet another's toe.
    ends = [name for name in merged if name.startswith(("heel_", "toe_"))]
    merged[ends] = best.set_index("key")[ends]
    return merged.reset_index().set_axis(best.index)


def _lists_wells(table: Records, has_list: bool) -> bool:
    """Whether a row here makes a well, rather than adding to one. `has_list` is whether there is a table of wells."""
    return bool(
        _is_drawn(table) or table.kind in (Kind.WELLS, Kind.LATERALS) or (not has_list and table.kind != Kind.MONTHLY)
    )


def _is_drawn(table: Records) -> bool:
    return "toe_latitude" in table.rows and bool(table.rows.toe_latitude.notna().any())


def _filled(wells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    columns = dict(wells.items())
    for name, values in rows.items():
        if name not in columns:
            columns[name] = values
        elif columns[name].dtype == values.dtype:
            columns[name] = columns[name].fillna(values)
        else:
            columns[name] = columns[name].astype("str").fillna(values.astype("str"))
    return pd.DataFrame(columns, wells.index)


def _places(tables: Sequence[Records], keys: pd.Index) -> pd.DataFrame:
    """Each point from one table, and both ends of a lateral from the same one."""
    places = pd.DataFrame(index=keys, columns=_PLACES, dtype=float)
    drawn_first = sorted(tables, key=lambda table: table.kind not in _LATERAL_ORDER)
    groups = [(ENDS, drawn_first), *((axes(point), list(tables)) for point in ("toe", "surface", "middle"))]
    for group, order in groups:
        for table in order:
            if set(group) <= set(table.rows):
                given = table.rows.set_index("key")[group].reindex(keys)
                fills = places[group].isna().any(axis=1) & given.notna().all(axis=1)
                places.loc[fills, group] = given[fills]
    return places


def _in_shared_units(tables: list[Records]) -> list[Records]:
    """An outcome that two tables give in different units takes the first one's."""
    first: dict[tuple[str | None, float | None], tuple[str, Column]] = {}
    converted = []
    for table in tables:
        rows, columns = table.rows, dict(table.columns)
        for name, column in table.columns.items():
            if column.fluid and column.field_units:
                shared, model = first.setdefault((column.fluid, column.months), (name, column))
                if shared not in rows and model.field_units:
                    volumes = rows[name] * column.field_units / model.field_units
                    rows = rows.drop(columns=name).assign(**{shared: volumes})
                    columns[shared] = replace(model, header=columns.pop(name).header)
        converted.append(replace(table, rows=rows, columns=columns))
    return converted
