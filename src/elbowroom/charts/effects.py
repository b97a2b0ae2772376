"""Where the loss falls, and what makes it vary."""

import plotly.graph_objects as go

from elbowroom.arrays import Flags
from elbowroom.charts.maps import ring_well, well_map
from elbowroom.charts.theme import CAUSAL, MUTED, SIBLING, new_figure, plain
from elbowroom.study.core import Study
from elbowroom.study.curves import drivers, usual_spacing_ft
from elbowroom.study.layers import Colouring


def loss_map(study: Study) -> go.Figure:
    """Every fitted well, coloured by its loss as drilled."""
    loss = study.result.wells.loss.to_numpy()
    return well_map(study.wells, study.sample.rows, loss, "Loss as drilled", study.length, number_format=".0%")


def effects_map(study: Study, colours: Colouring, shown: Flags, chosen: int) -> go.Figure:
    """`shown` runs along the sample, and `chosen` is a position in it."""
    rows = study.sample.rows
    figure = well_map(
        study.wells,
        rows[shown],
        colours.values[shown],
        colours.title,
        study.length,
        number_format=colours.number_format,
        limits=colours.limits,
    )
    ring_well(figure, study.wells, int(rows[chosen]), study.length, "Chosen well: click another, scroll to zoom")
    return figure


def drivers_chart(study: Study) -> go.Figure:
    """The loss at the usual spacing as each modifier goes from low to high."""
    table = drivers(study)
    labels = [plain(label) for label in table.label]
    figure = new_figure(
        f"Loss inside a row at {study.length.text(usual_spacing_ft(study))} (%)", height=_height(labels)
    )
    for label, low, high in zip(labels, table.low, table.high, strict=True):
        figure.add_scatter(x=[low, high], y=[label] * 2, mode="lines", line={"color": MUTED}, showlegend=False)
    for values, name, colour in ((table.low, "Low value", SIBLING), (table.high, "High value", CAUSAL)):
        figure.add_scatter(x=values, y=labels, mode="markers", name=name, marker={"color": colour, "size": 12})
    return figure.update_xaxes(tickformat=".1~%", hoverformat=".1%").update_yaxes(autorange="reversed")


def importance_chart(study: Study) -> go.Figure:
    table = drivers(study)
    labels = [plain(label) for label in table.label]
    figure = new_figure("How much the causal forest relies on it (%)", height=_height(labels))
    figure.add_bar(x=table.importance, y=labels, orientation="h", marker_color=CAUSAL, name="")
    return figure.update_xaxes(tickformat=".0%").update_yaxes(autorange="reversed")


def _height(labels: list[str]) -> int:
    return 120 + 34 * len(labels)
