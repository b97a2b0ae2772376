"""How the loss and the volumes of a plan unfold."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.causal.losses import as_loss
from elbowroom.charts.theme import CAUSAL, MUTED, faded, finished
from elbowroom.charts.traces import line, quick_figure, shades
from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.horizons import Horizons
from elbowroom.study.core import Study
from elbowroom.study.plans import observed_type_curves, plan_basis

_SHOWN_MONTHS = 120


def loss_growth_chart(study: Study, appraisal: Appraisal) -> go.Figure:
    """The average fitted well's loss by horizon: as measured, and as the plan carries it on."""
    horizons, profile = plan_basis(study).horizons, appraisal.timeline.profile
    effect = -np.log1p(-study.result.wells.loss.to_numpy())
    if horizons is not None:
        # The curve starts from the same wells, and the same fit of them, as the dots.
        effect, at_window = effect[horizons.same_wells], horizons.losses[profile.window_months].value
        effect = effect * max(at_window, 0) / as_loss(effect).mean()
    months = min(_SHOWN_MONTHS, profile.life_months)
    kept = profile.monthly(np.quantile(effect, (np.arange(50) + 0.5) / 50)).mean(axis=0).cumsum()[:months]
    loss, age = 1 - kept / profile.stand_alone[1 : months + 1], np.arange(1.0, months + 1)
    traces = [line(age, loss, "As the plan takes it", MUTED, dash="dash", hovertemplate="%{y:.0%}")]
    figure = quick_figure(traces + _measured(horizons), "Months on line", "Loss of cumulative volume (%)", 340)
    figure["layout"]["yaxis"] |= {"tickformat": ".0%", "rangemode": "tozero"}
    figure["layout"]["xaxis"]["dtick"] = 12
    figure["layout"]["showlegend"] = True
    return finished(figure)


def type_curves_chart(study: Study, appraisal: Appraisal) -> go.Figure:
    """The average planned well's cumulative volume at several spacings, shaded where it is extrapolated."""
    layouts, profile = appraisal.layouts, appraisal.timeline.profile
    months = min(_SHOWN_MONTHS, profile.life_months)
    steps = np.unique(np.linspace(1, layouts.steps - 1, 7).round()[[1, 2, 3, 5]].astype(int))
    curves = {
        study.length.text(float(appraisal.spacing_ft[step])): np.r_[
            0, appraisal.monthly[layouts.layout == step, :months].mean(axis=0).cumsum()
        ]
        for step in steps
    }
    figure = _curves(np.arange(months + 1.0), curves, f"Mean cumulative ({study.outcome.unit})", ",.3~r")
    backed = plan_basis(study).history_months or profile.window_months
    shade = {"type": "rect", "yref": "paper", "x0": backed, "x1": months, "y0": 0, "y1": 1, "line": {"width": 0}}
    label = {"x": months, "xanchor": "right", "yref": "paper", "y": 0.03, "showarrow": False, "font": {"color": MUTED}}
    figure["layout"]["shapes"] = [shade | {"fillcolor": faded(MUTED, 0.14)}]
    figure["layout"]["annotations"] = [label | {"text": "Extrapolation (modified Arps)"}]
    return finished(figure)


def observed_type_curves_chart(study: Study) -> go.Figure | None:
    """What drilled wells made, by spacing, over what their rock would give alone. None without monthly data."""
    table = observed_type_curves(study)
    if table is None:
        return None
    curves = {name: table[name].to_numpy() for name in table}
    return finished(_curves(table.index.to_numpy(float), curves, "Cumulative (% of a lone well's outcome)", ".0%"))


def _curves(months: Floats, curves: dict[str, Floats], y_title: str, number_format: str) -> dict[str, Any]:
    traces = [
        line(months, values, name, colour, hovertemplate=f"%{{y:{number_format}}}")
        for (name, values), colour in zip(curves.items(), shades(len(curves)), strict=True)
    ]
    figure = quick_figure(traces, "Months on line", y_title, 340)
    figure["layout"]["yaxis"]["tickformat"] = number_format
    figure["layout"]["xaxis"]["dtick"] = 12
    return figure


def _measured(horizons: Horizons | None) -> list[dict[str, object]]:
    if horizons is None:
        return []
    value, low, high = np.array([[each.value, each.low, each.high] for each in horizons.losses.values()]).T
    return [
        {
            "type": "scatter",
            "x": list(horizons.losses),
            "y": value,
            "mode": "markers",
            "name": f"Measured on the same {horizons.same_wells.sum():,} wells, with 95% interval",
            "marker": {"color": CAUSAL, "size": 10},
            "error_y": {"array": high - value, "arrayminus": value - low, "color": CAUSAL, "width": 0},
            "hovertemplate": "%{x} months: %{y:.1%}<extra></extra>",
        }
    ]
