"""Uploaded files on their way to becoming a study. Nothing here touches the study that is open."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from elbowroom.errors import Refusal
from elbowroom.intake import Answers, Topic
from elbowroom.intake.assembly import assemble
from elbowroom.intake.classifying import IGNORE, OTHER, lay_out
from elbowroom.intake.layout import Kind, Layout
from elbowroom.intake.log import Log
from elbowroom.intake.reading import well_tables
from elbowroom.intake.roles import with_roles
from elbowroom.intake.sources import Source
from elbowroom.intake.tables import Table
from elbowroom.intake.vocabulary import FIELDS
from elbowroom.study.naming import study_name
from elbowroom.wells import WellSet

MEANING_LABELS = {OTHER: "Its own column", IGNORE: "Not used"} | {name: f.label for name, f in FIELDS.items()}


@dataclass(frozen=True, eq=False)
class Attempt:
    """How far one reading got: to `wells`, or to a `refusal` and the layouts that the user can put right."""

    layouts: list[Layout]
    log: Log
    wells: WellSet | None = None
    refusal: Refusal | None = None

    @classmethod
    def at(cls, tables: Iterable[Table], answers: Answers) -> Self:
        layouts, log = [], Log()
        try:
            layouts = [lay_out(table, answers) for table in tables]
            return cls(layouts, log, assemble(layouts, answers, log))
        except Refusal as refusal:
            return cls(layouts, log, refusal=refusal)


@dataclass(frozen=True, eq=False)
class Draft:
    """Each step is redone only when its own inputs change: a role reads nothing again, an answer parses nothing."""

    sources: tuple[Source, ...] = ()
    tables: tuple[Table, ...] = ()
    answers: Answers = field(default_factory=Answers)
    attempt: Attempt = field(default_factory=lambda: Attempt([], Log()))

    def with_sources(self, sources: Iterable[Source]) -> Self:
        """A file takes the place of an earlier one of its name."""
        draft = replace(self, sources=tuple({source.name: source for source in sources}.values()))
        try:
            tables = tuple(well_tables(draft.sources))
        except Refusal as refusal:
            return replace(draft, tables=(), attempt=Attempt([], Log(), refusal=refusal))
        # What was said of a file must not be applied to its corrected namesake.
        same = {source.digest for source in self.sources} <= {source.digest for source in draft.sources}
        return replace(draft, tables=tables).answered(self.answers if same else Answers())

    def answered(self, answers: Answers) -> Self:
        return replace(self, answers=answers, attempt=Attempt.at(self.tables, answers))

    def with_role(self, name: str, role: str) -> Self:
        return replace(self, answers=self.answers.plus(Topic.ROLE, name, role))

    @cached_property
    def wells(self) -> WellSet | None:
        if (wells := self.attempt.wells) is None:
            return None
        given = self.answers.given.items()
        kept = {key: said for key, said in given if key[0] != Topic.ROLE or key[1] in wells.columns}
        return with_roles(wells, Answers(kept))

    @cached_property
    def name(self) -> str:
        used = (source.name for source in self.sources if not self.is_unused(source))
        return "Study" if self.attempt.wells is None else study_name(used, self.attempt.wells)

    def layouts_of(self, source: Source) -> list[Layout]:
        """The tables that bear this file's name. Those inside a zip file have their own."""
        return [one for one in self.attempt.layouts if one.name.split(", ")[0] == source.name.removesuffix(".gz")]

    def is_unused(self, source: Source) -> bool:
        return {layout.kind for layout in self.layouts_of(source)} == {Kind.SKIP}

    @property
    def length_unit(self) -> str | None:
        """Feet or metres, if the files keep to one."""
        units = {unit for unit, _ in self.attempt.log.units.values()} & {"ft", "m"}
        return units.pop() if len(units) == 1 else None

    def headers(self, layout: Layout) -> pd.DataFrame:
        """A row for each of a table's columns: an example, what it is read as, its unit and the grounds for that."""
        cells, rows = layout.table.cells, []
        for header in layout.table.headers:
            first = cells[header].first_valid_index()
            unit, grounds = self.attempt.log.units.get((layout.name, header), (None, ""))
            example = "" if first is None else cells.at[first, header][:60]
            rows.append((header, example, MEANING_LABELS[_meaning(layout, header)], unit, grounds))
        return pd.DataFrame(rows, columns=["Header", "Example", "Read as", "Unit", "Why that unit"])


def _meaning(layout: Layout, header: str) -> str:
    if header in layout.fields:
        return layout.fields[header].field
    return OTHER if header in layout.roles or header in layout.outcomes else IGNORE
