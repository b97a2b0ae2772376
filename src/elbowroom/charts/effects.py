"""Where the loss falls, and what makes it vary."""

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Flags
from elbowroom.charts.maps import ring_well, well_map
from elbowroom.charts.theme import CAUSAL, MUTED, SIBLING, Trace, finished, plain
from elbowroom.charts.traces import line, quick_figure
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
    traces = [
        line(np.array([low, high]), np.array([label] * 2), "", MUTED, showlegend=False, hoverinfo="skip")
        for label, low, high in zip(labels, table.low, table.high, strict=True)
    ]
    for values, name, colour in ((table.low, "Where it is low", SIBLING), (table.high, "Where it is high", CAUSAL)):
        dots = {"type": "scatter", "mode": "markers", "marker": {"color": colour, "size": 12}}
        traces.append(dots | {"x": values.tolist(), "y": labels, "name": name})
    return _by_modifier(traces, f"Loss inside a row at {study.length.text(usual_spacing_ft(study))} (%)", len(labels))


def importance_chart(study: Study) -> go.Figure:
    table = drivers(study)
    bars: Trace = {"type": "bar", "orientation": "h", "marker": {"color": CAUSAL}, "name": ""}
    bars |= {"x": table.importance.tolist(), "y": [plain(label) for label in table.label]}
    return _by_modifier([bars], "The causal forest's use of it (%)", len(table))


def _by_modifier(traces: list[Trace], x_title: str, modifiers: int) -> go.Figure:
    figure = quick_figure(traces, x_title, "", 120 + 34 * modifiers)
    figure["layout"]["xaxis"] |= {"tickformat": ".1~%", "hoverformat": ".1%"}
    figure["layout"]["yaxis"] |= {"type": "category", "range": [modifiers - 0.5, -0.5]}
    return finished(figure)
