"""Page elements. Streamlit renders Markdown in labels and alerts, so users' text passes through `inert`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.workspace.exports import csv_bytes, excel_bytes

# Streamlit looks for addresses and emoji codes once the escapes are gone, so an invisible character breaks them up.
_FOUND_AFTER_ESCAPING = re.compile(r"@(?=[\w-])|:(?=//|[\w+-]+:)|www(?=\.)", re.IGNORECASE)


def inert(text: object) -> str:
    """`text` with all Markdown, links, emoji codes and maths switched off."""
    joined = _FOUND_AFTER_ESCAPING.sub("\\g<0>\N{WORD JOINER}", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def answer(sentence: str) -> None:
    """The one plain sentence with which a page opens."""
    st.subheader(inert(sentence), anchor=False)


def show_chart(figure: go.Figure, key: str, **options: Any) -> Any:
    """Its camera button saves a picture sized for a slide."""
    kind = st.session_state.get("chart_format", "png")
    picture = {"format": kind, "filename": key, "width": 1100, "height": 620, "scale": 3 if kind == "png" else 1}
    config = {"displaylogo": False, "toImageButtonOptions": picture, "scrollZoom": figure.layout.dragmode == "pan"}
    return st.plotly_chart(figure, key=key, config=config, **options)


def show_map(figure: go.Figure, key: str) -> None:
    """A map whose wells can be clicked. It keeps its zoom until the field or the unit changes."""
    study = st.session_state.study
    figure.layout.uirevision = digest(key, study.wells.frame, study.length)
    show_chart(figure, key, on_select="rerun", selection_mode="points")


def chosen_row(key: str) -> int | None:
    """The well-set row of the well last clicked on this map. It is known before the map is drawn."""
    points = st.session_state.get(key, {}).get("selection", {}).get("points", [])
    if rows := [int(point["customdata"]) for point in points if "customdata" in point]:
        st.session_state[f"{key} row"] = rows[0]
    row: int | None = st.session_state.get(f"{key} row")
    return row


def show_tabs(views: Mapping[str, Callable[..., object]], key: str, *arguments: object) -> None:
    """A tab for each view, which is called with `arguments`. Only the open one is worked out, and a link reopens it."""
    for tab, show in zip(st.tabs(list(views), key=key, bind="query-params"), views.values(), strict=True):
        if tab.open:
            with tab, refusals():
                show(*arguments)


def table_downloads(table: pd.DataFrame, name: str) -> None:
    """CSV and Excel buttons; the files are built only when clicked."""
    with st.container(horizontal=True, width="content"):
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
