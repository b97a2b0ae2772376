"""Start the Streamlit server."""

from streamlit.web import cli

from elbowroom.cli.dashboard import dashboard_script


def launch(port: int | None) -> None:
    cli.main(["run", str(dashboard_script()), *([f"--server.port={port}"] if port else [])])
