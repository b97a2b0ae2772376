"""Loss curves for spacing, parents and vertical separation."""

import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.causal.losses import Estimate, Losses
from elbowroom.charts.finding import estimates_chart
from elbowroom.charts.theme import CAUSAL, MUTED, PARENT, SIBLING, add_band, new_figure, plain
from elbowroom.study import curves
from elbowroom.study.core import Study


def _loss_figure(study: Study, x_title: str) -> go.Figure:
    figure = new_figure(x_title, f"Loss of {study.outcome.label} (%)", hovermode="x unified")
    return figure.update_yaxes(tickformat=".0%", hoverformat=".1%", rangemode="tozero").update_xaxes(
        hoverformat=",.3~r"
    )


def _add_curve(figure: go.Figure, x: Floats, losses: Losses, name: str, colour: str, main: bool = True) -> None:
    if main:
        add_band(figure, x, losses.low, losses.high, colour)
    line = {"color": colour, "width": 3 if main else 2, "dash": "solid" if main else "dash"}
    figure.add_scatter(x=x, y=losses.loss, mode="lines", line=line, name=plain(name))


def spacing_chart(study: Study, unconstrained: bool = True) -> go.Figure:
    """An average well inside a row and at its edge, with what the data say when free of the constraint."""
    length = study.length
    figure = _loss_figure(study, f"Spacing ({length.symbol})")
    inside, edge = curves.spacing_curve(study), curves.spacing_curve(study, sides=(1,))
    _add_curve(figure, length.from_ft(inside.x), inside.losses, "Both sides", CAUSAL)
    _add_curve(figure, length.from_ft(edge.x), edge.losses, "One side", SIBLING, main=False)
    if unconstrained:
        free = curves.free_curve(study)
        figure.add_scatter(
            x=length.from_ft(free.spacing_ft),
            y=free.loss,
            mode="markers",
            name="Unconstrained",
            marker={"color": MUTED, "size": 8},
            error_y={"array": free.loss_high - free.loss, "arrayminus": free.loss - free.loss_low, "width": 0},
        )
    return figure


def parent_distance_chart(study: Study) -> go.Figure:
    figure = _loss_figure(study, f"Distance to a {curves.PARENT_YEARS:g}-year-old parent ({study.length.symbol})")
    for sides, name in (((1,), "One parent"), ((-1, 1), "One on each side")):
        curve = curves.parent_distance_curve(study, sides)
        _add_curve(figure, study.length.from_ft(curve.x), curve.losses, name, PARENT, main=len(sides) == 1)
    return figure


def parent_age_chart(study: Study) -> go.Figure:
    curve, away = curves.parent_age_curve(study), study.length.text(curves.usual_spacing_ft(study))
    figure = _loss_figure(study, "Parent's age at the child's start (years)")
    _add_curve(figure, curve.x, curve.losses, f"One parent, {away} away", PARENT)
    return figure.update_layout(showlegend=True)


def vertical_chart(study: Study) -> go.Figure:
    curve, across = curves.vertical_curve(study), study.length.text(curves.usual_spacing_ft(study) / 2)
    figure = _loss_figure(study, f"Vertical separation ({study.length.symbol})")
    _add_curve(figure, study.length.from_ft(curve.x), curve.losses, f"One sibling, {across} across", CAUSAL)
    return figure.update_layout(showlegend=True)


def well_chart(study: Study, well: int) -> go.Figure:
    """One fitted well's own curve, beside the average well's."""
    own, average = curves.spacing_curve(study, well), curves.spacing_curve(study)
    figure, x = (
        _loss_figure(study, f"Spacing, bounded on both sides ({study.length.symbol})"),
        study.length.from_ft(own.x),
    )
    _add_curve(figure, x, own.losses, "This well", CAUSAL)
    _add_curve(figure, x, average.losses, "Average well", MUTED, main=False)
    return figure.update_layout(height=300)


def separate_effects_chart(study: Study) -> go.Figure:
    rows = [
        (row.case, Estimate(row.loss, row.loss_low, row.loss_high), PARENT if "parent" in row.case else CAUSAL)
        for row in curves.separate_effects(study).itertuples()
    ]
    return estimates_chart(rows, f"Loss of {study.outcome.label} (%)", row_height=46)
