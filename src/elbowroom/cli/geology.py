"""Commands for surfaces and logs."""

import typer

commands = typer.Typer()
