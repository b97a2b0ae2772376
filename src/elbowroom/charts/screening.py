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


def question(study: Study, rule: Rule) -> str:
    """The rule as a question, to which "yes" means that it does not hold: the larger values, or the label."""
    column = (study.wells.columns | MEASURES)[rule.column]
    if rule.label is not None:
        return f"{column.label} is {rule.label}?"
    absent = "none" if rule.column in MEASURES else "blank"
    if np.isinf(rule.threshold):
        return f"{column.label} is {absent}?"
    if rule.column in study.wells.table.select_dtypes("datetime"):
        limit = f"after {pd.Timestamp(0) + pd.Timedelta(days=rule.threshold * DAYS_PER_YEAR):%d %b %Y}"
    else:
        limit = (
            f"over {study.length.text(rule.threshold) if column.unit == 'ft' else amount(rule.threshold, column.unit)}"
        )
    return f"{column.label} {limit}{f', or {absent}' if rule.blanks_pass is False else ''}?"


def tree_chart(study: Study, root: Node) -> go.Figure:
    placed = list(_placed(root, 0, 0))
    depth = max(level for _, _, level in placed)
    figure = new_figure(height=150 + 115 * depth, showlegend=False, margin={"t": 10}, font={"size": 14})
    for node, x, level in placed:
        for branch, word in zip(node.branches, ("no", "yes"), strict=False):
            to = next(place for other, place, _ in placed if other is branch)
            path = {"x": [x, x, to, to], "y": [level + 0.2, level + 0.5, level + 0.5, level + 0.76]}
            figure.add_scatter(**path, mode="lines", line={"color": MUTED, "width": 1.5}, hoverinfo="skip")
            figure.add_annotation(x=to, y=level + 0.5, text=word, showarrow=False, yanchor="bottom")
        figure.add_annotation(x=x, y=level, showarrow=False, borderpad=6, borderwidth=1.5, **_box(study, node))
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
        lines = textwrap.wrap(question(study, node.rule), 26, max_lines=3, placeholder="…")
        return {"text": "<br>".join(map(plain, lines)), "bordercolor": MUTED, "bgcolor": faded(MUTED, 0.1)}
    colour, call = (CAUSAL, "Go") if node.go else (NAIVE, "No-go") if node.top < node.bottom else (MUTED, "Toss-up")
    text = f"<b>{call}</b><br>{node.top:,} top, {node.bottom:,} bottom"
    return {"text": text, "bordercolor": colour, "bgcolor": faded(colour)}
