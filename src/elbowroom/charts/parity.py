"""Panels of estimated against true values, each with its diagonal."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.errors import GUIDE
from elbowroom.charts.theme import CAUSAL, Trace, finished, plain, shared_layout

_GAP_PX, _COLUMN_GAP = 70, 0.06
MOST_DOTS, _DOTS_IN_ALL = 1500, 5000  # the browser draws each one as an element of its own


@dataclass(frozen=True, eq=False)
class Panel:
    """`note` goes in the corner or, where there are no points, in the middle."""

    title: str
    note: str
    true: Floats = field(default_factory=lambda: np.empty(0))
    estimated: Floats = field(default_factory=lambda: np.empty(0))
    colour: str = CAUSAL
    names: np.ndarray | None = None  # shown on hovering


def thinned(count: int, most: int) -> Ints:
    """Positions of at most `most` of `count` points, drawn at random but alike on every redraw."""
    return np.random.default_rng(0).permutation(count)[:most]


def parity_panels(
    panels: Sequence[Panel],
    columns: int,
    titles: tuple[str, str],
    tick_format: str,
    panel_px: int,
    *,
    headings: Sequence[str] = (),
    common_axes: bool = True,
) -> go.Figure:
    """In rows of `columns`, under any `headings`. `titles` are the true and estimated axes', with their units."""
    rows, common = ceil(len(panels) / columns), _limits(panels)
    height, top = rows * (panel_px + _GAP_PX) - _GAP_PX, 58 if headings else 30
    layout = shared_layout(height=height + top + 60)
    layout.update(annotations=[], shapes=[], showlegend=False)
    layout["margin"]["t"] = top
    traces, most = [], min(_DOTS_IN_ALL // len(panels), MOST_DOTS)
    for number, panel in enumerate(panels):
        (row, column), suffix = divmod(number, columns), str(number + 1) if number else ""
        x, y, limits = f"x{suffix}", f"y{suffix}", common if common_axes else _limits([panel])
        across, up = _span(column, columns, _COLUMN_GAP), _span(rows - 1 - row, rows, _GAP_PX / height)
        lowest = number + columns >= len(panels)
        layout[f"xaxis{suffix}"] = _axis(titles[0] if lowest else "", limits, tick_format, across, y)
        layout[f"yaxis{suffix}"] = _axis("" if column else titles[1], limits, tick_format, up, x)
        layout["annotations"] += _labels(panel, headings[number] if number < len(headings) else "", limits, x, y)
        layout["shapes"] += [_diagonal(limits, x, y)] if len(panel.true) else []
        traces.append(_points(panel, most, tick_format) | {"xaxis": x, "yaxis": y})
    return finished({"data": traces, "layout": layout})


def _diagonal(limits: list[float], x: str, y: str) -> dict[str, Any]:
    low, high = limits
    return {"type": "line", "xref": x, "yref": y, "line": GUIDE, "x0": low, "y0": low, "x1": high, "y1": high}


def _span(position: int, count: int, gap: float) -> list[float]:
    step = (1 + gap) / count
    return [position * step, min((position + 1) * step - gap, 1.0)]


def _axis(title: str, limits: list[float], tick_format: str, domain: list[float], anchor: str) -> dict[str, Any]:
    look = {"nticks": 6, "zeroline": False, "automargin": True, "showgrid": True}
    named = {"text": plain(title), "font": {"size": 12}, "standoff": 14}
    return look | {"title": named, "range": limits, "tickformat": tick_format, "domain": domain, "anchor": anchor}


def _limits(panels: Sequence[Panel]) -> list[float]:
    """A few wild values may fall outside, so that they do not shrink the rest to a dot. Panels count them."""
    values = np.concatenate([[0.0], *(side for panel in panels for side in (panel.true, panel.estimated))])
    low, high = np.quantile(values, [0.005, 0.995])
    low, high = max(values.min(), low - (high - low) / 3), min(values.max(), high + (high - low) / 3)
    margin = 0.03 * (high - low) or 1.0
    return [float(min(low, 0) - margin), float(high + margin)]


def _labels(panel: Panel, heading: str, limits: list[float], x: str, y: str) -> list[dict[str, Any]]:
    inside = {"xref": f"{x} domain", "yref": f"{y} domain", "showarrow": False, "align": "left"}
    above = inside | {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    corner = {"x": 0.02, "y": 0.99, "xanchor": "left", "yanchor": "top"} if len(panel.true) else {"x": 0.5, "y": 0.5}
    lines = [plain(part) for line in panel.note.splitlines() for part in textwrap.wrap(line, 34)]
    both = np.array([panel.true, panel.estimated])
    if outside := ((both < limits[0]) | (both > limits[1])).any(axis=0).sum():
        lines.append(f"{outside:,} off the chart")
    labels = [
        above | {"text": f"<b>{plain(panel.title)}</b>"},
        inside | corner | {"text": "<br>".join(lines), "font": {"size": 11}},
    ]
    return [*labels, above | {"text": plain(heading), "yshift": 26, "font": {"size": 16}}] if heading else labels


def _points(panel: Panel, most: int, number_format: str) -> Trace:
    shown, number_format = thinned(len(panel.true), most), number_format.replace("~s", ",.4~r")
    return {
        "type": "scatter",
        "text": "" if panel.names is None else [f"{plain(name)}<br>" for name in panel.names[shown]],
        "x": panel.true[shown].astype(np.float32),
        "y": panel.estimated[shown].astype(np.float32),
        "mode": "markers",
        "marker": {"color": panel.colour, "size": 4 if len(shown) > 300 else 6, "opacity": 0.65},
        "hovertemplate": f"%{{text}}%{{y:{number_format}}} against %{{x:{number_format}}}<extra></extra>",
    }
