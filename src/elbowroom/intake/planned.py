"""Planned wells, read like drilled ones, under the study's names and with their blanks filled from it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.assembly import gather, usable
from elbowroom.intake.derived import label_key
from elbowroom.intake.layout import Kind, Layout
from elbowroom.intake.linking import link
from elbowroom.intake.log import Log, counted
from elbowroom.intake.measuring import Precedents, size_of
from elbowroom.intake.questions import Topic
from elbowroom.intake.tables import listed
from elbowroom.intake.vocabulary import FIELDS
from elbowroom.laterals import Laterals
from elbowroom.spacing.ready_made import READY_MADE, has_ready_made
from elbowroom.wells import SPARE_ROWS, Column, Role, WellSet, standard_table

_NEAREST = 5
_RECENT_SHARE = 0.25
_SAME_LATERAL_FT = 100.0


def as_in_study(wells: WellSet, answers: Answers) -> Answers:
    """`answers`, on top of what the study's own headers turned out to mean."""
    meant = {(Topic.COLUMN, c.header): name for name, c in wells.columns.items() if c.header and name in FIELDS}
    return Answers(meant) | answers


def assemble_planned(layouts: Sequence[Layout], wells: WellSet, answers: Answers, log: Log) -> pd.DataFrame:
    layouts = usable([layout for layout in layouts if layout.kind != Kind.MONTHLY], log)
    linked = link(layouts, log)
    _check_ids(layouts, linked)
    sizes = {name: size_of(values) for name, values in wells.table.select_dtypes(float).items()}
    centre = np.array([wells.frame.longitude, wells.frame.latitude]) if wells.table.latitude.notna().any() else None
    found = gather(layouts, linked, answers, Precedents(sizes, planned=True), log, centre)
    left_out = log.left_out_table()
    if len(lost := left_out[~left_out.reason.isin(SPARE_ROWS)]):
        raise Refusal(f"{lost.source.iloc[0]} cannot be forecast: {lost.reason.iloc[0].lower()}. Correct or remove it.")
    planned = standard_table(_under_study_names(found.wells, found.columns, wells))
    _check_placed(planned, wells, log)
    for step in (_with_dates, _with_rock, _with_design, _marking_drilled):
        planned = step(planned, wells, log)
    return planned


def _check_ids(layouts: Sequence[Layout], linked: Sequence[pd.DataFrame]) -> None:
    """Two rows under one id would come back as one forecast, be they in one table or in two sheets of one form."""
    first = layouts[0]
    if first.kind == Kind.SURVEY:
        return
    alike = {one.name: ids for one, ids in zip(layouts, linked, strict=True) if _fields(one) == _fields(first)}
    ids = pd.concat(alike).dropna(subset="key")
    if len(again := ids[ids.key.duplicated()]):
        (name, row), well = again.index[0], again.well_id.iloc[0]
        raise Refusal(
            f"{name}, row {row}: two planned wells have the id '{well[:40]}', or are bores of one well. "
            "Give each its own id, or remove the repeat."
        )


def _fields(layout: Layout) -> set[str]:
    return {match.field for match in layout.fields.values()}


def _under_study_names(planned: pd.DataFrame, columns: dict[str, Column], wells: WellSet) -> pd.DataFrame:
    """Without outcomes, and with benches and operators spelt as in the study."""
    others = {
        name: column.header for name, column in columns.items() if name not in wells.columns and name not in FIELDS
    }
    names = {name: found for name, header in others.items() if (found := wells.column_named(header))}
    planned = planned.rename(columns={name: found for name, found in names.items() if found not in planned})
    outcomes = [name for name, column in (columns | wells.columns).items() if column.role == Role.OUTCOME]
    for name in planned.columns.intersection(["formation", "operator"]):
        spelling = {label_key(label): label for label in wells.table[name].dropna().unique()}
        planned[name] = planned[name].map(label_key, na_action="ignore").map(spelling).fillna(planned[name])
    return planned.drop(columns=outcomes, errors="ignore")


def _check_placed(planned: pd.DataFrame, wells: WellSet, log: Log) -> None:
    by_columns = has_ready_made(planned) or (
        has_ready_made(wells.table) and len(planned.columns.intersection(READY_MADE))
    )
    if len(unplaced := planned.well_id[planned.heel_latitude.isna()]) and not by_columns:
        doubts = "".join(f"{doubt}. " for doubt in log.flags_by_key().unique()[:2])
        raise Refusal(
            f"These planned wells have no usable lateral: {listed(list(unplaced))}. {doubts}"
            "Give each a heel and a toe, or a surface and a bottom hole."
        )


