"""Simpson's paradox as pictures."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.strata import Trend
from elbowroom.charts.theme import MUTED, NAIVE, STRATIFIED, VALUE_SCALE, add_band, new_figure, plain
from elbowroom.study.strata import Strata, change_text

_MAX_DOTS = 3000
_DASHES = ("solid", "dash", "dashdot", "longdash")
_MAX_RANKED = 12


def paradox_chart(strata: Strata, height: int = 500) -> go.Figure:
    """The same wells twice: under one line, and under a line for each stratum. Tighter is always to the right."""
    wells, step, first = strata.wells, strata.measure.step, strata.bins[0]
    figure = _two_panels(strata, height)
    shown = np.sort(np.random.default_rng(0).permutation(len(wells.measure))[:_MAX_DOTS])
    figure.add_scatter(**_dots(strata, shown, MUTED))
    ends = np.array([wells.measure.min(), wells.measure.max()])
    pooled = _line(ends, wells.measure.mean(), wells.outcome.mean(), strata.pooled.slope, step)
    figure.add_scatter(**pooled, line={"color": NAIVE, "width": 5}, hoverinfo="skip", showlegend=False)

    colours = sample_colorscale(VALUE_SCALE, np.linspace(0, 1, len(first.names)))
    for code, colour in enumerate(colours):
        figure.add_scatter(**_dots(strata, shown[first.code[shown] == code], colour), xaxis="x2", legendgroup=str(code))
    table = strata.table.sort_values(["bin_0", "thin"], ascending=[False, True])
    for row, leads in zip(table.to_dict("records"), ~table.bin_0.duplicated(), strict=True):
        dash = "dot" if row["thin"] else _DASHES[row.get("bin_1", 0) % len(_DASHES)]
        names = "; ".join(plain(bins.names[row[f"bin_{n}"]]) for n, bins in enumerate(strata.bins))
        figure.add_scatter(
            **_line(np.linspace(row["least"], row["most"], 8), row["measure"], row["outcome"], row["slope"], step),
            line={
                "color": colours[row["bin_0"]],
                "width": 1.5 if row["thin"] else 7 - 2 * len(strata.bins),
                "dash": dash,
            },
            xaxis="x2",
            name=plain(first.names[row["bin_0"]]),
            legendgroup=str(row["bin_0"]),
            showlegend=leads,
            hovertemplate=f"{names}<br>{change_text(row['slope'])}, from {row['wells']:,} wells<extra></extra>",
        )
    # The averages climb towards tighter spacing even where every line falls: that is the paradox.
    averages = {"color": [colours[code] for code in table.bin_0], "line": {"color": "white", "width": 2}}
    return figure.add_scatter(
        x=table.measure * step,
        y=np.exp(table.outcome),
        xaxis="x2",
        mode="markers",
        marker=averages | {"size": 16 if len(table) <= 6 else 10},
        hoverinfo="skip",
        showlegend=False,
    )


def bin_count_chart(trends: pd.DataFrame, strata: Strata) -> go.Figure:
    """How the trend within strata moves as the first confounder is cut more finely."""
    figure = new_figure(f"Bins of {strata.bins[0].title}", _change_title(strata), showlegend=False)
    count, change = trends.index.to_numpy(float), np.expm1(trends)
    add_band(figure, count, change.low.to_numpy(), change.high.to_numpy(), STRATIFIED)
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


def _two_panels(strata: Strata, height: int) -> go.Figure:
    measure, wells = strata.measure, strata.wells
    low, high = np.quantile(wells.outcome, [0.01, 0.995]) / np.log(10)
    ends = np.array([wells.measure.min(), wells.measure.max()])
    across = {
        "title": {"text": f"{plain(measure.title)}<br>← wider · tighter →"},
        "range": (measure.step * (ends + 0.03 * np.ptp(ends) * np.array([-1, 1]))).tolist(),
        "automargin": True,
        "zeroline": False,
        "tickformat": ",~g",
    }
    headings = [
        *_heading("All wells together", strata.pooled, strata, NAIVE, 0.24),
        *_heading(f"Wells alike in {strata.held_constant}", strata.within, strata, STRATIFIED, 0.76),
    ]
    return new_figure(
        y_title=strata.yield_title,
        height=height,
        margin={"t": 88},
        xaxis=across | {"domain": [0, 0.48]},
        xaxis2=across | {"domain": [0.52, 1], "anchor": "y"},
        yaxis={"type": "log", "range": [low, high], "tickvals": _round_ticks(low, high), "tickformat": ",~r"},
        legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top", "title": plain(strata.bins[0].title)},
        annotations=headings,
    )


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


def _dots(strata: Strata, rows: Ints, colour: str) -> dict[str, Any]:
    return {
        "x": (strata.wells.measure[rows] * strata.measure.step).astype(np.float32),
        "y": np.exp(strata.wells.outcome[rows]).astype(np.float32),
        "mode": "markers",
        "marker": {"color": colour, "size": 4, "opacity": 0.35},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _line(steps: Floats, centre: float, level: float, slope: float, step: float) -> dict[str, Any]:
    return {"x": steps * step, "y": np.exp(level + slope * (steps - centre)), "mode": "lines"}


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
