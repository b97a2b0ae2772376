"""The ways in: drilled wells from any files, and planned wells beside a study."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from elbowroom.intake.answers import NO_ANSWERS, Answers, check_subjects
from elbowroom.intake.assembly import assemble
from elbowroom.intake.classifying import lay_out
from elbowroom.intake.formats import read_tables
from elbowroom.intake.log import Log
from elbowroom.intake.month_columns import with_months_as_rows
from elbowroom.intake.planned import as_in_study, assemble_planned
from elbowroom.intake.roles import with_roles
from elbowroom.intake.sources import Source, Upload
from elbowroom.intake.spellings import with_worded_ids
from elbowroom.intake.tables import Table
from elbowroom.intake.vocabulary import is_known
from elbowroom.wells import WellSet

File = Path | str | Upload | Source


def well_tables(files: Iterable[File]) -> list[Table]:
    """Every table in these files, as text. A file given twice is read once."""
    sources = {(source.name, source.content): source for source in map(Source.of, files)}
    tables = map(with_worded_ids, read_tables(sources.values(), is_known))
    return [part for table in tables for part in with_months_as_rows(table)]


def read_wells(files: Iterable[File], answers: Answers = NO_ANSWERS) -> WellSet:
    """The wells that these files describe. Raises a `Question` where they are ambiguous, which `answers` settle."""
    tables = well_tables(files)
    check_subjects(answers, tables)
    return with_roles(assemble([lay_out(table, answers) for table in tables], answers, Log()), answers)


def read_planned(
    file: File, wells: WellSet, answers: Answers = NO_ANSWERS, say: Callable[[str], object] = lambda note: None
) -> pd.DataFrame:
    """A standard table of planned wells, in the file's order. `say` is told each guess, and each blank filled."""
    tables = well_tables([file])
    check_subjects(answers, tables)
    answers, log = as_in_study(wells, answers), Log()
    planned = assemble_planned([lay_out(table, answers) for table in tables], wells, answers, log)
    for note in log.notes:
        say(note)
    return planned