def _with_dates(planned: pd.DataFrame, wells: WellSet, log: Log) -> pd.DataFrame:
    dates, newest = planned.first_production_date, wells.table.first_production_date.max()
    start = dates.max() if dates.notna().any() else newest + pd.DateOffset(years=1) if pd.notna(newest) else pd.NaT
    if not dates.hasnans or pd.isna(start):
        return planned
    why = "with the last of the others" if dates.notna().any() else "a year after the study's newest well"
    log.note(f"With no date, {counted(dates.isna().sum(), 'planned well')} start on {start:%Y-%m-%d}, {why}.")
    return planned.assign(first_production_date=dates.fillna(start))


def _with_rock(planned: pd.DataFrame, wells: WellSet, log: Log) -> pd.DataFrame:
    """Depth and rock are the median of the nearest drilled wells, in the same bench where it has any."""
    rock = wells.table[["tvd_ft", "elevation_ft", *wells.named(Role.ROCK)]].select_dtypes(float)
    for name, known in rock.dropna(axis=1, how="all").items():
        values = planned[name].copy() if name in planned else pd.Series(np.nan, planned.index)
        if not (blank := values.isna() & planned.latitude.notna()).any():
            continue
        usable = known.notna() & wells.table.latitude.notna()
        for bench, rows in planned[blank].groupby("formation", dropna=False):
            in_bench = usable & (wells.table.formation == bench)
            if len(near := wells.table[in_bench if in_bench.any() else usable]):
                values[rows.index] = _nearby(rows, near, str(name), wells)
        planned = planned.assign(**{str(name): values})
        log.note(
            f"{wells.columns[str(name)].label} is taken from nearby wells for {counted(blank.sum(), 'planned well')}."
        )
    return planned


def _nearby(planned: pd.DataFrame, drilled: pd.DataFrame, name: str, wells: WellSet) -> np.ndarray:
    from scipy.spatial import KDTree

    known, wanted = (wells.frame.to_feet(table.longitude, table.latitude) for table in (drilled, planned))
    _, nearest = KDTree(known).query(wanted, k=list(range(1, min(_NEAREST, len(known)) + 1)))
    return np.asarray(np.median(drilled[name].to_numpy()[nearest], axis=1))


def _with_design(planned: pd.DataFrame, wells: WellSet, log: Log) -> pd.DataFrame:
    """Lateral length is as drawn, and the frac is that of the newest quarter of the study's wells."""
    drawn = pd.Series(Laterals.of(planned, wells.frame).length).round()
    planned = planned.assign(lateral_length_ft=planned.lateral_length_ft.fillna(drawn))
    dates = wells.table.first_production_date
    recent = wells.table.loc[~(dates < dates.quantile(1 - _RECENT_SHARE)), wells.named(Role.DESIGN)]
    for name, usual in recent.select_dtypes(float).median().dropna().items():
        values = planned[name] if name in planned else pd.Series(np.nan, planned.index)
        if values.hasnans:
            column = wells.columns[str(name)]
            count = counted(values.isna().sum(), "planned well")
            log.note(f"{column.title} is set to {usual:,.4g}, the median of recent wells, for {count}.")
            planned = planned.assign(**{str(name): values.fillna(usual)})
    return planned


def _marking_drilled(planned: pd.DataFrame, wells: WellSet, log: Log) -> pd.DataFrame:
    """`replaces` is the row of the drilled well that has this id and this lateral, or -1."""
    row = pd.Index(wells.table.well_id).get_indexer(planned.well_id)
    gap = Laterals.of(planned, wells.frame).middle - wells.laterals.middle[row]
    same = (row >= 0) & (np.hypot(*gap.T) < _SAME_LATERAL_FT)
    if same.any():
        log.note(f"Planned wells that stand in for the drilled well of the same id and place: {same.sum():,}.")
    if (namesakes := (row >= 0) & ~same).any():
        log.note(f"Planned wells that share a drilled well's id, and are read as new wells: {namesakes.sum():,}.")
    return planned.assign(replaces=np.where(same, row, -1))
