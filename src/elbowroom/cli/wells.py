"""Commands that start from users' well files."""

from pathlib import Path
from typing import Annotated

import typer

from elbowroom.cli.common import Out, report_progress, say

commands = typer.Typer()
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", exists=True, dir_okay=False)]


@commands.command()
def spacing(files: Files, out: Out) -> None:
    """Write every well's neighbours."""
    from elbowroom.intake import read_wells
    from elbowroom.spacing.neighbours import named_pairs
    from elbowroom.study.core import Study
    from elbowroom.workspace.exports import write_table

    study = Study(read_wells(files))
    write_table(named_pairs(study.wells.table, study.pairs), out)


@commands.command()
def fit(files: Files, out: Out) -> None:
    """Fit the wells, and save the study."""
    from elbowroom.intake import read_wells
    from elbowroom.study.core import Study
    from elbowroom.study.wording import headline
    from elbowroom.workspace.study_file import save_study

    study = Study(read_wells(files), name=out.stem).fitted(report_progress)
    save_study(study, out)
    say(headline(study))
