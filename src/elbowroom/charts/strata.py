"""Simpson's paradox as pictures."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.strata import Trend
from elbowroom.charts.theme import (
    MUTED,
    NAIVE,
    STRATIFIED,
    VALUE_SCALE,
    Trace,
    finished,
    new_figure,
    plain,
    shared_layout,
)
from elbowroom.charts.traces import band
from elbowroom.study.strata import MOST_DOTS, Strata, change_text

_DASHES = ("solid", "dash", "dashdot", "longdash")
_THIN_STROKE = {"width": 1.5, "dash": "dot"}
_SPECK = 0.001  # of an axis
_MAX_RANKED = 12


def paradox_chart(strata: Strata, height: int = 500) -> go.Figure:
    """The same wells twice: under one line, and under a line for each stratum. Tighter is always to the right."""
    wells, first = strata.wells, strata.bins[0]
    shown = np.random.default_rng(0).permutation(len(wells.measure))[:MOST_DOTS]
    colours = sample_colorscale(VALUE_SCALE, np.linspace(0, 1, len(first.names)))
    dots = [_dots(strata, shown[first.code[shown] == code], colour, "x2") for code, colour in enumerate(colours)]
    shapes = [shape for shape in (_dots(strata, shown, MUTED, "x"), *dots) if shape["path"]]
    right = [*_bin_lines(strata, colours), _bin_averages(strata, colours)]
    traces = [_pooled_line(strata), *(trace | {"xaxis": "x2"} for trace in right)]
    return finished({"data": traces, "layout": _two_panels(strata, height) | {"shapes": shapes}})


def bin_count_chart(trends: pd.DataFrame, strata: Strata) -> go.Figure:
    """How the trend within strata moves as the first confounder is cut more finely."""
    figure = new_figure(f"{strata.bins[0].title}: number of bins", _change_title(strata), showlegend=False)
    count, change = trends.index.to_numpy(float), np.expm1(trends)
    figure.add_trace(band(count, change.low.to_numpy(), change.high.to_numpy(), STRATIFIED))
    figure.add_scatter(
        x=count,
        y=change.slope,
        mode="lines+markers",
        line={"color": STRATIFIED, "width": 3},
        marker={"size": np.where(count == len(strata.bins[0].names), 16, 7), "opacity": 1, "line": {"width": 0}},
        hovertemplate="%{x} bins: %{y:+.1%}<extra></extra>",
    )
    _add_references(figure, strata.pooled, "y")
    return figure.update_layout(xaxis={"dtick": 1}, yaxis={"tickformat": ".2~%"})


def confounding_chart(ranking: pd.DataFrame, strata: Strata) -> go.Figure:
    """A bar for each column, from the pooled trend to the trend with that column held constant."""
    top, pooled = ranking.dropna().head(_MAX_RANKED), float(np.expm1(strata.pooled.slope))
    figure = new_figure(_change_title(strata), showlegend=False)
    figure.add_bar(
        y=[plain(title.split(" (")[0]) for title in top.title],
        x=np.expm1(top.slope) - pooled,
        base=pooled,
        orientation="h",
        marker={"color": STRATIFIED},
        hovertext=[change_text(slope) for slope in top.slope],
        hovertemplate="%{y} held constant: %{hovertext}<extra></extra>",
    )
    _add_references(figure, strata.pooled, "x")
    reach = np.r_[np.expm1(top.slope), pooled, 0]
    margin = 0.12 * np.ptp(reach)
    xaxis = {"tickformat": ".2~%", "range": [reach.min() - margin, reach.max() + margin]}
    return figure.update_layout(xaxis=xaxis, yaxis={"autorange": "reversed", "type": "category"})


def _pooled_line(strata: Strata) -> Trace:
    wells = strata.wells
    ends = np.array([wells.measure.min(), wells.measure.max()])
    line = _line(ends, wells.measure.mean(), wells.outcome.mean(), strata.pooled.slope, strata.measure.step)
    return line | {"line": {"color": NAIVE, "width": 5}, "hoverinfo": "skip", "showlegend": False}


def _bin_lines(strata: Strata, colours: list[str]) -> Iterator[Trace]:
    """Coloured by the first confounder's bin, and dashed by the second's."""
    table = strata.table.sort_values(["bin_0", "thin"], ascending=[False, True])
    for row, leads in zip(table.to_dict("records"), ~table.bin_0.duplicated(), strict=True):
        names = [plain(bins.names[row[f"bin_{n}"]]) for n, bins in enumerate(strata.bins)]
        stroke = {"width": 7 - 2 * len(names), "dash": _DASHES[row.get("bin_1", 0) % len(_DASHES)]}
        steps, trend = np.linspace(row["least"], row["most"], 8), change_text(row["slope"])
        yield _line(steps, row["measure"], row["outcome"], row["slope"], strata.measure.step) | {
            "line": {"color": colours[row["bin_0"]]} | (_THIN_STROKE if row["thin"] else stroke),
            "name": names[0],
            "legendgroup": str(row["bin_0"]),
            "showlegend": leads,
            "hovertemplate": f"{'; '.join(names)}<br>{trend}, from {row['wells']:,} wells<extra></extra>",
        }


def _bin_averages(strata: Strata, colours: list[str]) -> Trace:
    """They climb towards tighter spacing even where every line falls: that is the paradox."""
    table = strata.table
    marker = {
        "color": [colours[code] for code in table.bin_0],
        "size": 16 if len(table) <= 6 else 10,
        "line": {"color": "white", "width": 2},
    }
    look = {"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip", "showlegend": False}
    return look | {"x": table.measure.to_numpy() * strata.measure.step, "y": np.exp(table.outcome.to_numpy())}


def _two_panels(strata: Strata, height: int) -> dict[str, Any]:
    measure, wells = strata.measure, strata.wells
    low, high = np.quantile(wells.outcome, [0.01, 0.995]) / np.log(10)
    ends = np.array([wells.measure.min(), wells.measure.max()])
    layout = shared_layout(measure.title, strata.yield_title, height)
    across = layout["xaxis"] | {
        "range": (measure.step * (ends + 0.03 * np.ptp(ends) * np.array([-1, 1]))).tolist(),
        "tickformat": ",~g",
    }
    across["title"]["text"] += "<br>← wider · tighter →"
    upwards = {"type": "log", "range": [low, high], "tickvals": _round_ticks(low, high), "tickformat": ",~r"}
    headings = [
        *_heading("All wells together", strata.pooled, strata, NAIVE, 0.24),
        *_heading(f"Wells alike in {strata.held_constant}", strata.within, strata, STRATIFIED, 0.76),
    ]
    return layout | {
        "margin": {"l": 84, "r": 160, "t": 88, "b": 76},
        "xaxis": across | {"domain": [0, 0.48]},
        "xaxis2": across | {"domain": [0.52, 1], "anchor": "y"},
        "yaxis": layout["yaxis"] | upwards,
        "legend": {
            "x": 1.01,
            "y": 1,
            "yanchor": "top",
            "tracegroupgap": 0,
            "title": {"text": "<br>".join(map(plain, wrap(strata.bins[0].title, 20)))},
        },
        "annotations": headings,
    }


def _round_ticks(low: float, high: float) -> list[float]:
    """Values for a logarithmic axis that runs between these powers of ten."""
    steps = (1, 1.5, 2, 3, 5, 7) if high - low > 0.6 else (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8)
    return [step * 10.0**power for power in range(int(np.floor(low)), int(np.ceil(high))) for step in steps]


def _heading(title: str, trend: Trend, strata: Strata, colour: str, x: float) -> list[dict[str, Any]]:
    arrow = "↗ " if trend.slope > 0 else "↘ " if trend.slope < 0 else ""
    interval = f" (95% interval {change_text(trend.low)} to {change_text(trend.high)})" if arrow else ""
    lines = [
        (f"<b>{plain(title)}</b>", 58, {"size": 15}),
        (f"<b>{arrow}{change_text(trend.slope)}</b>", 22, {"size": 28, "color": colour}),
        (f"for {strata.measure.step_text}{interval}", 6, {"size": 12}),
    ]
    place = {"xref": "paper", "yref": "paper", "x": x, "y": 1, "xanchor": "center", "yanchor": "bottom"}
    return [place | {"text": text, "yshift": up, "font": font, "showarrow": False} for text, up, font in lines]


def _dots(strata: Strata, rows: Ints, colour: str, axis: str) -> dict[str, Any]:
    """One path of specks under a wide stroke. As markers, they would double the time that a redraw takes."""
    across = strata.wells.measure * strata.measure.step
    x, y = across[rows], np.exp(strata.wells.outcome[rows])
    corners = np.column_stack([x, y, x + _SPECK * np.ptp(across), y * (1 + _SPECK)])
    path = "".join("M{0:.6g},{1:.6g}H{2:.6g}V{3:.6g}H{0:.6g}Z".format(*speck) for speck in corners.tolist())
    look = {"line": {"color": colour, "width": 3}, "fillcolor": colour, "opacity": 0.5, "layer": "between"}
    return look | {"type": "path", "path": path, "xref": axis, "yref": "y"}


def _line(steps: Floats, centre: float, level: float, slope: float, step: float) -> Trace:
    return {"type": "scatter", "mode": "lines", "x": steps * step, "y": np.exp(level + slope * (steps - centre))}


def _change_title(strata: Strata) -> str:
    return f"Change for {strata.measure.step_text} (%)"


def _add_references(figure: go.Figure, pooled: Trend, axis: str) -> None:
    """Lines at no change and at the pooled trend, across the figure at these values of `axis`."""
    other, raw = "y" if axis == "x" else "x", float(np.nan_to_num(np.expm1(pooled.slope)))
    for at, line in ((0, {"color": MUTED, "width": 1}), (raw, {"color": NAIVE, "width": 2, "dash": "dash"})):
        span = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
        figure.add_shape(type="line", line=line, **span)
    place = {axis: raw, other: 1, f"{other}ref": "paper", "xanchor": "center" if axis == "x" else "right"}
    figure.add_annotation(text="All wells together", font={"color": NAIVE}, showarrow=False, yanchor="bottom", **place)
