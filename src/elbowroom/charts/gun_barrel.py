"""The gun barrel: laterals seen end on, for drilled wells and planned layouts alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from plotly.colors import make_colorscale

from elbowroom.arrays import Flags, Floats
from elbowroom.charts.theme import (
    CAUSAL,
    LOSS_SCALE,
    MUTED,
    PARENT,
    SIBLING,
    STRATIFIED,
    colour_bar,
    faded,
    finished,
    plain,
    shared_layout,
)
from elbowroom.units import Length

# Each kind of well has a shape as well as a colour.
KINDS = {
    "This well": (CAUSAL, "circle"),
    "Planned": (CAUSAL, "circle"),
    "Parent": (PARENT, "square"),
    "Sibling": (SIBLING, "circle"),
    "Later infill": (STRATIFIED, "diamond"),
}
_SAME_ROW_FT = 100.0
_MIN_HALF_WIDTH_FT, _MIN_HALF_HEIGHT_FT = 700.0, 220.0
# A label needs about this share of the chart's width to itself.
_LABEL_SHARE = 0.045
# The height of a gap's label, under its line, and of the label above a well below it.
_LABELS_PX = 44


def gun_barrel(
    offset_ft: ArrayLike,
    depth_ft: ArrayLike,
    length: Length,
    *,
    kinds: Sequence[str] | None = None,
    values: ArrayLike | None = None,
    labels: Sequence[str] | None = None,
    hover: Sequence[str] | None = None,
    value_title: str = "",
    number_format: str = ".0%",
    limits: tuple[float, float] | None = None,
    benches: Mapping[str, float] | None = None,
    edges_ft: tuple[float, float] | None = None,
    x_title: str = "Distance across",
    y_title: str = "Depth",
    height: int = 340,
) -> go.Figure:
    """A dot for each well, with the gaps between wells at one level written in. All text is escaped here.

    A well takes its colour from `values` where that is finite, and otherwise from its kind, which the legend names.
    `labels` stand above the dots, and a line break in `hover` is kept. `benches` maps names to depths, and
    `edges_ft` are the unit's boundaries.
    """
    x, y = (np.asarray(feet, float) for feet in (offset_ft, depth_ft))
    kind = np.array([""] * len(x) if kinds is None else list(kinds), str)
    value = np.full(len(x), np.nan) if values is None else np.asarray(values, float)
    across = _padded(np.r_[x, edges_ft or ()], _MIN_HALF_WIDTH_FT, 0.07)
    down = _padded(np.r_[y, list((benches or {}).values())], _MIN_HALF_HEIGHT_FT, 0.3)
    names = np.array([plain(label) for label in ([""] * len(x) if labels is None else labels)], str)
    notes = names if hover is None else np.array([plain(text).replace("\n", "<br>") for text in hover], str)

    def dots(rows: Flags, marker: dict[str, Any], name: str = "") -> dict[str, Any]:
        return {
            "x": length.from_ft(x[rows]),
            "y": length.from_ft(y[rows]),
            "mode": "markers+text",
            "marker": {"size": 18 if len(x) <= 24 else 12, "line": {"width": 1, "color": MUTED}, **marker},
            "text": names[rows].tolist(),
            "textposition": "top center",
            "hovertext": notes[rows].tolist(),
            "hoverinfo": "text",
            "name": plain(name),
            "showlegend": bool(name),
        }

    layout = shared_layout(f"{x_title} ({length.symbol})", f"{y_title} ({length.symbol})", height)
    plot_px = height - layout["margin"]["t"] - layout["margin"]["b"]
    label_ft = _LABEL_SHARE * (across[1] - across[0]), _LABELS_PX * (down[1] - down[0]) / plot_px
    traces, valued = _gaps(x, y, label_ft, length), np.isfinite(value)
    for name in dict.fromkeys([*KINDS, *kind]):
        if (rows := (kind == name) & ~valued).any():
            colour, symbol = KINDS.get(name, (MUTED, "circle"))
            traces.append(dots(rows, {"color": colour, "symbol": symbol}, name))
    if valued.any():
        traces.append(dots(valued, _shaded(value[valued], value_title, number_format, limits)))
        layout["margin"]["r"] = 100
    layout["xaxis"] |= {"range": length.from_ft(across).tolist(), "showgrid": False, "tickformat": ",.0f"}
    layout["yaxis"] |= {"range": length.from_ft(down[::-1]).tolist(), "showgrid": not benches, "tickformat": ",.0f"}
    layout |= {"showlegend": True, **_backdrop(benches or {}, edges_ft or (), length)}
    # Checking every property would take ten times as long as the rest, and a slider waits on this.
    return finished({"data": [{"type": "scatter", **trace} for trace in traces], "layout": layout})


def _padded(feet: Floats, least_half: float, margin: float) -> Floats:
    low, high = (np.nanmin(feet), np.nanmax(feet)) if np.isfinite(feet).any() else (0.0, 0.0)
    return np.asarray((low + high) / 2 + np.array([-1, 1]) * max((high - low) * (0.5 + margin), least_half))


def _shaded(values: Floats, title: str, number_format: str, limits: tuple[float, float] | None) -> dict[str, Any]:
    low, high = limits or (min(float(values.min()), 0.0), float(values.max()))
    return {
        "color": values,
        "colorscale": make_colorscale(LOSS_SCALE),
        "cmin": low,
        "cmax": max(high, low + 1e-9),
        "colorbar": colour_bar(title, number_format),
    }


def _gaps(x: Floats, y: Floats, label_ft: tuple[float, float], length: Length) -> list[dict[str, Any]]:
    """A dotted line between next-door wells at about one depth, with its length where `label_ft` of room is free."""
    by_depth = np.argsort(y)
    level = np.empty(len(y), int)
    level[by_depth] = np.cumsum(np.diff(y[by_depth], prepend=-np.inf) > _SAME_ROW_FT)
    order = np.lexsort((x, level))
    ends = np.column_stack([order[:-1], order[1:]])[np.diff(level[order]) == 0]
    gap = np.diff(x[ends]).ravel()
    line_x, line_y = (length.from_ft(np.column_stack([axis[ends], gap * np.nan]).ravel()) for axis in (x, y))
    middle_x, middle_y = (length.from_ft(axis[ends].mean(axis=1)) for axis in (x, y))
    aside, below = (axis - axis[ends].mean(axis=1, keepdims=True) for axis in (x, y))
    in_the_way = (np.abs(aside) < label_ft[0]) & (below < label_ft[1]) & (level > level[ends[:, :1]])
    fits = (gap >= label_ft[0]) & ~in_the_way.any(axis=1)
    text = [f"{length.from_ft(feet):,.0f}" if shown else "" for feet, shown in zip(gap.tolist(), fits, strict=True)]
    quiet = {"hoverinfo": "skip", "showlegend": False}
    written: dict[str, Any] = {"text": text, "textposition": "bottom center", "textfont": {"size": 11, "color": MUTED}}
    written["marker"] = {"size": 12, "opacity": 0}  # holds the text clear of the line
    return [
        {"x": line_x, "y": line_y, "mode": "lines", "line": {"color": MUTED, "width": 1, "dash": "dot"}, **quiet},
        {"x": middle_x, "y": middle_y, "mode": "markers+text", **written, **quiet},
    ]


def _backdrop(benches: Mapping[str, float], edges_ft: Sequence[float], length: Length) -> dict[str, Any]:
    shapes, names = [], []
    for name, depth in benches.items():
        top, base = (length.from_ft(depth + step * _SAME_ROW_FT * 0.7) for step in (-1, 1))
        band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": top, "y1": base, "layer": "below"}
        shapes.append(band | {"fillcolor": faded(MUTED, 0.12), "line": {"width": 0}})
        corner = {"xref": "paper", "x": 0, "y": base, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
        names.append(corner | {"text": plain(name), "font": {"size": 11, "color": MUTED}})
    for edge in map(length.from_ft, edges_ft):
        upright = {"type": "line", "yref": "paper", "x0": edge, "x1": edge, "y0": 0, "y1": 1}
        shapes.append(upright | {"line": {"color": MUTED, "width": 1, "dash": "dash"}})
    return {"shapes": shapes, "annotations": names}
