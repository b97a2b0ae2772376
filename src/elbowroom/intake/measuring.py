"""Each column's unit, and its numbers in the package's own. A unit that matters and that nothing reveals is asked."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake.answers import Answers, subject_of
from elbowroom.intake.layout import Layout
from elbowroom.intake.log import Log, counted
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.vocabulary import FIELDS, UNITS, Field, Outcome, unit_named
from elbowroom.spacing.ready_made import READY_MADE
from elbowroom.units import METRES_PER_FT, typeset

STATED, ANSWERED = "stated in the header", "as you said"
_NULL_CODES = [-999, -999.25, -9999, -99999]
_TELLING_LENGTHS = ("tvd_ft", "lateral_length_ft", "measured_depth_ft")
_ALIKE_IN_A_FIELD = ("tvd_ft", "elevation_ft")
# Under the square root of the feet in a metre, so that only one of the two can agree.
_AGREES_WITHIN = 1.8
_UNIT_WORDS = {"ft": "Feet", "m": "Metres", "bbl": "Barrels", "m3": "Cubic metres"}


@dataclass(frozen=True)
class System:
    """Field or metric units, and the grounds for thinking so."""

    name: str
    grounds: str
    # Barrels are often quoted beside metres, so volumes do not settle a depth.
    settles_lengths: bool = True


@dataclass
class Precedents:
    """What the tables read so far say about the next one: each field's size, and the systems in use.

    `planned` tables follow a study. Their extreme values are a user's intent, and no typos to be blanked.
    """

    sizes: dict[str, float] = field(default_factory=dict)
    systems: set[System] = field(default_factory=set)
    planned: bool = False

    def shared_system(self, for_lengths: bool) -> System | None:
        names = {system.name for system in self.systems if system.settles_lengths or not for_lengths}
        return System(names.pop(), "like the other files") if len(names) == 1 else None


def size_of(values: pd.Series) -> float:
    """The size of a column's larger values, which a few typos do not move. NaN if none is positive."""
    positive = values[values > 0]
    return float(positive.quantile(0.9, interpolation="lower")) if len(positive) else np.nan


def own_system(layout: Layout, answers: Answers, drawn_ft: pd.Series, keys: pd.Series) -> System | None:
    """The system that a table's own contents reveal. `drawn_ft` is each row's lateral, measured on the map."""
    if said := answers.about(Topic.UNIT, layout.name):
        return System("metric" if _checked_unit(said, "length", layout.name) == "m" else "field", ANSWERED)
    usual = System(layout.vendor.system, f"usual in {layout.vendor.name} files") if layout.vendor else None
    if keys.iloc[:1000].astype("str").str.startswith("uwi ").mean() > 0.5:
        usual = System("metric", "usual for Canadian wells")
    if (measured := _system_on_map(layout, drawn_ft)) and not (usual and usual.name == measured):
        return System(measured, "judged from the laterals' length on the map")
    if usual:
        return usual
    lengths, others = _stated_systems(layout, answers)
    for systems, grounds in (
        (lengths, "like the file's other lengths"),
        (_systems_by_size(layout), "judged from the size of the file's lengths"),
    ):
        if len(systems) == 1:
            return System(systems.pop(), grounds)
    return System(others.pop(), "like the file's other columns", False) if len(others) == 1 else None


