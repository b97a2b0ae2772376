"""Maps on projected axes, which need no tiles from the internet.

Wells of one colour are drawn as one SVG path. A trace would give each well an element of its own, and WebGL takes
a second to start, at every redraw, on a machine or remote desktop with no graphics card.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import make_colorscale, sample_colorscale

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.theme import CAUSAL, LOSS_SCALE, MUTED, Trace, colour_bar, finished, plain, shared_layout
from elbowroom.study.cache import stage
from elbowroom.units import FT_PER_MILE, Length
from elbowroom.wells import WellSet

Shape = dict[str, Any]

_SHADES = 20
# Mixed, so that neither end of the scale always lies on top where laterals overlap.
_PAINTING_ORDER = [7 * step % _SHADES for step in range(_SHADES)]
# A dot is a square far smaller than a pixel under a wide stroke, so it keeps its size as the map zooms.
_DOT_SHARE_OF_FIELD, _DOT_EXTRA_WIDTH = 2e-4, 3


def map_scale(length: Length) -> tuple[str, float]:
    """The unit of a map's axes, and how many of it make a foot."""
    return ("miles", 1 / FT_PER_MILE) if length.symbol == "ft" else ("km", length.per_ft / 1000)


def new_map(length: Length, height: int = 560) -> go.Figure:
    return go.Figure(layout=_map_layout(length, height))


def add_laterals(
    figure: go.Figure,
    wells: WellSet,
    rows: Ints,
    length: Length,
    colour: str = MUTED,
    width: float = 1.2,
    name: str = "",
) -> None:
    """These wells in one colour, as dots where they have only a location; `name` puts them in the legend."""
    if not figure.data:  # with no trace at all, Plotly does not fit its axes to the shapes
        figure.add_trace(unseen_points(np.empty((0, 2))))
    figure.layout.shapes += tuple(_well_shapes(wells, rows, length, colour, width, name))
    if name:
        figure.layout.showlegend = True


def ring_well(figure: go.Figure, wells: WellSet, row: int, length: Length, name: str = "") -> None:
    """Picks out one well at any zoom; `name` puts it in the legend."""
    add_laterals(figure, wells, np.array([row]), length, CAUSAL, 4)
    x, y = _points(wells, length)[[row]].T
    ring = {"symbol": "circle-open", "size": 26, "color": CAUSAL, "line": {"width": 3}}
    figure.add_scatter(x=x, y=y, mode="markers", marker=ring, hoverinfo="skip", name=plain(name), showlegend=bool(name))
    if name:
        figure.layout.showlegend = True


def well_map(
    wells: WellSet,
    rows: Ints,
    values: Floats,
    title: str,
    length: Length,
    *,
    scale: Sequence[str] = LOSS_SCALE,
    number_format: str = ",.3~r",
    limits: tuple[float, float] | None = None,
    height: int = 560,
) -> go.Figure:
    """These wells coloured by `values`, over the others in grey. A clicked point's `customdata` is its row."""
    rows, values = rows[np.isfinite(values)], values[np.isfinite(values)]
    low, high = limits or (np.quantile(values, [0.02, 0.98]).tolist() if len(values) else (0.0, 1.0))
    high = max(high, low + 1e-9)
    shade = ((values - low) / (high - low) * _SHADES).clip(0, _SHADES - 1).astype(int)
    shapes = _well_shapes(wells, np.delete(np.arange(len(wells)), rows), length, MUTED, 0.6)
    colours = sample_colorscale(list(scale), (np.arange(_SHADES) + 0.5) / _SHADES)
    for level in _PAINTING_ORDER:
        shapes += _well_shapes(wells, rows[shade == level], length, colours[level], 1.6)
    targets = well_targets(wells, rows, length)
    targets["hovertemplate"] = f"%{{text}}<br>{plain(title)}: %{{marker.color:{number_format}}}<extra></extra>"
    targets["marker"] |= {
        "color": values.astype(np.float32),
        "colorscale": make_colorscale(list(scale)),
        "cmin": low,
        "cmax": high,
        "colorbar": colour_bar(title, number_format),
    }
    layout = _map_layout(length, height)
    layout["shapes"], layout["margin"]["r"] = shapes, 100
    if len(rows := rows[np.isfinite(wells.points_ft[rows, 0])]):
        layout["xaxis"]["range"], layout["yaxis"]["range"] = _around(wells, rows, length)
    return finished({"data": [targets], "layout": layout})


