"""The dashboard's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from elbowroom.ui import shell
from elbowroom.ui.gateway import Gateway
from elbowroom.ui.launch import lifespan
from elbowroom.ui.warm_up import warming_up


def main() -> None:
    with warming_up():
        shell.run(Path(__file__).parent / "pages")


# With a bare script, a deep link into pages/ would skip this file and the sign-in behind it.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gateway)])
