"""Commands that start from a saved study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from elbowroom.cli.common import Out, StudyPath, report_progress, say, spare
from elbowroom.cli.reading import reads_files
from elbowroom.errors import Refusal

if TYPE_CHECKING:
    from elbowroom.intake import Answers
    from elbowroom.study.core import Study

commands = typer.Typer()


@commands.command()
def effects(study: StudyPath, out: Out) -> None:
    """Write each fitted well's loss, as .csv, .xlsx or .gpkg."""
    from elbowroom.study.results import last_fitted
    from elbowroom.workspace.exports import write_table

    fitted = last_fitted(_open(study, out))
    write_table(fitted.effects(), out, fitted.wells.table)


@commands.command()
@reads_files
def forecast(
    study: StudyPath,
    planned: Annotated[Path, typer.Argument(help="A table of planned wells.", exists=True, dir_okay=False)],
    out: Out,
    answers: "Answers",
) -> None:
    """Write each planned well's loss and its P90, P50 and P10, as .csv, .xlsx or .gpkg."""
    from elbowroom.intake import read_planned
    from elbowroom.workspace.exports import write_table

    spare(out, planned)
    loaded = _open(study, out)
    wells = read_planned(planned, loaded.wells, answers, say)
    table = loaded.forecast(wells)
    write_table(table, out, wells)
    if doubtful := int((~table.supported).sum()):
        say(f"{doubtful:,} of {len(table):,} planned wells are outside the data: see unsupported_because.")


@commands.command()
def report(study: StudyPath, out: Out) -> None:
    """Write a self-contained HTML report for a manager."""
    from elbowroom.report import report_html
    from elbowroom.workspace.files import write_atomically

    if out.suffix.lower() in (".pdf", ".docx", ".pptx"):
        raise Refusal("The report is HTML: end its name with .html. For a PDF, open it in a browser and print it.")
    write_atomically(out, report_html(_open(study, out), report_progress).encode())


@commands.command()
def refit(
    study: StudyPath,
    out: Annotated[Path | None, typer.Option(help="By default, STUDY itself.", dir_okay=False)] = None,
) -> None:
    """Bring an out-of-date study up to date, keeping its data, settings and scenarios."""
    from elbowroom.study.wording import headline
    from elbowroom.workspace.study_file import load_study, save_study

    fitted = load_study(study).fitted(report_progress)
    save_study(fitted, out or study)
    say(headline(fitted))


@commands.command()
def studies() -> None:
    """List the studies that the dashboard has stored on this machine."""
    from elbowroom.workspace.shelf import every_stored_study

    for stored in every_stored_study():
        print(f"{stored.saved.astimezone():%Y-%m-%d %H:%M}  {stored.name!r}  {stored.path}")


def _open(study: Path, out: Path) -> "Study":
    from elbowroom.study.results import out_of_date
    from elbowroom.workspace.study_file import load_study

    spare(out, study)
    loaded = load_study(study)
    if warning := out_of_date(loaded):
        say(f"{warning} `elbowroom refit` brings it up to date.")
    return loaded