@dataclass(frozen=True, eq=False)
class Measurer:
    """Reads one table's numbers. `keys` name each row's well."""

    layout: Layout
    keys: pd.Series
    system: System | None
    answers: Answers
    precedents: Precedents
    log: Log

    @property
    def knows_lengths(self) -> bool:
        return self.system is not None and self.system.settles_lengths

    def values(self, header: str) -> pd.Series:
        """A field in its standard unit, blank where it is impossible."""
        match = self.layout.fields[header]
        meaning, values = FIELDS[match.field], self.numbers(header, nulls=match.field not in READY_MADE)
        if meaning.quantity and (unit := self._unit(header, meaning, match.unit, values) or next(iter(meaning.units))):
            values = values * meaning.units[unit].size
        values = self._possible(header, meaning, values)
        self.precedents.sizes.setdefault(meaning.name, size_of(values.iloc[:: len(values) // 100_000 + 1]))
        return values

    def volumes(self, header: str) -> tuple[pd.Series, Outcome]:
        """An outcome as it stands, and its description with its unit, if that can be told."""
        outcome, values = self.layout.outcomes[header], self.numbers(header)
        gas = outcome.fluid == "gas"
        typical = [0.0, 2e6 * outcome.months] if gas else [2e3, 1.2e6 * (outcome.months / 12) ** 0.5]
        meaning = Field(header, header, quantity=outcome.quantity, typical=typical)
        unit = "bbl" if outcome.fluid == "boe" and outcome.unit is None else outcome.unit
        return values, replace(outcome, unit=self._unit(header, meaning, unit, values, guess=False))

    def numbers(self, header: str, nulls: bool = True) -> pd.Series:
        values, text = self.layout.table.numbers(header), self.layout.table.cells[header]
        if len(bad := text[values.isna()].dropna()):
            doubt = f"Text under '{header}' that is no number, such as '{bad.iloc[0][:30]}', is read as blank"
            self.log.flag(self.keys[bad.index], doubt, self.layout.name)
        return values.mask(values.isin(_NULL_CODES)) if nulls else values

    def _unit(
        self, header: str, meaning: Field, stated: str | None, values: pd.Series, guess: bool = True
    ) -> str | None:
        name = self.layout.name
        if said := self.answers.about(Topic.UNIT, name, header):
            unit, grounds = _checked_unit(said, meaning.quantity, header), ANSWERED
        # Columns headed as percentages often hold fractions.
        elif stated and not (stated == "%" and size_of(values) <= (meaning.valid or [0, 0])[1]):
            unit, grounds = stated, STATED
        elif found := self._inferred(header, meaning, size_of(values), guess):
            unit, grounds = found
            if meaning.quantity not in ("angle", "duration") and unit != "fraction":
                self.log.note(f"{name}: '{header}' is read in {typeset(unit)} ({grounds}).")
        else:
            self.log.note(f"{name}: the unit of '{header}' is not known, so it has no price.")
            return None
        self.log.units[name, header] = unit, grounds
        return unit

    def _inferred(self, header: str, meaning: Field, size: float, guess: bool) -> tuple[str, str] | None:
        vendor = self.layout.vendor
        if vendor and meaning.name in vendor.units:
            return vendor.units[meaning.name], f"usual in {vendor.name} files"
        fitting = _fitting(meaning, size, meaning.typical)
        usual = [name for name, unit in meaning.units.items() if unit.system]
        needs_lengths = meaning.exact and meaning.quantity == "length"
        own = self.system if self.knows_lengths or not needs_lengths else None
        if own is None and meaning.name in _ALIKE_IN_A_FIELD and (known := self.precedents.sizes.get(meaning.name)):
            alike = _fitting(meaning, size, [known / _AGREES_WITHIN, known * _AGREES_WITHIN])
            if len(alike) == 1:
                return alike[0], "judged from the other wells' values"
        system = own or self.precedents.shared_system(needs_lengths)
        for unit in fitting or (usual if guess else []):
            if meaning.units[unit].system == "any":
                return unit, "judged from its size"
            if system and meaning.units[unit].system == system.name:
                return unit, system.grounds
        if len(fitting) == 1:
            return fitting[0], "judged from its size"
        if meaning.exact and not np.isnan(size):
            raise self._question(header, size, fitting or usual)
        return ((fitting or usual)[0], "a guess") if guess else None

    def _question(self, header: str, size: float, units: list[str]) -> Question:
        return Question(
            f"{self.layout.name}: '{header}' names no unit, and values such as {size:,.0f} could be in "
            f"{typeset(' or '.join(units))}. Say which, or put the unit in the header.",
            Topic.UNIT,
            subject_of(self.layout.name, header),
            {unit: _UNIT_WORDS.get(unit, typeset(unit)) for unit in units},
        )

    def _possible(self, header: str, meaning: Field, values: pd.Series) -> pd.Series:
        if meaning.valid is None:
            return values
        low, high = meaning.valid
        if meaning.name == "tvd_ft" and values.median() < 0:
            self.log.note(f"{self.layout.name}: depths under '{header}' are negative, and are read as downwards.")
            values = -values
        if (low > 0 or meaning.name == "elevation_ft") and (zero := values == 0).any():
            self.log.note(f"{self.layout.name}: Zero under '{header}' is read as blank ({counted(zero.sum(), 'row')}).")
            values = values.mask(zero)
        if self.precedents.planned and meaning.name not in READY_MADE and meaning.quantity != "angle":
            values = held_within(values, meaning, self.log)
        impossible = (values < low) | (values > high)
        self.log.flag(self.keys[impossible], f"An impossible '{header}' is read as blank", self.layout.name)
        return values.mask(impossible)


def held_within(values: pd.Series, meaning: Field, log: Log) -> pd.Series:
    """Positive values at the nearest possible one. A blank would be filled with a usual value, and seem supported."""
    low, high = meaning.valid or (0, np.inf)
    if (beyond := (values > 0) & ~values.between(low, high)).any():
        log.note(
            f"{meaning.label} is impossible, and is held at its limit, for {counted(beyond.sum(), 'planned well')}."
        )
    return values.mask(beyond, values.clip(low, high))


def _checked_unit(said: str, quantity: str | None, subject: str) -> str:
    if (unit := unit_named(said, quantity)) is None:
        choices = ", ".join(UNITS[quantity or "length"])
        raise Refusal(f"'{said}' is not a unit for '{subject}'. The choices are: {choices}.")
    return unit


def _fitting(meaning: Field, size: float, limits: list[float] | None) -> list[str]:
    """The units that a bare header may be in, and in which values of this size are within the limits."""
    low, high = limits or (-np.inf, np.inf)
    return [
        name
        for name, unit in meaning.units.items()
        if unit.system and not (size * unit.size < low or size * unit.size > high)
    ]


def _stated_systems(layout: Layout, answers: Answers) -> tuple[set[str], set[str]]:
    """The systems of the lengths whose unit is known, and of the other columns."""
    stated = [(h, FIELDS[m.field].quantity, m.unit) for h, m in layout.fields.items()]
    stated += [(h, o.quantity, o.unit) for h, o in layout.outcomes.items()]
    lengths: set[str] = set()
    others: set[str] = set()
    for header, quantity, unit in stated:
        unit = unit_named(answers.about(Topic.UNIT, layout.name, header), quantity) or unit
        if quantity and unit and (system := UNITS[quantity][unit].system) in ("field", "metric"):
            (lengths if quantity == "length" else others).add(str(system))
    return lengths, others


def _system_on_map(layout: Layout, drawn_ft: pd.Series) -> str | None:
    header = layout.header_for("lateral_length_ft")
    if header is None or layout.fields[header].unit is not None:
        return None
    ratio = size_of(layout.table.numbers(header)) / size_of(drawn_ft)
    return next(
        (name for name, per_ft in (("field", 1), ("metric", METRES_PER_FT)) if 0.65 < ratio / per_ft < 1.3), None
    )


def _systems_by_size(layout: Layout) -> set[str]:
    systems = set()
    for name in _TELLING_LENGTHS:
        if (header := layout.header_for(name)) and layout.fields[header].unit is None:
            units = _fitting(FIELDS[name], size_of(layout.table.numbers(header)), FIELDS[name].typical)
            if len(units) == 1:
                systems.add(str(FIELDS[name].units[units[0]].system))
    return systems
