"""A plan's value against the number of wells. A slider waits on these, so they are built without validation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.charts.theme import CAUSAL, MUTED, PLAIN_FOREST, TRUTH, Trace, faded, finished, plain
from elbowroom.charts.traces import band, line, quick_figure, shades
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal, Worth
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import PRICE_MULTIPLES
from elbowroom.study.plan_wording import wells
from elbowroom.study.plans import plain_volumes

_ACROSS = "Wells per section, for the average bench"


@dataclass(frozen=True)
class Measure:
    title: str
    number_format: str
    read: Callable[[Worth], Floats]


MEASURES = {
    "NPV": Measure("NPV ($ million)", ",.1~f", lambda worth: worth.npv / 1e6),
    "IRR": Measure("IRR (% a year)", ",.0%", lambda worth: worth.irr),
    "NPV per dollar": Measure("NPV for each $ invested ($)", ",.2f", lambda worth: worth.npv_per_dollar),
    "Recovery": Measure("Lifetime recovery ({unit})", ",.3~r", lambda worth: worth.recovery),
}


def value_chart(
    study: Study, appraisal: Appraisal, measure: str = "NPV", plain_forest: Worth | None = None, height: int = 340
) -> go.Figure:
    """One of `MEASURES` with its band, the best count, each count's chance, and the last to clear the hurdle."""
    chosen, steps, across = MEASURES[measure], appraisal.layouts.steps, appraisal.wells_per_section
    x, value = across[:steps], chosen.read(appraisal.worth)
    low, high = (chosen.read(worth)[:steps] for worth in appraisal.low_and_high)
    counts = [wells(count) for count in appraisal.layouts.counts.sum(axis=1).tolist()]
    hover: dict[str, Any] = {"text": counts[:steps], "hovertemplate": f"%{{text}}: %{{y:{chosen.number_format}}}"}
    traces = [_chances(appraisal, counts), band(x, low, high, CAUSAL)]
    traces.append(line(x, value[:steps], "Causal, P90 to P10", CAUSAL, width=3, legendrank=1, **hover))
    rivals = [("If the loss never grew", appraisal.without_growth, MUTED, "dot")]
    if plain_forest:
        rivals.append(("Plain forest", plain_forest, PLAIN_FOREST, "dash"))
    for name, worth, colour, dash in rivals:
        peak, read = appraisal.best_of(worth), chosen.read(worth)
        traces.append(line(x, read[:steps], name, colour, dash=dash, legendrank=2, **hover))
        label = counts[peak] if measure == "NPV" and peak != appraisal.best else ""
        traces.append(_mark(x[peak], read[peak], colour, "circle", 9, label))
    best, last, own = appraisal.best, appraisal.last_over_hurdle, appraisal.shown
    if last:
        name = f"Last to clear {percent(appraisal.terms.hurdle_rate)} hurdle"
        traces.append(_mark(x[last], value[last], TRUTH, "circle-open", 22, name=name))
    if own != best:
        traces.append(_mark(across[own], value[own], CAUSAL, "diamond", 13, name="Your layout"))
    traces.append(_mark(x[best], value[best], CAUSAL, "star", 17))
    figure = quick_figure(traces, _ACROSS, chosen.title.format(unit=study.outcome.unit or "outcome's unit"), height)
    figure["layout"]["yaxis"]["tickformat"] = chosen.number_format
    figure["layout"] |= _greyed(appraisal) | {"yaxis2": _CHANCE_AXIS, "bargap": 0.35}
    figure["layout"]["margin"]["t"] = 56  # two rows of legend
    if np.isfinite(value[best]):
        figure["layout"]["annotations"].append(_flag(x[best], value[best], f"Best NPV: {counts[best]}"))
    return finished(figure)


def per_well_chart(study: Study, appraisal: Appraisal) -> go.Figure:
    """The average well's forecast at each count, beside the plain forest's."""
    layouts, forecast, steps = appraisal.layouts, appraisal.outlook.forecast, slice(1, appraisal.layouts.steps)
    low, middle, high, forest = (
        layouts.totals(values)[steps] / layouts.counts.sum(axis=1)[steps]
        for values in (forecast.p90, forecast.p50, forecast.p10, plain_volumes(study, appraisal.plan)[0])
    )
    x, hover = appraisal.wells_per_section[steps], "%{y:,.3~r}"
    traces = [
        band(x, low, high, CAUSAL),
        line(x, middle, "Causal P50, with one well's P90 to P10", CAUSAL, width=3, hovertemplate=hover),
        line(x, forest, "Plain forest", PLAIN_FOREST, dash="dash", hovertemplate=hover),
    ]
    figure = quick_figure(traces, _ACROSS, f"Average well's {study.outcome.title}", 340)
    figure["layout"]["yaxis"] |= {"rangemode": "tozero", "tickformat": ",.3~r"}
    figure["layout"] |= _greyed(appraisal)
    return finished(figure)


