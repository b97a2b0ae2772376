"""Traces as plain values, for figures that skip Plotly's validation. Names must already be escaped."""

from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from elbowroom.arrays import Floats
from elbowroom.charts.theme import VALUE_SCALE, Trace, faded, shared_layout


def quick_figure(traces: list[Trace], x_title: str, y_title: str, height: int) -> dict[str, Any]:
    """A figure in the shared layout. Pass it to `theme.finished`."""
    return {"data": traces, "layout": shared_layout(x_title, y_title, height)}


def line(x: Floats, y: Floats, name: str, colour: str, *, width: float = 2, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "x": x, "y": y, "mode": "lines", "line": style, "name": name, **more}


def band(x: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    """A shaded range, to go under a line."""
    known = np.isfinite(low) & np.isfinite(high)
    outline = line(np.r_[x[known], x[known][::-1]], np.r_[high[known], low[known][::-1]], "", colour, width=0)
    return outline | {"fill": "toself", "fillcolor": faded(colour), "hoverinfo": "skip", "showlegend": False}


def shades(count: int) -> list[str]:
    return list(sample_colorscale(VALUE_SCALE, np.linspace(0, 0.9, count)))
