"""The finding as one picture."""

import plotly.graph_objects as go

from elbowroom.causal.losses import Estimate
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, STRATIFIED, TRUTH, new_figure
from elbowroom.phrases import percent
from elbowroom.study.core import Study


def estimates_chart(rows: list[tuple[str, Estimate, str]], x_title: str, row_height: int = 62) -> go.Figure:
    """A dot with its interval for each (label, estimate, colour), from the top down."""
    figure = new_figure(x_title, height=110 + row_height * len(rows), showlegend=False)
    for label, estimate, colour in rows:
        arms = {"array": [estimate.high - estimate.value], "arrayminus": [estimate.value - estimate.low]}
        figure.add_scatter(
            x=[estimate.value],
            y=[label],
            mode="markers",
            marker={"size": 15, "color": colour},
            error_x={**arms, "color": colour, "thickness": 3, "width": 0},
            hovertemplate=f"{estimate.interval}<extra></extra>",
        )
        font = {"size": 16, "color": colour, "weight": 700}
        beside = {"xanchor": "left", "xshift": 10, "showarrow": False}
        figure.add_annotation(x=estimate.high, y=label, text=percent(estimate.value), font=font, **beside)
    figure.add_vline(0, line={"color": MUTED, "width": 1})
    figure.update_xaxes(tickformat=".0%", showgrid=True)
    return figure.update_yaxes(range=[len(rows) - 0.5, -0.7], showgrid=False, tickfont={"size": 14})


def finding_chart(study: Study) -> go.Figure:
    """Naive, stratified and causal estimates of the average well's loss."""
    finding = study.result.finding
    figure = estimates_chart(
        [
            ("Raw trend (naive)", finding.naive, NAIVE),
            ("Within rock tiers (stratified)", finding.stratified, STRATIFIED),
            ("Elbowroom (causal)", finding.headline, CAUSAL),
        ],
        f"Average well's loss of {study.outcome.label} (%); left of zero, neighbours seem to help",
    )
    if study.truth is not None:
        truth = float(study.result.wells[["well_id"]].merge(study.truth.table).true_loss.mean())
        note = {"text": f"Synthetic truth {percent(truth)}", "font": {"color": TRUTH}, "yanchor": "bottom"}
        figure.add_vline(truth, line={"color": TRUTH, "dash": "dash"}, annotation=note, annotation_position="top")
    return figure
