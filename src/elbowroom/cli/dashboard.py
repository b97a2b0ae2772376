"""The commands that open the dashboard, for one person or for a team."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from elbowroom.errors import Refusal

commands = typer.Typer()
Start = Annotated[
    Path | None,
    typer.Argument(metavar="[STUDY]", help="The study to start from, else the demo.", exists=True, dir_okay=False),
]
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")]


@commands.command()
def app(study: Start = None, port: Port = None) -> None:
    """Open the dashboard on this machine."""
    _serve(study, {"server.address": "127.0.0.1", "server.port": port})


@commands.command()
def serve(
    study: Start = None,
    sign_in: Annotated[
        Path | None,
        typer.Option(help="A TOML file of your OIDC provider and who is allowed.", exists=True, dir_okay=False),
    ] = None,
    open_to_all: Annotated[
        bool, typer.Option("--open-to-all", help="Let in anyone who can reach the server, without sign-in.")
    ] = False,
    address: Annotated[str, typer.Option(help="Where to listen. The default suits a proxy.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
) -> None:
    """Serve the dashboard to a team. Each visitor works on a private copy of STUDY."""
    from elbowroom.workspace.access import read_sign_in

    if open_to_all == (sign_in is not None):
        raise Refusal("A shared server needs either --sign-in FILE or, to let anyone in, --open-to-all.")
    options = {"server.address": address, "server.port": port, "server.allowedHosts": "*"}
    if sign_in is not None:
        public = urlsplit(read_sign_in(sign_in))
        options |= {
            "secrets.files": sign_in.resolve(),
            "server.allowedHosts": public.hostname,
            "server.corsAllowedOrigins": f"{public.scheme}://{public.netloc}",
        }
    os.environ["ELBOWROOM_ACCESS"] = "open" if open_to_all else "sign-in"
    _serve(study, options)


def _serve(study: Path | None, options: dict[str, object]) -> None:
    from elbowroom.ui.launch import launch

    if study is not None:
        from elbowroom.workspace.start import starting_study

        os.environ["ELBOWROOM_STUDY"] = str(study.resolve())
        starting_study()  # a damaged file is refused here, before there is a server
    launch(options)
