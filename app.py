"""The dashboard's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from elbowroom.ui.browser import prepare_browser
from elbowroom.ui.gateway import Gateway
from elbowroom.ui.launch import lifespan
from elbowroom.ui.warm_up import warming_up


def main() -> None:
    prepare_browser()
    with warming_up():
        from elbowroom.ui import shell  # slow to import, and the server should not wait for it

        shell.run(Path(__file__).parent / "pages")


# With a bare script, a deep link into pages/ would skip this file and the sign-in behind it.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gateway)])
