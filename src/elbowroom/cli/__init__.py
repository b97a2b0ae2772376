"""The command line. Commands import what they need when they run, so that `--help` is instant."""

import atexit
import gc
import sys

import typer

from elbowroom.cli import dashboard, geology, studies, validation, wells
from elbowroom.errors import Refusal

app = typer.Typer(
    help="What tighter well spacing and parent depletion really cost, and how many wells to drill.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (dashboard, wells, studies, validation, geology):
    app.add_typer(module.commands)


def main() -> None:
    gc.set_threshold(50_000)  # at the default, collecting takes a fifth of the time spent importing
    atexit.register(gc.freeze)  # and a last collection would add a third of a second
    try:
        app(sys.argv[1:] or ["app"], prog_name="elbowroom")
    except Refusal as refusal:
        sys.exit(f"elbowroom: {refusal}")
    except OSError as error:
        sys.exit(f"elbowroom: {error.filename or 'A file'}: {error.strerror or error}")
