"""Commands that start from a saved study."""

from pathlib import Path
from typing import Annotated

import typer

from elbowroom.cli.common import Out, StudyPath

commands = typer.Typer()


@commands.command()
def effects(study: StudyPath, out: Out) -> None:
    """Write each fitted well's loss, as .csv, .xlsx or .gpkg."""
    from elbowroom.workspace.exports import write_table
    from elbowroom.workspace.study_file import load_study

    write_table(load_study(study).effects(), out)


@commands.command()
def forecast(
    study: StudyPath,
    planned: Annotated[Path, typer.Argument(help="A table of planned wells.", exists=True, dir_okay=False)],
    out: Out,
) -> None:
    """Write each planned well's loss and its P90, P50 and P10."""
    from elbowroom.intake import read_planned
    from elbowroom.workspace.exports import write_table
    from elbowroom.workspace.study_file import load_study

    loaded = load_study(study)
    write_table(loaded.forecast(read_planned(planned, loaded.wells)), out)
