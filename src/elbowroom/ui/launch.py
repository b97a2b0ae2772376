"""Start the Streamlit server."""

import os
import platform
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.web import cli

from elbowroom.ui.gateway import owner_key
from elbowroom.ui.warm_up import start_opening


def launch(options: Mapping[str, object]) -> None:
    """Serve until stopped. `options` are Streamlit's, and None leaves one as .streamlit/config.toml has it."""
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(dashboard_script()), *flags])


def dashboard_script() -> Path:
    """app.py: at the top of a checkout, or beside the package when installed from a wheel."""
    package = Path(__file__).parents[1]
    in_checkout = package.parent.name == "src"
    return package.parents[1] / "app.py" if in_checkout else package.with_name("elbowroom_dashboard") / "app.py"


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # At Python's 5 ms, each file and message would queue many times behind a thread that is fitting.
    sys.setswitchinterval(0.0005)
    start_opening()
    address, port = st.get_option("server.address"), st.get_option("server.port")
    print(f"Elbowroom is at http://{address}:{port}/ and Ctrl+C stops it.", file=sys.stderr)
    if address == "127.0.0.1" and not os.environ.get("ELBOWROOM_ACCESS") and _has_screen():
        key = owner_key()
        link = f"http://{address}:{port}/" + (f"?key={key}" if key else "")
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    yield


def _has_screen() -> bool:
    if os.environ.get("STREAMLIT_SERVER_HEADLESS", "").lower() in ("true", "1"):
        return False
    return platform.system() != "Linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