def added_well_chart(appraisal: Appraisal) -> go.Figure:
    """The average well beside the added well, which is what the decision turns on."""
    layouts, outlook, steps = appraisal.layouts, appraisal.outlook, slice(1, appraisal.layouts.steps)
    average = layouts.totals(outlook.forecast.mean)[steps] / layouts.totals(outlook.stand_alone_mean)[steps]
    x, added, step = appraisal.wells_per_section[steps], appraisal.incremental_share[steps], np.arange(1, layouts.steps)
    hurdle, traces = percent(appraisal.terms.hurdle_rate), []
    for name, colour, rows in (
        (f"Each added well, clearing the {hurdle} hurdle", CAUSAL, step <= appraisal.last_over_hurdle),
        ("Each added well, falling short", MUTED, step > appraisal.last_over_hurdle),
    ):
        bars = {"type": "bar", "x": x[rows], "y": added[rows], "name": name, "marker": {"color": colour}}
        traces.append(bars | {"width": 0.6 * np.diff(x).min(), "texttemplate": "%{y:.0%}", "hoverinfo": "skip"})
    traces.append(line(x, average, "Average well", TRUTH, hovertemplate="%{y:.0%}"))
    figure = quick_figure(traces, _ACROSS, "Share of a lone well's volume (%)", 340)
    figure["layout"]["yaxis"]["tickformat"] = ".0%"
    figure["layout"]["barmode"] = "overlay"
    return finished(figure)


def prices_chart(appraisal: Appraisal) -> go.Figure:
    terms = appraisal.terms
    names = [f"{terms.oil_price * each:,.0f} oil, {terms.gas_price * each:.2f} gas" for each in PRICE_MULTIPLES]
    curves = [(appraisal, appraisal.at_prices(multiple), None) for multiple in PRICE_MULTIPLES]
    return _npv_curves(list(zip(names, curves, strict=True)), "Prices ($/bbl, $/Mcf)")


def scenarios_chart(appraisals: Mapping[str, Appraisal]) -> go.Figure:
    """Each scenario's NPV curve, with a dot at its own layout."""
    return _npv_curves([(plain(name), (each, each.worth, each.shown)) for name, each in appraisals.items()], "")


# The bars of chance keep to the foot of the chart, and carry their own numbers.
_CHANCE_AXIS = {"overlaying": "y", "range": [0, 4.5], "visible": False, "fixedrange": True}


def _chances(appraisal: Appraisal, counts: list[str]) -> Trace:
    chance, x = appraisal.chance_best, appraisal.wells_per_section[: appraisal.layouts.steps]
    return {
        "type": "bar",
        "x": x,
        "y": chance,
        "yaxis": "y2",
        "name": "Chance of being best",
        "marker": {"color": faded(CAUSAL, 0.4)},
        "text": [percent(each) if each >= 0.05 else "" for each in chance],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 11},
        "hovertext": [
            f"{count}: {percent(each)} chance of being best" for count, each in zip(counts, chance, strict=False)
        ],
        "hoverinfo": "text",
    }


def _mark(x: float, y: float, colour: str, symbol: str, size: int, text: str = "", name: str = "") -> Trace:
    return {
        "type": "scatter",
        "x": [float(x)],
        "y": [float(y)],
        "mode": "markers+text",
        "marker": {"color": colour, "symbol": symbol, "size": size, "line": {"width": 2 * symbol.endswith("open")}},
        "text": [text],
        "textposition": "top left",
        "textfont": {"color": colour, "size": 13},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "name": name,
        "showlegend": bool(name),
    }


def _flag(x: float, y: float, text: str) -> dict[str, Any]:
    label = {"text": f"<b>{text}</b>", "font": {"color": "white"}, "bgcolor": CAUSAL, "borderpad": 3}
    return label | {"x": x, "y": y, "ax": 0, "ay": 36, "standoff": 9, "arrowcolor": CAUSAL, "arrowhead": 0}


def _greyed(appraisal: Appraisal) -> dict[str, Any]:
    """Shades the counts that lie outside the data, and says why."""
    steps, doubts = appraisal.layouts.steps, appraisal.outlook.doubts
    x = appraisal.wells_per_section[:steps]
    edges = np.r_[x[0], (x[1:] + x[:-1]) / 2, 1.5 * x[-1] - 0.5 * x[-2]]
    change = np.flatnonzero(np.diff(np.r_[False, [bool(doubt) for doubt in doubts[:steps]], False]))
    grey = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": faded(MUTED, 0.16), "line": {"width": 0}}
    shapes = [grey | {"x0": edges[start], "x1": edges[end]} for start, end in change.reshape(-1, 2)]
    if not shapes or doubts[appraisal.best]:  # the page then gives the reason, and the best count's flag lies here
        return {"shapes": shapes, "annotations": []}
    corner = {"x": shapes[-1]["x1"], "xanchor": "right", "yref": "paper", "y": 0.4, "showarrow": False}
    note = {
        "text": "<br>".join(wrap(doubts[change[-1] - 1], 26)),
        "textangle": -90,
        "font": {"size": 11, "color": MUTED},
    }
    return {"shapes": shapes, "annotations": [corner | note]}


def _npv_curves(curves: list[tuple[str, tuple[Appraisal, Worth, int | None]]], legend_title: str) -> go.Figure:
    traces = []
    for (name, (appraisal, worth, marked)), colour in zip(curves, shades(len(curves)), strict=True):
        steps, x, y = appraisal.layouts.steps, appraisal.wells_per_section, worth.npv / 1e6
        at = appraisal.best_of(worth) if marked is None else marked
        traces.append(line(x[:steps], y[:steps], name, colour, hovertemplate="%{y:,.1f}"))
        traces.append(_mark(x[at], y[at], colour, "circle", 10, wells(int(appraisal.layouts.counts[at].sum()))))
    figure = quick_figure(traces, _ACROSS, MEASURES["NPV"].title, 380)
    figure["layout"]["legend"] = {
        "title": {"text": legend_title},
        "traceorder": "reversed" if legend_title else "normal",
    }
    return finished(figure)
