"""The go or no-go tree, with its thresholds in the user's units."""

import textwrap
from collections.abc import Iterator

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, faded, new_figure, plain
from elbowroom.spacing.measures import MEASURES
from elbowroom.study.core import Study
from elbowroom.study.validation_wording import amount
from elbowroom.units import DAYS_PER_YEAR
from elbowroom.validation.screening import Node, Rule

_LEVEL_PX, _TEXT_PX, _PAD_PX = 124, 54, 5
_HALF_BOX = (_TEXT_PX / 2 + _PAD_PX + 2) / _LEVEL_PX  # in levels
_NO_BREAK = "\N{NO-BREAK SPACE}"


def question(study: Study, rule: Rule) -> str:
    """The rule as a question, to which "yes" means that it does not hold: the larger values, or the label."""
    column = (study.wells.columns | MEASURES)[rule.column]
    if rule.label is not None:
        return f"{column.label} is {rule.label}?"
    absent = "none" if rule.column in MEASURES else "blank"
    if np.isinf(rule.threshold):
        return f"{column.label} is {absent}?"
    if rule.column in study.wells.table.select_dtypes("datetime"):
        word, limit = "after", f"{pd.Timestamp(0) + pd.Timedelta(days=rule.threshold * DAYS_PER_YEAR):%d %b %Y}"
    elif column.unit == "ft":
        word, limit = "over", study.length.text(rule.threshold)
    elif column.unit == "fraction":
        word, limit = "over", f"{amount(100 * rule.threshold)}%"
    else:
        word, limit = "over", amount(rule.threshold, column.unit)
    or_absent = f", or {absent}" if rule.blanks_pass is False else ""
    return f"{column.label} {word} {limit.replace(' ', _NO_BREAK)}{or_absent}?"


def tree_chart(study: Study, root: Node) -> go.Figure:
    placed = list(_placed(root, 0, 0))
    depth = max(level for _, _, level in placed)
    figure = new_figure(height=round(_LEVEL_PX * (depth + 0.8)), showlegend=False, margin=dict.fromkeys("lrtb", 0))
    frame = {"showarrow": False, "height": _TEXT_PX, "borderpad": _PAD_PX, "borderwidth": 1.5, "font": {"size": 13}}
    for node, x, level in placed:
        for branch, word in zip(node.branches, ("no", "yes"), strict=False):
            to = next(place for other, place, _ in placed if other is branch)
            path = {"x": [x, x, to, to], "y": [level + _HALF_BOX, level + 0.5, level + 0.5, level + 1 - _HALF_BOX]}
            figure.add_scatter(**path, mode="lines", line={"color": MUTED, "width": 1.5}, hoverinfo="skip")
            figure.add_annotation(x=to, y=level + 0.5, text=word, showarrow=False, yanchor="bottom")
        figure.add_annotation(x=x, y=level, **frame, **_box(study, node))
    figure.update_xaxes(visible=False, fixedrange=True, range=[-0.6, len(root.leaves) - 0.4])
    return figure.update_yaxes(visible=False, fixedrange=True, range=[depth + 0.4, -0.4])


def _placed(node: Node, left: int, level: int) -> Iterator[tuple[Node, float, int]]:
    """Each node, centred over its leaves, which stand one apart from `left`."""
    yield node, left + (len(node.leaves) - 1) / 2, level
    for branch in node.branches:
        yield from _placed(branch, left, level + 1)
        left += len(branch.leaves)


def _box(study: Study, node: Node) -> dict[str, str]:
    if node.rule is not None:
        lines = textwrap.wrap(question(study, node.rule), 30, max_lines=3, placeholder="…")
        return {"text": "<br>".join(map(plain, lines)), "bordercolor": MUTED, "bgcolor": faded(MUTED, 0.1)}
    colour, call = (CAUSAL, "Go") if node.go else (NAIVE, "No-go") if node.top < node.bottom else (MUTED, "Toss-up")
    text = f"<b>{call}</b><br>{node.top:,} top wells<br>{node.bottom:,} bottom wells"
    return {"text": text, "bordercolor": colour, "bgcolor": faded(colour)}
