"""The window around the pages, and the little that the browser must do beyond what Streamlit offers."""

from functools import cache
from pathlib import Path

import streamlit as st

# The theme cannot set the side margins, and Streamlit's own take a seventh of a laptop's page.
_STYLE = """
.stMain .stMainBlockContainer { padding-inline: 2.5rem }
.stElementContainer:has(#elbowroom-browser) { display: none }
"""
_ON_LATER_PAGES = ("DataFrame", "Table", "Metric", "Slider", "Selectbox", "Multiselect", "ButtonGroup", "FileUploader")
_FIRST_PAGE_MS = 3000


def prepare_browser() -> None:
    # Streamlit fetches an emoji or Material page icon from the internet, so this is our own.
    icon = Path(__file__).with_name("icon.svg").read_text()
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=240)
    st.html(_markup(), unsafe_allow_javascript=True)


@cache
def _markup() -> str:
    # Streamlit would fetch Plotly, which takes a second to load, only once the first chart is ready.
    script = Path(__file__).with_name("charts.js").read_text()
    script += f"{_imports('PlotlyChart')}.then(improveCharts);"
    script += f"setTimeout(() => {_imports(*_ON_LATER_PAGES)}, {_FIRST_PAGE_MS});"
    return f'<div id="elbowroom-browser"><style>{_STYLE}</style><script>{script}</script></div>'


def _imports(*elements: str) -> str:
    """A JavaScript promise of Streamlit's code for these elements."""
    folder = Path(st.__file__).parent / "static/static/js"
    loads = [f'import("./static/js/{path.name}")' for name in elements for path in folder.glob(f"{name}.*.js")]
    return f"Promise.all([{', '.join(loads)}])"
