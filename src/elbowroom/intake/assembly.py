"""From tables whose columns are known to a checked well set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.derived import with_intensities, with_lengths, with_one_spelling
from elbowroom.intake.drawing import with_laterals
from elbowroom.intake.joining import join
from elbowroom.intake.layout import Kind, Layout
from elbowroom.intake.likely import check_depth
from elbowroom.intake.linking import link
from elbowroom.intake.locating import ground_ft, has_old_datum, locate
from elbowroom.intake.log import Log, counted
from elbowroom.intake.measuring import Measurer, Precedents, own_system
from elbowroom.intake.monthly import monthly_rows, on_calendar
from elbowroom.intake.production import clean_monthly, with_production
from elbowroom.intake.records import Records, read_records
from elbowroom.intake.surveys import LANDED_DEG, survey_laterals
from elbowroom.intake.tables import listed
from elbowroom.spacing.completeness import with_completeness
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.spacing.undated import noting_undated
from elbowroom.wells import Column, Role, WellSet

MAX_WELLS = 500_000
FLAGS = Column("Doubts in reading", Role.LABEL)


@dataclass(frozen=True, eq=False)
class Gathered:
    """The wells by key, in the files' order, before anything is worked out from production or from neighbours."""

    wells: pd.DataFrame
    columns: dict[str, Column]
    monthly: pd.DataFrame | None


def assemble(layouts: Sequence[Layout], answers: Answers, log: Log) -> WellSet:
    layouts = usable(layouts, log)
    found = gather(layouts, link(layouts, log), answers, Precedents(), log)
    _check_spacing_is_given(found.wells, layouts)
    table, columns = found.wells, found.columns
    if len(flags := log.flags_by_key()):
        table, columns = table.assign(flags=flags), columns | {"flags": FLAGS}
    monthly = None if found.monthly is None else clean_monthly(_with_ids(found.monthly, table.well_id))
    wells = WellSet.of(table, {name: column for name, column in columns.items() if name in table}, monthly)
    wells = with_production(replace(wells, left_out=log.left_out_table(), notes=tuple(log.notes)))
    return noting_undated(_with_drawn_lengths(with_completeness(_with_completion_dates(wells))))


def usable(layouts: Sequence[Layout], log: Log) -> list[Layout]:
    """The tables that say something of wells, in the order in which they are believed."""
    used = [layout for layout in layouts if layout.kind != Kind.SKIP and len(layout.table.cells)]
    if any(layout.has_ids or layout.has("toe_latitude") or layout.kind == Kind.LATERALS for layout in used):
        # Beside real wells, spacing columns with no ids are some summary.
        used = [layout for layout in used if layout.has_ids or layout.has("toe_latitude") or layout.kind != Kind.WELLS]
    if not used:
        filled = [layout for layout in layouts if len(layout.table.cells)]
        if not filled:
            raise Refusal(f"{listed([layout.name for layout in layouts]) or 'The upload'} has no rows of data.")
        raise Refusal(
            f"No column of well ids, such as well_id, API or UWI, was found in {filled[0].name}. Its columns are: "
            f"{listed(filled[0].table.headers, 12)}. Say which holds the ids."
        )
    for layout in layouts:
        if layout not in used:
            why = "no rows" if layout.table.cells.empty else "been skipped" if layout.has_ids else "no well ids"
            log.note(f"{layout.name} is not used: it has {why}.")
        elif layout.renamings:
            log.note(f"{layout.name} ({layout.kind}) is read with {layout.renamings}.")
        if repeated := [header for header in layout.table.headers if f"{header} #2" in layout.table.cells]:
            log.note(f"{layout.name} has more than one column called {listed(repeated)}. The first is believed.")
    return sorted(used, key=lambda layout: list(Kind).index(layout.kind))


