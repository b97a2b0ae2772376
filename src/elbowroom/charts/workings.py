"""How the fit works, and how far its answer moves."""

from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from elbowroom.causal.strata import quantile_bins
from elbowroom.charts.theme import CAUSAL, MUTED, PARENT, SIBLING, faded, new_figure, plain
from elbowroom.study.core import Study
from elbowroom.study.workings import pad_surprises

_KINDS = {"As expected": faded(MUTED, 0.45), "Unusually tight": PARENT, "Unusually wide": SIBLING}
_BINS, _MAX_DOTS = 12, 2000


def expected_spacing_chart(study: Study) -> go.Figure:
    """Each pad's spacing against what its rock, design and place would lead one to expect."""
    pads, length = pad_surprises(study), study.length
    figure = new_figure(
        f"Expected equivalent spacing ({length.symbol})", f"Actual equivalent spacing ({length.symbol})"
    )
    ends = length.from_ft(np.array([pads.actual_ft.min(), pads.actual_ft.max()]))
    figure.add_scatter(x=ends, y=ends, mode="lines", line={"color": MUTED, "width": 1}, showlegend=False)
    shown = pads.iloc[:: len(pads) // _MAX_DOTS + 1]
    for kind, colour in _KINDS.items():
        rows = shown[shown.kind == kind]
        figure.add_scatter(
            x=length.from_ft(rows.expected_ft),
            y=length.from_ft(rows.actual_ft),
            mode="markers",
            name=kind,
            marker={"color": colour, "size": 6},
            text=[f"Pad of {plain(well)} ({n} wells)" for well, n in zip(rows.well_id, rows.wells, strict=True)],
            hovertemplate="%{text}<br>Expected %{x:,.0f}, actual %{y:,.0f}<extra></extra>",
        )
    ticks = {"type": "log", "tickvals": [50, 100, 200, 300, 500, 1000, 2000, 5000], "tickformat": ","}
    return figure.update_xaxes(**ticks).update_yaxes(**ticks)


def residual_chart(study: Study) -> go.Figure:
    """Unexpected production against unexpected crowding: the slope is the effect."""
    wells = study.result.wells
    crowding, surprise = (wells.exposure - wells.expected_exposure).to_numpy(), wells.yield_surprise.to_numpy()
    figure = new_figure("Unexpected crowding (extra close neighbours)", "Unexpected production (%)")
    shown = slice(None, None, len(wells) // _MAX_DOTS + 1)
    dots = {"color": faded(MUTED, 0.3), "size": 4}
    figure.add_scatter(x=crowding[shown], y=np.expm1(surprise[shown]), mode="markers", marker=dots, name="Wells")
    means = (
        wells.assign(crowding=crowding).groupby(quantile_bins(crowding, _BINS))[["crowding", "yield_surprise"]].mean()
    )
    figure.add_scatter(
        x=means.crowding,
        y=np.expm1(means.yield_surprise),
        mode="lines+markers",
        name="Their average",
        line={"color": CAUSAL, "width": 3},
        marker={"size": 9},
    )
    return figure.update_yaxes(tickformat="+.0%", range=np.expm1(np.quantile(surprise, [0.01, 0.99])).tolist())


def alternatives_chart(study: Study) -> go.Figure:
    """The headline under other curves and controls, over its own interval."""
    fit = study.result
    values = dict(fit.alternatives)
    if fit.finding.within_pads is not None:
        values["Comparing wells within pads only"] = fit.finding.within_pads.value
    values["Comparing whole pads only"] = fit.finding.between_pads.value
    headline = fit.finding.headline
    figure = new_figure("Average well's loss (%)", height=110 + 42 * len(values))
    figure.add_vrect(headline.low, headline.high, fillcolor=faded(CAUSAL), line_width=0)
    figure.add_vline(headline.value, line={"color": CAUSAL, "width": 1})
    labels = ["<br>".join(wrap(label, 24)) for label in values]
    figure.add_scatter(x=list(values.values()), y=labels, mode="markers", marker={"color": CAUSAL, "size": 10}, name="")
    return figure.update_xaxes(tickformat=".0%", rangemode="tozero").update_yaxes(autorange="reversed")
