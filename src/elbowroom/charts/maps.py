"""Maps on projected axes, which need no tiles from the internet."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import make_colorscale, sample_colorscale

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.theme import LOSS_SCALE, MUTED, Trace, finished, new_figure, plain
from elbowroom.units import FT_PER_MILE, Length
from elbowroom.wells import WellSet

_SHADES = 10
# With more wells than this a lateral is shorter than a dot, so dots alone are sent.
_MOST_LINES = 20_000


def map_scale(length: Length) -> tuple[str, float]:
    """The unit of a map's axes, and how many of it make a foot."""
    return ("miles", 1 / FT_PER_MILE) if length.symbol == "ft" else ("km", length.per_ft / 1000)


def new_map(length: Length, height: int = 560) -> go.Figure:
    unit = map_scale(length)[0]
    figure = new_figure(f"East ({unit})", f"North ({unit})", height, dragmode="pan", uirevision="map")
    return figure.update_yaxes(scaleanchor="x")


def add_laterals(
    figure: go.Figure,
    wells: WellSet,
    rows: Ints,
    length: Length,
    colour: str = MUTED,
    width: float = 1.2,
    name: str = "",
) -> None:
    """These wells' laterals as one trace; `name` puts it in the legend."""
    figure.add_trace(_laterals(wells, rows, length, colour, width) | {"name": plain(name), "showlegend": bool(name)})


def _laterals(wells: WellSet, rows: Ints, length: Length, colour: str, width: float) -> Trace:
    laterals = wells.laterals
    ends = np.stack([laterals.heel[rows], laterals.toe[rows], np.full((len(rows), 2), np.nan)], axis=1)
    x, y = np.ascontiguousarray((ends.reshape(-1, 2) * map_scale(length)[1]).T, np.float32)
    look = {"mode": "lines", "line": {"color": colour, "width": width}, "hoverinfo": "skip", "showlegend": False}
    return {"type": "scattergl", "x": x, "y": y, **look}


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
    known = np.isfinite(values)
    traces = [_laterals(wells, np.setdiff1d(np.arange(len(wells)), rows[known]), length, MUTED, 0.6)]
    rows, values, lined = rows[known], values[known], len(rows) <= _MOST_LINES
    low, high = limits or (np.quantile(values, [0.02, 0.98]).tolist() if len(values) else (0.0, 1.0))
    high = max(high, low + 1e-9)
    if lined:
        # A WebGL line has one colour, so the laterals are drawn in a few shades.
        shade = ((values - low) / (high - low) * _SHADES).clip(0, _SHADES - 1).astype(int)
        colours = sample_colorscale(list(scale), (np.arange(_SHADES) + 0.5) / _SHADES)
        traces += [_laterals(wells, rows[shade == level], length, each, 1.6) for level, each in enumerate(colours)]
    table = wells.table[["well_id", "longitude", "latitude"]].iloc[rows]
    points = wells.frame.to_feet(table.longitude, table.latitude) * map_scale(length)[1]
    x, y = np.ascontiguousarray(points.T, np.float32)
    marker = {
        "color": values.astype(np.float32),
        "colorscale": make_colorscale(list(scale)),
        "cmin": low,
        "cmax": high,
        "size": np.where(wells.laterals.drawn[rows], 2, 6).astype(np.uint8) if lined else 4,
        "line": {"width": 0},
        "colorbar": {"title": {"text": plain(title), "side": "right"}, "tickformat": number_format, "thickness": 12},
    }
    hover = {
        "customdata": rows.tolist(),
        "text": plain("\0".join(table.well_id)).split("\0"),  # one pass, since a field has many thousands
        "hovertemplate": f"%{{text}}<br>{plain(title)}: %{{marker.color:{number_format}}}<extra></extra>",
    }
    dots = {"type": "scattergl", "x": x, "y": y, "mode": "markers", "marker": marker, "showlegend": False, **hover}
    return finished({"data": [*traces, dots], "layout": new_map(length, height).to_dict()["layout"]})
