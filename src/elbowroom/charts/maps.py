"""Maps on projected axes, which need no tiles from the internet."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.theme import LOSS_SCALE, MUTED, new_figure, plain
from elbowroom.units import FT_PER_MILE, Length
from elbowroom.wells import WellSet

_SHADES = 10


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
    laterals = wells.laterals
    ends = np.stack([laterals.heel[rows], laterals.toe[rows], np.full((len(rows), 2), np.nan)], axis=1)
    x, y = (ends.reshape(-1, 2) * map_scale(length)[1]).astype(np.float32).T
    line = {"color": colour, "width": width}
    figure.add_scattergl(x=x, y=y, mode="lines", line=line, hoverinfo="skip", name=plain(name), showlegend=bool(name))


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
    figure, known = new_map(length, height), np.isfinite(values)
    add_laterals(figure, wells, np.setdiff1d(np.arange(len(wells)), rows[known]), length, width=0.6)
    rows, values = rows[known], values[known]
    low, high = limits or (np.quantile(values, [0.02, 0.98]).tolist() if len(values) else (0.0, 1.0))
    high = max(high, low + 1e-9)
    # A WebGL line has one colour, so the laterals are drawn in a few shades.
    shade = ((values - low) / (high - low) * _SHADES).clip(0, _SHADES - 1).astype(int)
    for level, colour in enumerate(sample_colorscale(list(scale), (np.arange(_SHADES) + 0.5) / _SHADES)):
        add_laterals(figure, wells, rows[shade == level], length, colour, width=1.6)
    table = wells.table.iloc[rows]
    x, y = (wells.frame.to_feet(table.longitude, table.latitude) * map_scale(length)[1]).astype(np.float32).T
    colourbar = {
        "title": {"text": plain(title), "side": "right"},
        "tickformat": number_format,
        "thickness": 12,
    }
    figure.add_scattergl(
        x=x,
        y=y,
        mode="markers",
        marker={
            "color": values.astype(np.float32),
            "colorscale": list(scale),
            "cmin": low,
            "cmax": high,
            "size": np.where(wells.laterals.drawn[rows], 2, 6).astype(np.uint8),
            "line": {"width": 0},
            "colorbar": colourbar,
        },
        customdata=rows.tolist(),
        text=np.array([plain(name) for name in table.well_id]),
        hovertemplate=f"%{{text}}<br>{plain(title)}: %{{marker.color:{number_format}}}<extra></extra>",
        showlegend=False,
    )
    return figure