def well_targets(wells: WellSet, rows: Ints, length: Length) -> Trace:
    """A trace that names these wells on hover, and gives a clicked one's row as `customdata`."""
    # Arrays, because Plotly copies a list one item at a time.
    names = stage(lambda: np.array([plain(name) for name in wells.table.well_id.tolist()], str), "names", wells.digest)
    hover = {"text": names[rows], "customdata": rows, "hovertemplate": "%{text}<extra></extra>"}
    return unseen_points(_points(wells, length)[rows]) | hover


def unseen_points(points: Floats) -> Trace:
    """Points that answer a hover or a click, but are not drawn."""
    x, y = np.ascontiguousarray(points.T, np.float32)
    marker = {"maxdisplayed": 1, "opacity": 0}
    return {"type": "scatter", "x": x, "y": y, "mode": "markers", "marker": marker, "showlegend": False}


def _map_layout(length: Length, height: int) -> dict[str, Any]:
    unit = map_scale(length)[0]
    layout = shared_layout(f"East ({unit})", f"North ({unit})", height)
    layout["yaxis"]["scaleanchor"] = "x"
    return layout | {"dragmode": "pan"}


def _around(wells: WellSet, rows: Ints, length: Length) -> list[list[float]]:
    """The ranges of x and y that hold these wells. Left to Plotly, finding them takes another pass over every path."""
    low, high = wells.points_ft[rows].min(axis=0), wells.points_ft[rows].max(axis=0)
    margin_ft = 0.03 * (high - low) + 1.5 * FT_PER_MILE
    ranges: list[list[float]] = (np.column_stack([low - margin_ft, high + margin_ft]) * map_scale(length)[1]).tolist()
    return ranges


def _well_shapes(wells: WellSet, rows: Ints, length: Length, colour: str, width: float, name: str = "") -> list[Shape]:
    paths, drawn = _paths(wells, length)[rows], wells.laterals.drawn[rows]
    strokes = (("".join(paths[drawn]), width), ("".join(paths[~drawn]), width + _DOT_EXTRA_WIDTH))
    look = {"type": "path", "layer": "between", "fillcolor": colour, "opacity": 1}
    shapes: list[Shape] = [
        look | {"path": path, "line": {"color": colour, "width": stroke}} for path, stroke in strokes if path
    ]
    if name and shapes:
        shapes[0] |= {"name": plain(name), "showlegend": True}
    return [shape | {"legendgroup": plain(name)} for shape in shapes]


def _points(wells: WellSet, length: Length) -> Floats:
    return wells.points_ft * map_scale(length)[1]


def _paths(wells: WellSet, length: Length) -> np.ndarray:
    """Each well's piece of an SVG path: its lateral, else a dot at its location, else nothing."""

    def paths() -> np.ndarray:
        laterals, points = wells.laterals, _points(wells, length)
        ends = np.hstack([laterals.heel, laterals.toe])[laterals.drawn] * map_scale(length)[1]
        pieces, located = np.full(len(wells), "", object), np.isfinite(points).all(axis=1)
        pieces[laterals.drawn] = ["M{:.3f},{:.3f}L{:.3f},{:.3f}".format(*each) for each in ends.tolist()]
        side = _DOT_SHARE_OF_FIELD * max(np.ptp(points[located], axis=0).max(), 5) if located.any() else 0
        dots = located & ~laterals.drawn
        pieces[dots] = [f"M{x:.3f},{y:.3f}H{x + side:.3f}V{y + side:.3f}H{x:.3f}Z" for x, y in points[dots].tolist()]
        return pieces

    return stage(paths, "map paths", wells.digest, length)
