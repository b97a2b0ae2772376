"""Log tracks, crossplots and the mode map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, Trace, faded, finished, new_figure, plain, shared_layout
from elbowroom.geology.facies.calibration import evenly
from elbowroom.geology.facies.model import Calls
from elbowroom.geology.facies.modes import ModeMap
from elbowroom.geology.logs.log import Log, titled
from elbowroom.units import Length

# Okabe and Ito's colours, then Tol's.
_COLOURS = [
    "#0072B2",
    "#56B4E9",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#F0E442",
    "#D55E00",
    "#882255",
    "#999933",
    "#7F6FD0",
]
MOST_DOTS = 2000
_MOST_DEPTHS = 4000
_GAP = 0.025


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    return dict(zip(classes, cycle(_COLOURS)))


@dataclass(frozen=True, eq=False)
class _Track:
    """Its traces have no depths yet, and `axis` is what its own axis needs beyond the others'."""

    title: str
    traces: list[Trace]
    axis: dict[str, Any]
    width: float = 1.0


def log_tracks(calls: Calls, curves: Sequence[str], known: pd.Series, length: Length, height: int = 540) -> go.Figure:
    """Each curve, then any `known` facies, the predicted ones, and each class's probability."""
    log, colours, rows = calls.log, class_colours(list(calls.probabilities)), _drawn_rows(calls)
    strips = {"Known": known, "Predicted": calls.facies} if known.notna().any() else {"Predicted": calls.facies}
    tracks = [
        *(_curve_track(log, name, rows) for curve in curves if (name := log.find(curve))),
        *(_class_track(title, classes.iloc[rows], colours) for title, classes in strips.items()),
        _probability_track(calls.probabilities.iloc[rows], colours),
    ]
    depth, layout = length.from_ft(log.depth_ft[rows]), shared_layout("", f"Depth ({length.symbol})", height)
    layout["yaxis"] |= {"range": [depth[-1], depth[0]], "tickformat": ","}
    layout["margin"] |= {"t": 72, "b": 10, "r": 150}
    layout["legend"] = {"x": 1, "y": 1, "traceorder": "normal"}
    placed = [
        trace | {"y": depth, "xaxis": _numbered("x", place)}
        for place, track in enumerate(tracks)
        for trace in track.traces
    ]
    return finished({"data": placed, "layout": layout | dict(_track_axes(tracks)) | {"showlegend": True}})


def _drawn_rows(calls: Calls) -> Ints:
    """An even sample from the first classed depth to the last, downwards."""
    classed = np.flatnonzero(calls.curves_used > 0)
    rows = np.arange(classed[0], classed[-1] + 1)
    return rows[np.argsort(calls.log.depth_ft[rows])][evenly(len(rows), _MOST_DEPTHS)]


def _numbered(axis: str, place: int) -> str:
    return f"{axis}{place + 1}" if place else axis


def _track_axes(tracks: Sequence[_Track]) -> Iterator[tuple[str, dict[str, Any]]]:
    widths = [track.width for track in tracks]
    edges = np.cumsum([0, *widths]) / sum(widths)
    shared = {"anchor": "y", "side": "top", "fixedrange": True, "nticks": 3, "tickangle": 0, "zeroline": False}
    for place, track in enumerate(tracks):
        title = {"text": plain(track.title).replace(" (", "<br>("), "font": {"size": 12}, "standoff": 8}
        own = {"domain": [edges[place], edges[place + 1] - _GAP * track.width], "title": title}
        yield _numbered("xaxis", place), shared | own | track.axis


def _curve_track(log: Log, name: str, rows: Ints) -> _Track:
    values, filled = log.curves[name].to_numpy(np.float32)[rows], log.was_filled([name])[rows, 0]
    shared = {"type": "scatter", "mode": "lines", "hovertemplate": "%{x:,.3~r} at %{y:,.1f}<extra></extra>"}
    measured = {"x": np.where(filled, np.nan, values), "line": {"color": MUTED, "width": 1.2}, "showlegend": False}
    traces = [shared | measured]
    if filled.any():
        line = {"color": NAIVE, "width": 1.2, "dash": "dot"}
        traces.append(shared | {"x": np.where(filled, values, np.nan), "line": line, "name": f"{plain(name)}, filled"})
    return _Track(log.title(name), traces, _log_axis(values) if log.is_logarithmic(name) else {})


