"""Arguments and output that the commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from elbowroom.errors import Refusal

Out = Annotated[Path, typer.Option(help="The file to write.", dir_okay=False)]
StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="A saved study.", exists=True, dir_okay=False)]


def say(message: str) -> None:
    """Progress and notes go to standard error."""
    print(message, file=sys.stderr)


def report_progress(fraction: float, message: str) -> None:
    say(f"{fraction:4.0%}  {message}")


def spare(out: Path, *sources: Path | None) -> None:
    """Refuses to write over a file that the command reads."""
    for source in filter(None, sources):
        if out.exists() and out.samefile(source):
            raise Refusal(f"--out would overwrite {source.name}, which this command reads. Choose another name.")
