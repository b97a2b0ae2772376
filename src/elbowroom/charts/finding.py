"""The finding as one picture."""

import plotly.graph_objects as go

from elbowroom.causal.losses import Estimate
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, STRATIFIED, TRUTH, Trace, faded, finished
from elbowroom.charts.traces import quick_figure
from elbowroom.phrases import percent
from elbowroom.study.core import Study


def estimates_chart(rows: list[tuple[str, Estimate, str]], x_title: str, row_height: int = 62) -> go.Figure:
    """A dot with its interval for each (label, estimate, colour), from the top down."""
    figure = quick_figure([_dot(*row) for row in rows], x_title, "", 110 + row_height * len(rows))
    layout = figure["layout"]
    layout["xaxis"] |= {"tickformat": ".1~%", "showgrid": True, "zeroline": True, "zerolinecolor": MUTED}
    layout["xaxis"]["rangemode"] = "tozero"
    layout["yaxis"] |= {"range": [len(rows) - 0.6, -0.8], "showgrid": False, "tickfont": {"size": 14}}
    layout["margin"]["t"] = 28
    return finished(figure)


def _dot(label: str, estimate: Estimate, colour: str) -> Trace:
    arms = {"array": [estimate.high - estimate.value], "arrayminus": [estimate.value - estimate.low]}
    return {
        "type": "scatter",
        "x": [estimate.value],
        "y": [label],
        "mode": "markers+text",
        "marker": {"size": 15, "color": colour},
        "error_x": {**arms, "color": colour, "thickness": 3, "width": 0},
        "text": [percent(estimate.value)],
        "textposition": "top center",
        "textfont": {"size": 15, "color": colour, "weight": 700},
        "cliponaxis": False,
        "hovertemplate": f"{estimate.interval}<extra></extra>",
        "showlegend": False,
    }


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
        line = {"color": faded(TRUTH, 0.5), "dash": "dash"}
        figure.add_vline(truth, line=line, layer="below", annotation=note, annotation_position="top")
    return figure
