"""Working out a table's layout from its headers, its values and the user's answers."""

from dataclasses import replace

import shapely

from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers
from elbowroom.intake.layout import Kind, Layout
from elbowroom.intake.likely import with_likely_depth, with_likely_ids, with_numbered_ends
from elbowroom.intake.numbers import sample_of
from elbowroom.intake.questions import Topic
from elbowroom.intake.tables import Table, header_key, listed
from elbowroom.intake.vocabulary import (
    FIELDS,
    PER_FOOT,
    Match,
    Scope,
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
_DESIGN_FIELDS = ("proppant_lb", "proppant_lb_per_ft", "fluid_bbl", "fluid_bbl_per_ft", "stages")
_STATION_SCOPES: dict[Kind, Scope] = {Kind.SURVEY: "survey", Kind.MONTHLY: "monthly"}


def lay_out(table: Table, answers: Answers) -> Layout:
    if mark := answers.about(Topic.DECIMAL, table.name):
        table = replace(table, decimal="," if mark == "comma" else ".")
    said = answers.about(Topic.KIND, table.name)
    if said is not None and said not in list(Kind):
        raise Refusal(f"'{said}' is not a kind of file. The choices are: {listed(list(Kind), 99)}.")
    for kind, scope in _STATION_SCOPES.items():
        if said in (None, kind):
            layout = _in_scope(table, kind, scope, answers)
            if said or _fits_kind(layout):
                return layout
    layout = with_likely_ids(with_numbered_ends(_in_scope(table, Kind.WELLS, "wells", answers)))
    layout = replace(layout, kind=Kind(said) if said else _kind_of(layout))
    return with_likely_depth(layout) if layout.kind in (Kind.WELLS, Kind.LATERALS) else layout


def _in_scope(table: Table, kind: Kind, scope: Scope, answers: Answers) -> Layout:
    layout = Layout(table, kind, vendor_of(table.headers), {}, {}, {})
    for header in table.headers:
        said = answers.about(Topic.COLUMN, table.name, header)
        if said is not None and said not in MEANINGS:
            raise Refusal(f"'{header}' cannot be read as '{said}'. The choices are: {listed(MEANINGS, 99)}.")
        # A blank spacing column still says something: that no well has such a neighbour.
        blank = not table.cells[header].notna().any()
        if said == IGNORE or (blank and (recognise(header, scope) or Match("")).field not in READY_MADE):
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
        wordy = numeric and table.cells[header].notna().any() and not table.is_numeric(header)
        return None if wordy else match and _by_size(table, header, match)
    if said not in FIELDS:
        return None
    if match is not None and match.field == said:
        return replace(match, rank=-1)
    return Match(said, -1, unit_ending(header, FIELDS[said].quantity))


def _by_size(table: Table, header: str, match: Match) -> Match:
    """A bare "proppant" or "fluid" whose values are far too small for a whole well is for each foot of it."""
    if match.field not in PER_FOOT or header_key(header) not in ("proppant", "fluid"):
        return match
    per_foot = FIELDS[PER_FOOT[match.field]]
    metric = any(other.unit == "m" for name in table.headers if (other := recognise(name, "wells")))
    small = table.numbers(header).median() < (per_foot.typical or [0])[-1]
    return replace(match, field=per_foot.name) if small and not metric else match


def _describe(layout: Layout, header: str, said: str | None) -> None:
    """Place a column that is none of the fields."""
    outcome, numeric = outcome_in(header), layout.table.is_numeric(header)
    if outcome and numeric and said is None:
        layout.outcomes[header] = outcome
    else:
        layout.roles[header] = (family_role(header) or Role.UNDECIDED) if numeric else Role.LABEL


def _fits_kind(layout: Layout) -> bool:
    """Whether it has a survey's or a production history's columns, or some of them and many rows for each well."""
    if not layout.has_ids:
        return False
    if layout.kind == Kind.SURVEY:
        measured = layout.has("inclination_deg", "azimuth_deg", "north_ft")
        return layout.has("measured_depth_ft") and measured and _rows_per_well(layout) > 2
    if layout.has("month") and layout.has("oil_bbl", "gas_mcf"):
        return not layout.has("toe_latitude", *READY_MADE) or _rows_per_well(layout) > 2
    if layout.has("month_number") and layout.has("oil_bbl", "gas_mcf"):
        return _rows_per_well(layout) > 2
    return layout.has("month", "oil_bbl", "gas_mcf") and not layout.has(*_DESIGN_FIELDS) and _rows_per_well(layout) > 6


def _rows_per_well(layout: Layout) -> float:
    ids = layout.table.cells[layout.id_header]
    return float(ids.count() / ids.nunique())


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
