"""The window around the pages, and the little that the browser must do beyond what Streamlit offers."""

from functools import cache
from pathlib import Path

import streamlit as st

# The theme cannot set the side margins, and Streamlit's own take a seventh of a laptop's page.
_STYLE = """
.stMain .stMainBlockContainer { padding-inline: 2.5rem }
.stElementContainer:has(#elbowroom-browser) { display: none }
"""


def prepare_browser() -> None:
    # Streamlit fetches an emoji or Material page icon from the internet, so this is our own.
    icon = Path(__file__).with_name("icon.svg").read_text()
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=240)
    st.html(_markup(), unsafe_allow_javascript=True)


@cache
def _markup() -> str:
    # Streamlit would fetch Plotly, which takes a second to load, only once the first chart is ready.
    plotly = (Path(st.__file__).parent / "static/static/js").glob("PlotlyChart.*.js")
    script = Path(__file__).with_name("charts.js").read_text()
    script += "".join(f'import("./static/js/{path.name}").then(improveCharts);' for path in plotly)
    return f'<div id="elbowroom-browser"><style>{_STYLE}</style><script>{script}</script></div>'
