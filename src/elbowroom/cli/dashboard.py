"""The command that opens the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def app(port: Annotated[int | None, typer.Option(min=1, max=65535)] = None) -> None:
    """Open the dashboard on this machine."""
    from elbowroom.ui.launch import launch

    launch(port)


def dashboard_script() -> Path:
    """app.py: at the top of a checkout, or beside the package when installed from a wheel."""
    package = Path(__file__).parents[1]
    in_checkout = package.parent.name == "src"
    return package.parents[1] / "app.py" if in_checkout else package.with_name("elbowroom_dashboard") / "app.py"
