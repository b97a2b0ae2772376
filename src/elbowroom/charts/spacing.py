"""Pictures for auditing spacing: the field, one well's surroundings, and the years."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.arrays import Floats, Ints
from elbowroom.charts.gun_barrel import KINDS, gun_barrel
from elbowroom.charts.maps import add_laterals, map_scale, new_map, well_map
from elbowroom.charts.theme import (
    CAUSAL,
    LOSS_SCALE,
    MUTED,
    NAIVE,
    PARENT,
    SIBLING,
    STRATIFIED,
    TRUTH,
    faded,
    new_figure,
    plain,
)
from elbowroom.spacing.measures import BOUNDED, MEASURES, NOT_KNOWN, STAND_ALONE
from elbowroom.spacing.other_parents import CROSSING, VERTICAL
from elbowroom.study.core import Study
from elbowroom.study.spacing import YEARLY_QUANTILES, by_year, pairs_of, shown_measure

_CLASSES = {
    **dict(zip(BOUNDED, LOSS_SCALE[::2], strict=True)),
    **{"Child": STRATIFIED, "Sibling": SIBLING, "Parent": PARENT, STAND_ALONE: TRUTH},
    **{CROSSING: NAIVE, VERTICAL: CAUSAL, NOT_KNOWN: MUTED},
}
_TODAY = {
    "nearest_ft": "nearest_today_ft",
    "nearest_any_zone_ft": "nearest_any_zone_today_ft",
    "wells_per_section": "wells_per_section_today",
}
_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


def field_map(study: Study, name: str, chosen: int, height: int = 530) -> go.Figure:
    """Every well coloured by a measure, with a ring round the chosen one. A click gives a row as `customdata`."""
    (title, values), wells, everyone = shown_measure(study, name), study.wells, np.arange(len(study.wells))
    if pd.api.types.is_numeric_dtype(values):
        # Darker is always more crowded.
        scale = LOSS_SCALE[::-1] if MEASURES[name].unit == "ft" else LOSS_SCALE
        figure = well_map(wells, everyone, values.to_numpy(), title, study.length, scale=scale, height=height)
        _add_targets(figure, study, everyone[values.isna()], MUTED)
    else:
        figure = new_map(study.length, height).update_layout(margin_t=80)
        for kind, colour in _CLASSES.items():
            if len(rows := everyone[values == kind]):
                add_laterals(figure, wells, rows, study.length, colour, 1.6, kind)
                _add_targets(figure, study, rows, colour)
    x, y = _places(study, np.array([chosen])).T
    ring = {"symbol": "circle-open", "size": 22, "color": CAUSAL, "line": {"width": 3}}
    return figure.add_scattergl(x=x, y=y, marker=ring, hoverinfo="skip", showlegend=False)


def close_up(study: Study, row: int, height: int = 380) -> go.Figure:
    """One well from above, among its neighbours and the wells that are not."""
    wells, pairs, length = study.wells, pairs_of(study, row).query("neighbour >= 0"), study.length
    places, per_ft = _places(study, np.arange(len(wells))), map_scale(length)[1]
    half = per_ft * max(0.75 * wells.laterals.length[row], 1.2 * study.settings.spacing.max_horizontal_ft)
    around = np.flatnonzero(np.abs(places - places[row]).max(axis=1) <= 5 * half)
    figure = new_map(length, height)
    add_laterals(figure, wells, np.setdiff1d(around, [row, *pairs.neighbour]), length, width=1)
    for kind, rows in pairs.groupby("kind").neighbour:
        add_laterals(figure, wells, rows.to_numpy(), length, KINDS.get(str(kind), (MUTED,))[0], 2.5)
    add_laterals(figure, wells, np.array([row]), length, CAUSAL, 5)
    _add_targets(figure, study, around, MUTED)
    x, y = (centre + np.array([-half, half]) for centre in places[row])
    return figure.update_layout(xaxis_range=x, yaxis_range=y, uirevision=row + 1, margin_t=10)


def well_gun_barrel(study: Study, row: int, height: int = 300) -> go.Figure:
    """One well and its neighbours, which are numbered from the left."""
    table, pairs, text = study.wells.table, pairs_of(study, row), study.length.text
    depth, (east, north) = table.tvd_ft[row], study.wells.laterals.along[row]
    names = pd.Series(table.well_id.array.take(pairs.neighbour.to_numpy(), allow_fill=True)).fillna("Assumed")
    notes = [
        f"{name}\n{text(across)} across, alongside for {overlap:.0%}"
        for name, across, overlap in zip(names, pairs.horizontal_ft, pairs.overlap, strict=True)
    ]
    facing = "" if np.isnan(east) else f", looking {_COMPASS[round(np.degrees(np.arctan2(east, north)) / 45) % 8]}"
    return gun_barrel(
        np.r_[0, pairs.offset_ft],
        np.nan_to_num(depth) + np.r_[0, pairs.vertical_ft.fillna(0)],
        study.length,
        kinds=["This well", *pairs.kind],
        labels=["", *(str(number + 1) for number in pairs.index)],
        hover=[table.well_id[row], *notes],
        x_title=f"Distance across{facing}",
        y_title="Depth below this well" if np.isnan(depth) else "Depth",
        height=height,
    )


def yearly_chart(study: Study, name: str) -> go.Figure:
    """Boxes from the 10th to the 90th percentile of a measure, or the wells in each of its classes."""
    title, values = shown_measure(study, name)
    if not pd.api.types.is_numeric_dtype(values):
        figure, counts = new_figure("Year of first production", "Wells", barmode="stack"), by_year(study, name)
        for kind in (kind for kind in _CLASSES if kind in counts):
            figure.add_bar(x=counts.index.to_numpy(int), y=counts[kind], name=kind, marker_color=_CLASSES[kind])
        return figure.update_layout(xaxis_tickformat="d", legend_traceorder="normal")
    paired = name in _TODAY
    figure = new_figure("Year of first production", title.replace(" at drill", ""), boxmode="group", showlegend=paired)
    _add_boxes(figure, by_year(study, name), "At drill" if paired else "", CAUSAL)
    if paired:
        _add_boxes(figure, by_year(study, _TODAY[name]), "Today", STRATIFIED)
    return figure.update_layout(xaxis_tickformat="d", yaxis={"rangemode": "tozero", "tickformat": ",.4~r"})


def _add_boxes(figure: go.Figure, years: pd.DataFrame, name: str, colour: str) -> None:
    parts = zip(("lowerfence", "q1", "median", "q3", "upperfence"), YEARLY_QUANTILES, strict=True)
    statistics = {part: years[share].to_numpy() for part, share in parts}
    figure.add_box(x=years.index.to_numpy(int), **statistics, name=name, line_color=colour, fillcolor=faded(colour))


def _places(study: Study, rows: Ints) -> Floats:
    table = study.wells.table
    feet = study.wells.frame.to_feet(table.longitude.to_numpy()[rows], table.latitude.to_numpy()[rows])
    return feet * map_scale(study.length)[1]


def _add_targets(figure: go.Figure, study: Study, rows: Ints, colour: str) -> None:
    """A point to click on each of these wells, large where there is no lateral to see."""
    x, y = _places(study, rows).astype(np.float32).T
    size = np.where(study.wells.laterals.drawn[rows], 2, 6).astype(np.uint8)
    figure.add_scattergl(
        x=x,
        y=y,
        mode="markers",
        marker={"color": colour, "size": size, "line": {"width": 0}},
        customdata=rows.tolist(),
        text=np.array([plain(name) for name in study.wells.table.well_id.iloc[rows]]),
        hoverinfo="text",
        showlegend=False,
    )
