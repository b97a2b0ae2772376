"""Estimated against true losses, and the two checks that need no truth."""

from collections.abc import Mapping

import plotly.graph_objects as go

from elbowroom.causal.losses import Estimate
from elbowroom.charts.errors import GUIDE
from elbowroom.charts.finding import estimates_chart
from elbowroom.charts.parity import Panel, parity_panels
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, PLAIN_FOREST, STRATIFIED, TRUTH, new_figure
from elbowroom.units import Length
from elbowroom.validation.calibration import LossGroups
from elbowroom.validation.known_loss import Recovery
from elbowroom.validation.known_truth import DISTANCES_FT, Answers, Curve, Exam, Method

_COLOURS = {
    Method.NAIVE: NAIVE,
    Method.STRATIFIED: STRATIFIED,
    Method.PLAIN_FOREST: PLAIN_FOREST,
    Method.CAUSAL: CAUSAL,
}
_TITLES = ("True loss, synthetic (%)", "Estimated loss (%)")


def effects_against_truth(exam: Exam, answers: Mapping[Method, Answers]) -> go.Figure:
    """Each well's estimated loss against its true loss, in a panel for each method."""
    panels = [
        _panel(method, exam, answers[method], _COLOURS[method])
        if method in answers
        else Panel(method, "Not fitted yet")
        for method in Method
    ]
    return parity_panels(panels, len(panels), _TITLES, ".0%", 230)


def causal_against_truth(exam: Exam, causal: Answers) -> go.Figure:
    return parity_panels([_panel("Each well's loss", exam, causal, CAUSAL)], 1, _TITLES, ".0%", 340)


def _panel(title: str, exam: Exam, answers: Answers, colour: str) -> Panel:
    marks = exam.marks(answers)
    note = f"Misses the truth by {100 * marks['rmse']:.1f} points\n{marks['coverage']:.0%} of intervals hold it"
    return Panel(title, note, exam.true_loss, answers.wells.loss.to_numpy(), colour)


def curves_against_truth(exam: Exam, answers: Mapping[Method, Answers], curve: Curve, length: Length) -> go.Figure:
    figure = new_figure(f"{curve} ({length.symbol})", "Average well's loss (%)", 340, hovermode="x unified")
    x = length.from_ft(DISTANCES_FT).round()
    for method, answer in answers.items():
        line = {"color": _COLOURS[method], "dash": "dot" if method == Method.PLAIN_FOREST else "solid"}
        figure.add_scatter(x=x, y=answer.curves[curve], name=method, mode="lines", line=line)
    truth = {"color": TRUTH, "dash": "dash", "width": 3}
    figure.add_scatter(x=x, y=exam.true_curves[curve], name="Truth", mode="lines", line=truth)
    return figure.update_xaxes(tickformat=",").update_yaxes(tickformat=".0%", zeroline=True)


def loss_groups_chart(result: LossGroups) -> go.Figure:
    groups = result.groups
    figure = new_figure("Predicted loss (%)", "Shortfall against the stand-alone forecast (%)", 400)
    ends = [0, 1.1 * groups.predicted.max()]
    figure.add_scatter(x=ends, y=ends, mode="lines", line=GUIDE, name="Exactly as predicted", hoverinfo="skip")
    figure.add_scatter(
        x=groups.predicted,
        y=groups.found,
        error_y={"array": groups.high - groups.found, "arrayminus": groups.found - groups.low, "color": CAUSAL},
        customdata=groups.wells,
        mode="markers",
        marker={"color": CAUSAL, "size": 12},
        name="Groups of held-out wells, with 95% intervals",
        hovertemplate="%{customdata:,} wells: %{x:.1%} predicted, %{y:.1%} found<extra></extra>",
    )
    return figure.update_xaxes(tickformat=".0%").update_yaxes(tickformat=".0%")


def recovery_chart(recovery: Recovery) -> go.Figure:
    rows: list[tuple[str, Estimate, str]] = [
        ("Fitted to production as it is", recovery.before, MUTED),
        ("Fitted with the planted loss", recovery.after, CAUSAL),
    ]
    figure = estimates_chart(rows, "Average well's loss (%), with 95% intervals")
    note = {"text": "If all of it came back", "font": {"color": TRUTH}, "yanchor": "bottom"}
    whole = recovery.after_if_whole
    return figure.add_vline(whole, line={"color": TRUTH, "dash": "dash"}, annotation=note, annotation_position="top")
