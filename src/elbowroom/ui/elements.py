"""Page elements. Streamlit renders Markdown in labels and alerts, so users' text passes through `inert`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.workspace.exports import csv_bytes, excel_bytes

_CHART_CONFIG = {"displaylogo": False, "toImageButtonOptions": {"format": "png", "scale": 3}}


def inert(text: object) -> str:
    """`text` with all Markdown, links, emoji codes and maths switched off."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def answer(sentence: str) -> None:
    """The one plain sentence with which a page opens."""
    st.subheader(inert(sentence), anchor=False)


def show_chart(figure: go.Figure, key: str, **options: Any) -> Any:
    return st.plotly_chart(
        figure, key=key, config=_CHART_CONFIG | {"scrollZoom": figure.layout.dragmode == "pan"}, **options
    )


def clicked_row(figure: go.Figure, key: str) -> int | None:
    """Show a map, and return the well-set row of the well last clicked on it."""
    points = show_chart(figure, key, on_select="rerun", selection_mode="points").selection.points
    return next((int(point["customdata"]) for point in points if "customdata" in point), None)


def table_downloads(table: pd.DataFrame, name: str) -> None:
    """CSV and Excel buttons; the files are built only when clicked."""
    with st.container(horizontal=True):
        for label, ending, build in (
            ("CSV", "csv", lambda: csv_bytes(table)),
            ("Excel", "xlsx", lambda: excel_bytes({name[:31]: table})),
        ):
            file_name = f"{name}.{ending}"
            st.download_button(label, build, file_name, key=file_name, icon=":material/download:", on_click="ignore")


def needs(message: str, page: str, link: str) -> NoReturn:
    """End a page that lacks its input, saying what it needs and linking to `page`, such as "upload"."""
    st.info(inert(message))
    st.page_link(f"pages/{page}.py", label=link, icon=":material/arrow_forward:")
    st.stop()


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal as a message, and carry on with the rest of the page."""
    try:
        yield
    except Refusal as refusal:
        st.error(inert(refusal))
