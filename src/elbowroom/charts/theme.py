"""One colour for each recurring meaning (Okabe and Ito's palette), and the layout that every figure shares."""

import html
from typing import Any

import plotly.graph_objects as go

Trace = dict[str, Any]

NAIVE, STRATIFIED, CAUSAL, TRUTH = "#D55E00", "#E69F00", "#0072B2", "#009E73"
PLAIN_FOREST = "#A6761D"
PARENT, SIBLING, MUTED = "#CC79A7", "#56B4E9", "#8A8F98"
# Neither end of these scales vanishes against the light or the dark theme.
LOSS_SCALE = ["#F6C85F", "#F58B47", "#DE4968", "#A3307E", "#6A2C91"]
VALUE_SCALE = ["#5B4B9E", "#3B75AF", "#26A69A", "#7AC74F", "#E8D22E"]
DIVERGING_SCALE = ["#2166AC", "#92C5DE", "#C9C9C9", "#F4A582", "#B2182B"]

_LEGEND_ABOVE = {
    "orientation": "h",
    "x": 0,
    "y": 1.005,
    "yanchor": "bottom",
    "traceorder": "normal",
    "bgcolor": "rgba(0,0,0,0)",
}


def plain(text: object) -> str:
    """Users' text made inert for Plotly, which would otherwise render its tags and links."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def faded(colour: str, opacity: float = 0.18) -> str:
    red, green, blue = (int(colour[start : start + 2], 16) for start in (1, 3, 5))
    return f"rgba({red},{green},{blue},{opacity})"


def shared_layout(x_title: str = "", y_title: str = "", height: int = 380) -> dict[str, Any]:
    """As plain values, for `finished`. The titles are escaped here, and should carry their units."""
    return {
        # The page or the report supplies the colours, and Plotly's own template takes 30 ms to copy.
        "template": {},
        "height": height,
        # Room for ordinary labels. Longer ones widen a margin, but the browser then draws the chart again.
        "margin": {"l": 82, "r": 16, "t": 44, "b": 60},
        "legend": dict(_LEGEND_ABOVE),
        "xaxis": {"title": {"text": plain(x_title), "standoff": 10}, "automargin": True, "zeroline": False},
        "yaxis": {"title": {"text": plain(y_title), "standoff": 16}, "automargin": True, "zeroline": False},
    }


def new_figure(x_title: str = "", y_title: str = "", height: int = 380, **layout: Any) -> go.Figure:
    """An empty figure in the shared layout."""
    figure = go.Figure(layout=shared_layout(x_title, y_title, height))
    return figure.update_layout(**layout) if layout else figure


def colour_bar(title: str, number_format: str) -> dict[str, Any]:
    heading = {"text": plain(title), "side": "right"}
    ticks = number_format.replace(".0", ".1~")  # a narrow range would otherwise repeat its labels
    return {"title": heading, "tickformat": ticks, "thickness": 12, "outlinewidth": 0}


def finished(figure: dict[str, Any]) -> go.Figure:
    """A figure from plain values. Plotly's check of each value is most of the time that a large figure takes."""
    return go.Figure(figure, _validate=False)