def _log_axis(values: Floats) -> dict[str, Any]:
    """At least two ticks, and few enough for a narrow track."""
    powers = np.log10(values[values > 0]) if (values > 0).any() else np.zeros(1)
    low, high = int(np.floor(powers.min())), int(np.floor(powers.max())) + 1
    ticks = 10.0 ** np.arange(low, high + 1, 1 + (high - low) // 4)
    return {
        "type": "log",
        "range": [low - 0.1 * (high - low), high + 0.1 * (high - low)],
        "tickvals": ticks,
        "tickformat": ",~r",
    }


def _class_track(title: str, classes: pd.Series, colours: Mapping[str, str]) -> _Track:
    code, count = pd.Index(list(colours)).get_indexer(classes), len(colours)
    steps = [[(place + edge) / count, colour] for place, colour in enumerate(colours.values()) for edge in (0, 1)]
    strip = {"type": "heatmap", "z": np.where(code < 0, np.nan, code + 0.5)[:, None].astype(np.float32)}
    look = {"colorscale": steps, "zmin": 0, "zmax": count, "showscale": False, "hoverinfo": "skip"}
    return _Track(title, [strip | look], {"tickvals": [0], "ticktext": [" "], "showgrid": False}, width=0.5)


def _probability_track(probabilities: pd.DataFrame, colours: Mapping[str, str]) -> _Track:
    stacked = {"type": "scatter", "mode": "lines", "stackgroup": "chance", "orientation": "h"}
    traces = [
        stacked
        | {
            "x": chance.to_numpy(np.float32),
            "line": {"width": 0, "color": colours[name]},
            "fillcolor": colours[name],
            "name": plain(name),
            "hovertemplate": "%{x:.0%}",
        }
        for name, chance in probabilities.fillna(0).items()
    ]
    return _Track("Probability", traces, {"range": [0, 1], "tickvals": [0.25, 0.75], "tickformat": ".0%"})


def crossplot(wells: Sequence[Calls], x: str, y: str, height: int = 480) -> go.Figure:
    """An even sample of depths as measured, coloured by predicted facies."""
    logs = [calls.log for calls in wells]
    values, facies = np.vstack([log.scaled([x, y]) for log in logs]), pd.concat([calls.facies for calls in wells])
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))
    rows = rows[evenly(len(rows), MOST_DOTS)]
    logarithmic = [any(log.is_logarithmic(curve) for log in logs) for curve in (x, y)]
    values[:, logarithmic] = 10 ** values[:, logarithmic]
    figure = new_figure(titled(logs, x), titled(logs, y), height, showlegend=True, legend_itemsizing="constant")
    for name, colour in class_colours(list(wells[0].probabilities)).items():
        across, up = values[rows[facies.to_numpy()[rows] == name]].T
        figure.add_scatter(
            x=across, y=up, mode="markers", marker={"color": faded(colour, 0.7), "size": 5}, name=plain(name)
        )
    kinds = ["log" if is_log else "linear" for is_log in logarithmic]
    return figure.update_xaxes(type=kinds[0]).update_yaxes(type=kinds[1])


def mode_chart(modes: ModeMap, classes: Mapping[int, str], colours: Mapping[str, str], height: int = 380) -> go.Figure:
    """Density along Kittler's path, with the typical samples of each peak that is a class."""
    density = np.exp(modes.log_density - modes.log_density.max())
    figure = new_figure("Samples, in the order of the path", "Density (highest = 1)", height, showlegend=False)
    figure.add_scatter(y=density, mode="lines", line={"color": MUTED, "width": 1}, hoverinfo="skip")
    for peak in modes.peaks:
        if name := classes.get(peak.number):
            line = {"color": colours.get(name, CAUSAL), "width": 3}
            figure.add_scatter(
                x0=peak.start, y=density[peak.start : peak.end], mode="lines", line=line, name=plain(name)
            )
    tops, numbers = [peak.top for peak in modes.peaks], [str(peak.number) for peak in modes.peaks]
    figure.add_scatter(x=tops, y=density[tops], text=numbers, mode="text", textposition="top center", cliponaxis=False)
    # After the last peak the path only slides down through the leftovers.
    shown = min(len(density), int(1.25 * max(peak.end for peak in modes.peaks)))
    figure.update_xaxes(range=[-0.02 * shown, shown])
    low = np.log10(np.quantile(density[:shown], 0.02))
    return figure.update_yaxes(
        type="log", range=[1.1 * low, 0.03 - 0.1 * low], dtick=1 if low < -2 else "D2", tickformat="~g"
    )


def filling_chart(held_out: pd.DataFrame, title: str, logarithmic: bool, height: int = 380) -> go.Figure:
    """Modelled against measured, in wells that the model had not seen."""
    values = held_out[["measured", "modelled"]].to_numpy()[evenly(len(held_out), MOST_DOTS)]
    measured, modelled = (10**values if logarithmic else values).T
    figure = new_figure(f"{title}, measured", f"{title}, modelled", height, showlegend=False)
    ends = [measured.min(), measured.max()]
    figure.add_scatter(x=measured, y=modelled, mode="markers", marker={"color": faded(CAUSAL, 0.4), "size": 4})
    figure.add_scatter(x=ends, y=ends, mode="lines", line={"color": MUTED, "dash": "dash"}, hoverinfo="skip")
    kind = "log" if logarithmic else "linear"
    return figure.update_xaxes(type=kind).update_yaxes(type=kind)
