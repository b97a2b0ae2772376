"""Loss curves for spacing, parents and vertical separation."""

import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.causal.losses import Estimate, Losses
from elbowroom.charts.finding import estimates_chart
from elbowroom.charts.theme import CAUSAL, MUTED, PARENT, SIBLING, Trace, finished
from elbowroom.charts.traces import band, line, quick_figure
from elbowroom.study import curves
from elbowroom.study.core import Study


def spacing_chart(study: Study) -> go.Figure:
    """An average well inside a row and at its edge, with what the data say when free of the constraint."""
    length, free = study.length, curves.free_curve(study)
    inside, edge = curves.spacing_curve(study), curves.spacing_curve(study, sides=(1,))
    x = length.from_ft(inside.x)
    arms = {"array": (free.loss_high - free.loss).tolist(), "arrayminus": (free.loss - free.loss_low).tolist()}
    data_alone = {
        "type": "scatter",
        "x": length.from_ft(free.spacing_ft.to_numpy()),
        "y": free.loss.to_numpy(),
        "mode": "markers",
        "name": "The data alone",
        "marker": {"color": MUTED, "size": 8},
        "error_y": {**arms, "color": MUTED, "width": 0},
    }
    traces = [*_banded(x, inside.losses, "Both sides", CAUSAL), _dashed(x, edge.losses, "One side", SIBLING)]
    return _loss_figure(study, [*traces, data_alone], f"Spacing ({length.symbol})")


def parent_distance_chart(study: Study) -> go.Figure:
    one, two = (curves.parent_distance_curve(study, sides) for sides in ((1,), (-1, 1)))
    x = study.length.from_ft(one.x)
    traces = [*_banded(x, one.losses, "One parent", PARENT), _dashed(x, two.losses, "One on each side", PARENT)]
    return _loss_figure(study, traces, f"Distance to a {curves.PARENT_YEARS:g}-year-old parent ({study.length.symbol})")


def parent_age_chart(study: Study) -> go.Figure:
    curve, away = curves.parent_age_curve(study), study.length.text(curves.usual_spacing_ft(study))
    traces = _banded(curve.x, curve.losses, f"One parent, {away} away", PARENT)
    return _loss_figure(study, traces, "Parent's age at the child's start (years)")


def vertical_chart(study: Study) -> go.Figure:
    curve, across = curves.vertical_curve(study), study.length.text(curves.usual_spacing_ft(study) / 2)
    traces = _banded(study.length.from_ft(curve.x), curve.losses, f"One sibling, {across} across", CAUSAL)
    return _loss_figure(study, traces, f"Vertical separation ({study.length.symbol})")


def well_chart(study: Study, well: int) -> go.Figure:
    """One fitted well's own curve, beside the average well's."""
    own, average = curves.spacing_curve(study, well), curves.spacing_curve(study)
    x = study.length.from_ft(own.x)
    traces = [*_banded(x, own.losses, "This well", CAUSAL), _dashed(x, average.losses, "Average well", MUTED)]
    return _loss_figure(study, traces, f"Spacing, inside a row ({study.length.symbol})", height=290)


def separate_effects_chart(study: Study) -> go.Figure:
    rows = [
        (row.case, Estimate(row.loss, row.loss_low, row.loss_high), PARENT if "parent" in row.case else CAUSAL)
        for row in curves.separate_effects(study).itertuples()
    ]
    return estimates_chart(rows, f"Loss of {study.outcome.label} (%)", row_height=50)


def _loss_figure(study: Study, traces: list[Trace], x_title: str, height: int = 360) -> go.Figure:
    figure = quick_figure(traces, x_title, f"Loss of {study.outcome.label} (%)", height)
    figure["layout"] |= {"hovermode": "x unified", "showlegend": True}
    figure["layout"]["xaxis"] |= {"tickformat": ",", "hoverformat": ",.3~r"}
    figure["layout"]["yaxis"] |= {"tickformat": ".1~%", "hoverformat": ".1%", "rangemode": "tozero"}
    return finished(figure)


def _banded(x: Floats, losses: Losses, name: str, colour: str) -> list[Trace]:
    return [band(x, losses.low, losses.high, colour), line(x, losses.loss, name, colour, width=3)]


def _dashed(x: Floats, losses: Losses, name: str, colour: str) -> Trace:
    return line(x, losses.loss, name, colour, dash="dash")