def gather(
    layouts: Sequence[Layout],
    linked: Sequence[pd.DataFrame],
    answers: Answers,
    precedents: Precedents,
    log: Log,
    centre: Floats | None = None,
) -> Gathered:
    if (count := max(ids.key.nunique() for ids in linked)) > MAX_WELLS:
        raise Refusal(f"There are {count:,} wells, past the limit of {MAX_WELLS:,}. Export one basin at a time.")
    doubt_datum, prepared = has_old_datum(layouts), []
    for layout, ids in zip(layouts, linked, strict=True):
        own, own_ids = _well_rows(layout, ids)
        points = locate(own, own_ids.key, answers, doubt_datum, log)
        drawn_ft = ground_ft(points, "heel", "toe").fillna(ground_ft(points, "surface", "toe"))
        check_depth(own, drawn_ft)
        system = own_system(layout, answers, drawn_ft, ids.key)
        precedents.systems |= {system} if system else set()
        prepared.append((Measurer(layout, ids.key, system, answers, precedents, log), ids, points))
    # Tables that reveal their own units go first, since the others are judged by them.
    read = {m: _read(m, ids, points) for m, ids, points in sorted(prepared, key=lambda p: not p[0].knows_lengths)}
    wells, columns = join([read[measurer][0] for measurer, _, _ in prepared], log)
    if wells.empty:
        raise Refusal(f"No row of {layouts[0].name} has a well id.")
    wells = with_laterals(with_lengths(wells.drop(columns="bore")), log, centre)
    wells, columns = with_intensities(with_one_spelling(wells), columns, log, precedents.planned)
    months = [on_calendar(rows, wells, log) for m, _, _ in prepared if (rows := read[m][1]) is not None]
    return Gathered(wells, columns, pd.concat(months, ignore_index=True) if months else None)


def _well_rows(layout: Layout, ids: pd.DataFrame) -> tuple[Layout, pd.DataFrame]:
    """Of a monthly table, one row for each well: the others only repeat what it says of the well itself."""
    if layout.kind != Kind.MONTHLY:
        return layout, ids
    first = ~ids.key.duplicated()
    return replace(layout, table=replace(layout.table, cells=layout.table.cells[first])), ids[first].astype("str")


def _read(measurer: Measurer, ids: pd.DataFrame, points: pd.DataFrame) -> tuple[Records, pd.DataFrame | None]:
    layout = measurer.layout
    if layout.kind == Kind.SURVEY:
        bores = survey_laterals(measurer, ids, points)
        tops = replace(layout, table=replace(layout.table, cells=layout.table.cells.loc[bores.index]))
        return read_records(replace(measurer, layout=tops, keys=bores.key), bores, bores[[]]), None
    own, own_ids = _well_rows(layout, ids)
    records = read_records(replace(measurer, layout=own, keys=own_ids.key), own_ids, points)
    return records, monthly_rows(measurer, ids) if layout.kind == Kind.MONTHLY else None


def _with_ids(monthly: pd.DataFrame, ids: pd.Series) -> pd.DataFrame:
    codes, keys = pd.factorize(monthly.key)
    return monthly.assign(well_id=pd.Categorical(ids.reindex(keys.astype("str"))).take(codes))


def _check_spacing_is_given(wells: pd.DataFrame, layouts: Sequence[Layout]) -> None:
    if wells.heel_latitude.notna().any() or wells.filter(READY_MADE).notna().any(axis=None):
        return
    if any(layout.kind == Kind.SURVEY for layout in layouts) and wells.latitude.isna().all():
        raise Refusal("Surveys cannot be placed without surface locations. Add a table of the wells' coordinates.")
    if any(layout.kind == Kind.SURVEY for layout in layouts):
        raise Refusal(f"No survey reaches {LANDED_DEG:g} degrees, so none of these wells has a lateral.")
    cause = (
        "Surface locations alone cannot give spacing, since wells from one pad fan out underground."
        if wells.latitude.notna().any()
        else f"No coordinates were found in the columns of {layouts[0].name}: {listed(layouts[0].table.headers, 12)}."
    )
    raise Refusal(
        f"{cause} Add bottom-hole or heel and toe coordinates, directional surveys, lateral lines or ready-made "
        "spacing columns, or say which columns hold them."
    )


def _with_completion_dates(wells: WellSet) -> WellSet:
    """A well with no other date is taken to start when it was completed."""
    dates = wells.table.first_production_date
    filled = dates.fillna(wells.table.get("completion_date", dates))
    if not (count := filled.count() - dates.count()):
        return wells
    note = f"The completion date stands in for first production in {counted(count, 'well')}."
    return replace(wells, table=wells.table.assign(first_production_date=filled), notes=(*wells.notes, note))


def _with_drawn_lengths(wells: WellSet) -> WellSet:
    stated = wells.table.lateral_length_ft
    if not stated.hasnans:
        return wells
    drawn = ground_ft(wells.table, "heel", "toe").round()
    return replace(wells, table=wells.table.assign(lateral_length_ft=stated.fillna(drawn)))
