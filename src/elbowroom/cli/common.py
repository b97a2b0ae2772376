"""Arguments and output that the commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path, typer.Option(help="The file to write.", dir_okay=False)]
StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="A saved study.", exists=True, dir_okay=False)]


def say(message: str) -> None:
    """Progress and notes go to standard error."""
    print(message, file=sys.stderr)


def report_progress(fraction: float, message: str) -> None:
    say(f"{fraction:4.0%}  {message}")
