"""The command that compares models on held-out pads."""

import typer

commands = typer.Typer()
