"""Log tracks, crossplots and the mode map."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, faded, new_figure, plain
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
_MOST_DEPTHS, _MOST_DOTS = 4000, 6000
_GAP = 0.012


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    return dict(zip(classes, cycle(_COLOURS)))


def log_tracks(calls: Calls, curves: Sequence[str], known: pd.Series, length: Length, height: int = 620) -> go.Figure:
    """Each curve, then any `known` facies, the predicted ones, and each class's probability."""
    log, colours = calls.log, class_colours(list(calls.probabilities))
    rows = np.flatnonzero(calls.curves_used > 0)
    rows = np.arange(rows[0], rows[-1] + 1)
    rows = rows[np.argsort(log.depth_ft[rows])][evenly(len(rows), _MOST_DEPTHS)]
    depth, drawn = length.from_ft(log.depth_ft[rows]), [name for curve in curves if (name := log.find(curve))]
    strips = {"Known": known, "Predicted": calls.facies} if known.notna().any() else {"Predicted": calls.facies}
    titles = [log.title(name).replace(" (", "\n(") for name in drawn] + [*strips, "Probability"]
    figure = _tracks(titles, [1.0] * len(drawn) + [0.5] * len(strips) + [1.0], f"Depth ({length.symbol})", height)
    for track, name in enumerate(drawn, 1):
        _add_curve(figure, log, name, rows, depth, track)
    for track, classes in enumerate(strips.values(), len(drawn) + 1):
        _add_strip(figure, classes.iloc[rows], depth, colours, track)
    for name, chance in calls.probabilities.iloc[rows].fillna(0).items():
        figure.add_scatter(
            x=chance.to_numpy(np.float32),
            y=depth,
            xaxis=f"x{len(titles)}",
            stackgroup="chance",
            orientation="h",
            line={"width": 0, "color": colours[name]},
            fillcolor=colours[name],
            name=plain(name),
            hovertemplate="%{x:.0%}",
        )
    figure.layout[f"xaxis{len(titles)}"].update(range=[0, 1], tickvals=[0.25, 0.75], tickformat=".0%")
    return figure.update_yaxes(range=[depth[-1], depth[0]], tickformat=",")


def _tracks(titles: Sequence[str], widths: Sequence[float], depth_title: str, height: int) -> go.Figure:
    edges = np.cumsum([0, *widths]) / sum(widths)
    axes = {
        f"xaxis{track}": {
            "domain": [edges[track - 1], edges[track] - _GAP],
            "title": {"text": plain(title).replace("\n", "<br>"), "font": {"size": 12}},
            "anchor": "y",
            "automargin": True,
            "fixedrange": True,
            "nticks": 4,
            "tickangle": 0,
            "zeroline": False,
        }
        for track, title in enumerate(titles, 1)
    }
    return new_figure("", depth_title, height, showlegend=True, legend_traceorder="normal", **axes)


def _add_curve(figure: go.Figure, log: Log, name: str, rows: Ints, depth: Floats, track: int) -> None:
    values = log.curves[name].to_numpy(np.float32)[rows]
    filled = log.filled[name].to_numpy()[rows] if name in log.filled else np.zeros(len(rows), bool)
    shared = {
        "y": depth,
        "xaxis": f"x{track}",
        "mode": "lines",
        "hovertemplate": "%{x:,.3~r} at %{y:,.1f}<extra></extra>",
    }
    figure.add_scatter(
        x=np.where(filled, np.nan, values), line={"color": MUTED, "width": 1.2}, showlegend=False, **shared
    )
    if filled.any():
        line = {"color": NAIVE, "width": 1.2, "dash": "dot"}
        figure.add_scatter(x=np.where(filled, values, np.nan), line=line, name=f"{plain(name)}, filled", **shared)
    if log.is_logarithmic(name):
        figure.layout[f"xaxis{track}"].update(type="log", dtick=1)


def _add_strip(figure: go.Figure, classes: pd.Series, depth: Floats, colours: Mapping[str, str], track: int) -> None:
    code, count = pd.Index(list(colours)).get_indexer(classes), len(colours)
    steps = [((place + edge) / count, colour) for place, colour in enumerate(colours.values()) for edge in (0, 1)]
    figure.add_heatmap(
        z=np.where(code < 0, np.nan, code + 0.5)[:, None],
        y=depth,
        xaxis=f"x{track}",
        colorscale=steps,
        zmin=0,
        zmax=count,
        showscale=False,
        hoverinfo="skip",
    )
    figure.layout[f"xaxis{track}"].update(tickvals=[0], ticktext=[" "], showgrid=False)


def crossplot(wells: Sequence[Calls], x: str, y: str, height: int = 480) -> go.Figure:
    """An even sample of depths as measured, coloured by predicted facies."""
    logs = [calls.log for calls in wells]
    values, facies = np.vstack([log.scaled([x, y]) for log in logs]), pd.concat([calls.facies for calls in wells])
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))
    rows = rows[evenly(len(rows), _MOST_DOTS)]
    logarithmic = [any(log.is_logarithmic(curve) for log in logs) for curve in (x, y)]
    values[:, logarithmic] = 10 ** values[:, logarithmic]
    figure = new_figure(titled(logs, x), titled(logs, y), height, showlegend=True, legend_itemsizing="constant")
    for name, colour in class_colours(list(wells[0].probabilities)).items():
        across, up = values[rows[facies.to_numpy()[rows] == name]].T
        figure.add_scattergl(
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
    values = held_out[["measured", "modelled"]].to_numpy()[evenly(len(held_out), _MOST_DOTS)]
    measured, modelled = (10**values if logarithmic else values).T
    figure, ends = (
        new_figure(f"{title}, measured", f"{title}, modelled", height, showlegend=False),
        np.sort(measured)[[0, -1]],
    )
    figure.add_scattergl(x=measured, y=modelled, mode="markers", marker={"color": faded(CAUSAL, 0.4), "size": 4})
    figure.add_scattergl(x=ends, y=ends, mode="lines", line={"color": MUTED, "dash": "dash"}, hoverinfo="skip")
    kind = "log" if logarithmic else "linear"
    return figure.update_xaxes(type=kind).update_yaxes(type=kind)
