"""One table's rows under the package's names, in its units."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.dates import parse_dates
from elbowroom.intake.layout import Kind
from elbowroom.intake.measuring import Measurer
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.tables import header_key
from elbowroom.intake.vocabulary import FIELDS, Field, Outcome, words
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.wells import STANDARD, Column, Role

_YES = ["1", "y", "yes", "t", "true", "allocated", "si", "x"]
_NO_BENCH = "(?i)not completed|unknown|confidential|undefined"
_RESERVED = {*STANDARD, *FIELDS, "key", "bore", "flags", "other_parent", "replaces", "vertical"}
# A well's name is kept to filter and to join by; its other ids, and their pieces, only repeat `well_id`.
_UNKEPT = ("api_state", "api_county", "api_sequence", "sidetrack", "crs")


@dataclass(frozen=True, eq=False)
class Records:
    """`rows` are indexed by their row in the file, and lead with `well_id`, `key` and `bore`."""

    name: str
    kind: Kind
    rows: pd.DataFrame
    columns: dict[str, Column]


def read_records(measurer: Measurer, ids: pd.DataFrame, points: pd.DataFrame) -> Records:
    layout = measurer.layout
    values: dict[str, pd.Series] = {}
    columns: dict[str, Column] = {}

    def add(name: str, column: Column, found: pd.Series) -> None:
        values[name], columns[name] = found, column

    for meaning in FIELDS.values():
        if "wells" not in meaning.within or meaning.name in _UNKEPT:
            continue
        headers = layout.headers_for(meaning.name)
        if headers and meaning.name in points:
            add(meaning.name, _column(meaning, headers[0]), points[meaning.name])
        elif headers and meaning.type != "coordinate":
            add(meaning.name, _column(meaning, headers[0]), _field(measurer, meaning, headers))
            for spare in headers[1:]:
                found = layout.table.numbers(spare) if meaning.type == "number" else layout.table.cells[spare]
                role = Role.SPACING if meaning.name in READY_MADE else Role.LABEL
                add(_free_name(spare, values), Column(_label(spare), role, header=spare), found)
    for header in layout.outcomes:
        volumes, outcome = measurer.volumes(header)
        name, column = _outcome_column(outcome, header)
        add(_free_name(header, values) if name in values else name, column, volumes)
    for header, role in layout.roles.items():
        numeric = role != Role.LABEL and layout.table.is_numeric(header)
        found = measurer.numbers(header) if numeric else layout.table.cells[header]
        add(_free_name(header, values), Column(_label(header), role, header=header), found)
    rows = pd.DataFrame({**values, **dict(points.items()), **dict(ids.items())}, layout.table.cells.index)
    return Records(layout.name, layout.kind, rows, columns)


def dates_under(measurer: Measurer, header: str, text: pd.Series | None = None) -> pd.Series:
    """A column's dates, or those of `text` put together for it."""
    layout, table = measurer.layout, measurer.layout.table
    if text is not None:
        table = replace(table, cells=text.to_frame(header))
    try:
        dates = parse_dates(table, header, measurer.answers.about(Topic.DATES, layout.name))
    except Question:
        if layout.vendor is None or (order := layout.vendor.dates) is None:
            raise
        dates = parse_dates(table, header, order)
        measurer.log.note(f"{layout.name}: dates are read {order} (usual in {layout.vendor.name} files).")
    if len(unread := table.cells[header][dates.isna()].dropna()):
        example = f"'{unread.iloc[0][:30]}'"
        if len(unread) > dates.count() and layout.fields[header].field != "completion_date":
            raise Refusal(
                f"{layout.name}, row {unread.index[0]}: {example} under '{header}' is not a date, like most of that "
                "column. Write the dates as year-month-day."
            )
        doubt = f"A '{header}' that is no date, such as {example}, is read as blank"
        measurer.log.flag(measurer.keys[unread.index], doubt, layout.name)
    return dates


def described(name: str) -> Column:
    """How one of the fields is shown and used."""
    return _column(FIELDS[name], "")


def _field(measurer: Measurer, meaning: Field, headers: list[str]) -> pd.Series:
    """Numbers and dates that the best header lacks come from the next best."""
    text = measurer.layout.table.cells[headers[0]]
    if meaning.type == "flag":
        return text.str.lower().isin(_YES).astype(float).where(text.notna())
    if meaning.type in ("id", "text"):
        return text.mask(text.str.fullmatch(_NO_BENCH)) if meaning.name == "formation" else text
    read = measurer.values if meaning.type == "number" else lambda header: dates_under(measurer, header)
    values = read(headers[0])
    for header in headers[1:]:
        # A second spacing column is another measure, and a bare "date" may be of anything.
        if values.hasnans and meaning.name not in READY_MADE and header_key(header) not in ("date", "length"):
            values = values.fillna(read(header))
    return values


def _column(meaning: Field, header: str) -> Column:
    if meaning.name in STANDARD:
        return replace(STANDARD[meaning.name][1], header=header)
    column = Column(meaning.label, Role(meaning.role or Role.LABEL), next(iter(meaning.units), ""))
    return replace(READY_MADE.get(meaning.name, column), header=header)


def _outcome_column(outcome: Outcome, header: str) -> tuple[str, Column]:
    unit, fluid = outcome.unit or "", outcome.fluid
    if fluid == "boe" and unit == "bbl":
        name, unit = f"boe_{outcome.months:g}mo", "boe"
    else:
        name = words(f"{fluid} {outcome.months:g}mo {unit.lower()}")
    label = f"{outcome.months:g}-month {'BOE' if fluid == 'boe' else fluid}"
    return name, Column(label, Role.OUTCOME, unit, fluid, outcome.months, header)


def _label(header: str) -> str:
    label = header.replace("_", " ").strip() or header
    return label[0].upper() + label[1:]


def _free_name(header: str, taken: Collection[str]) -> str:
    name = words(header) or "column"
    while name in taken or name in _RESERVED:
        name += "_other"
    return name
