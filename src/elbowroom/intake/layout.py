"""What kind of table a file holds, and what each of its columns means."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import shapely

from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.numbers import sample_of
from elbowroom.intake.questions import Topic
from elbowroom.intake.tables import Table, listed
from elbowroom.intake.vocabulary import (
    FIELDS,
    Match,
    Outcome,
    Scope,
    Vendor,
    family_role,
    outcome_in,
    recognise,
    unit_ending,
    vendor_of,
)
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.wells import Role

OTHER, IGNORE = "other", "ignore"
# All that a user may say a column is. "other" is none of the fields, and is kept under its own name.
MEANINGS = [*FIELDS, OTHER, IGNORE]
_ID_FIELDS = ("well_id", "well_name", "api_sequence")
_DESIGN_FIELDS = ("proppant_lb", "proppant_lb_per_ft", "fluid_bbl", "fluid_bbl_per_ft", "stages")


class Kind(StrEnum):
    """In the order in which files are believed where they disagree."""

    WELLS = "wells"
    LATERALS = "laterals"
    COMPLETIONS = "completions"
    GEOLOGY = "geology"
    OTHER = "other"
    SURVEY = "survey"
    MONTHLY = "monthly"
    SKIP = "skip"


@dataclass(frozen=True, eq=False)
class Layout:
    """Every header is in one of `fields`, `outcomes` and `roles`, unless it is not used."""

    table: Table
    kind: Kind
    vendor: Vendor | None
    fields: dict[str, Match]
    outcomes: dict[str, Outcome]
    roles: dict[str, Role]

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def _by_field(self) -> dict[str, list[str]]:
        headers: dict[str, list[str]] = {}
        for header in sorted(self.fields, key=lambda header: self.fields[header].rank):
            headers.setdefault(self.fields[header].field, []).append(header)
        return headers

    def headers_for(self, field: str) -> list[str]:
        """The headers that hold a field, the best first."""
        return self._by_field.get(field, [])

    def header_for(self, field: str) -> str | None:
        return next(iter(self.headers_for(field)), None)

    def has(self, *fields: str) -> bool:
        """Whether it has any of these fields."""
        return any(field in self._by_field for field in fields)

    @property
    def has_ids(self) -> bool:
        return self.has(*_ID_FIELDS)


def lay_out(table: Table, answers: Answers) -> Layout:
    if mark := answers.about(Topic.DECIMAL, table.name):
        table = replace(table, decimal="," if mark == "comma" else ".")
    said = answers.about(Topic.KIND, table.name)
    if said is not None and said not in list(Kind):
        raise Refusal(f"'{said}' is not a kind of file. The choices are: {listed(list(Kind), 99)}.")
    for kind, scope in _STATION_SCOPES.items():
        if said in (None, kind):
            layout = _in_scope(table, kind, scope, answers)
            if said or _is_complete(layout):
                return layout
    layout = _in_scope(table, Kind.WELLS, "wells", answers)
    return replace(layout, kind=Kind(said) if said else _kind_of(layout))


_STATION_SCOPES: dict[Kind, Scope] = {Kind.SURVEY: "survey", Kind.MONTHLY: "monthly"}


def _in_scope(table: Table, kind: Kind, scope: Scope, answers: Answers) -> Layout:
    layout = Layout(table, kind, vendor_of(table.headers), {}, {}, {})
    for header in table.headers:
        said = answers.about(Topic.COLUMN, table.name, header)
        if said is not None and said not in MEANINGS:
            raise Refusal(f"'{header}' cannot be read as '{said}'. The choices are: {listed(MEANINGS, 99)}.")
        if said == IGNORE or not table.cells[header].notna().any():
            continue
        if match := _field(table, header, scope, said):
            layout.fields[header] = match
        elif scope == "wells":
            _describe(layout, header, said)
    return layout


def _field(table: Table, header: str, scope: Scope, said: str | None) -> Match | None:
    # Rows of months or stations may repeat their well's own columns.
    match = recognise(header, scope) or recognise(header, "wells")
    if said is None:
        numeric = match is not None and FIELDS[match.field].type == "number" and scope == "wells"
        return None if numeric and not table.is_numeric(header) else match
    if said not in FIELDS:
        return None
    if match is not None and match.field == said:
        return replace(match, rank=-1)
    return Match(said, -1, unit_ending(header, FIELDS[said].quantity))


def _describe(layout: Layout, header: str, said: str | None) -> None:
    """Place a column that is none of the fields."""
    outcome, numeric = outcome_in(header), layout.table.is_numeric(header)
    if outcome and numeric and said is None:
        layout.outcomes[header] = outcome
    else:
        layout.roles[header] = (family_role(header) or Role.UNDECIDED) if numeric else Role.LABEL


def _is_complete(layout: Layout) -> bool:
    """Whether it has all that a table of its kind needs, and several rows for each well."""
    if layout.kind == Kind.SURVEY:
        angles = layout.has("measured_depth_ft") and layout.has("inclination_deg") and layout.has("azimuth_deg")
        needs = angles or (layout.has("measured_depth_ft") and layout.has("north_ft") and layout.has("east_ft"))
    else:
        needs = layout.has("month") and layout.has("oil_bbl", "gas_mcf")
    if not (needs and layout.has_ids):
        return False
    ids = layout.table.cells[next(filter(None, map(layout.header_for, _ID_FIELDS)))]
    located = layout.has("toe_latitude", "heel_latitude")
    return (layout.kind == Kind.MONTHLY and not located) or bool(ids.count() > 2 * ids.nunique())


def _kind_of(layout: Layout) -> Kind:
    shapes = layout.table.shapes
    if shapes is not None and (shapely.get_dimensions(sample_of(shapes).to_numpy()) == 1).any():
        return Kind.LATERALS
    if not layout.has_ids:
        return Kind.WELLS if layout.has("toe_latitude", *READY_MADE) else Kind.SKIP
    located = shapes is not None or layout.has("surface_latitude", "toe_latitude", "heel_latitude", "middle_latitude")
    rock = any(FIELDS[match.field].role == Role.ROCK for match in layout.fields.values())
    dated = layout.has("first_production_date")
    if layout.has("toe_latitude", *READY_MADE) or (located and (dated or not rock)) or (dated and layout.outcomes):
        return Kind.WELLS
    if layout.has(*_DESIGN_FIELDS):
        return Kind.COMPLETIONS
    return Kind.GEOLOGY if rock or Role.ROCK in layout.roles.values() else Kind.OTHER
