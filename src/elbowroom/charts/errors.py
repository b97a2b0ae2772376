"""Pictures of any model's errors."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.charts.theme import CAUSAL, MUTED, faded, new_figure, plain
from elbowroom.metrics import Confusion
from elbowroom.residuals import qq_points

GUIDE = {"color": MUTED, "dash": "dash", "width": 1.2}


def error_histogram(error: Floats, title: str, counted: str, height: int = 340) -> go.Figure:
    """`title` names the error with its unit, and `counted` the things that have one, such as "Wells"."""
    counts, edges = np.histogram(error, int(np.clip(2 * np.sqrt(len(error)), 5, 60)))
    figure = new_figure(title, counted, height, bargap=0.04)
    figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, marker_color=faded(CAUSAL, 0.8), name=plain(counted))
    if spread := error.std():
        x = np.linspace(edges[0], edges[-1], 120)
        density = np.exp(-(((x - error.mean()) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
        bell = density * len(error) * (edges[1] - edges[0])
        figure.add_scatter(x=x, y=bell, mode="lines", line=GUIDE, name="Bell curve", hoverinfo="skip")
    return figure


def qq_plot(error: Floats, unit: str, height: int = 340) -> go.Figure:
    """The sorted errors against a bell curve's. Ends that leave the line are heavy tails."""
    expected, observed = qq_points(error)
    suffix = f" ({unit})" if unit else ""
    figure = new_figure(f"Error expected of a bell curve{suffix}", f"Error found{suffix}", height)
    figure.add_scatter(
        x=expected, y=observed, mode="markers", marker={"color": CAUSAL, "size": 5}, name="Errors, in order"
    )
    ends = expected[[0, -1]]
    return figure.add_scatter(x=ends, y=ends, mode="lines", line=GUIDE, name="Bell curve", hoverinfo="skip")


def confusion_chart(confusion: Confusion, names: Sequence[str], height: int = 340) -> go.Figure:
    """Counts, shaded by their share of each actual class. `names` go with `confusion.labels`."""
    counts, shown = confusion.counts, [plain(name) for name in names]
    figure = new_figure("Predicted", "Actual", height, margin_t=10)
    figure.add_heatmap(
        x=shown,
        y=shown,
        z=counts / counts.sum(axis=1, keepdims=True).clip(min=1),
        text=counts,
        texttemplate="%{text:,}",
        textfont={"color": "#111111", "size": 13},
        hovertemplate="%{y} called %{x}: %{text:,} (%{z:.0%})<extra></extra>",
        colorscale=["#EEF3F8", "#56B4E9"],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    figure.update_xaxes(type="category", showgrid=False, ticks="")
    return figure.update_yaxes(type="category", autorange="reversed", showgrid=False, ticks="")
