"""Pictures for auditing spacing: the field, one well's surroundings, and the years."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.charts.gun_barrel import KINDS, gun_barrel
from elbowroom.charts.maps import add_laterals, map_scale, new_map, ring_well, well_map, well_targets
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
    finished,
    new_figure,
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
        figure.add_trace(well_targets(wells, everyone[values.isna()], study.length))
    else:
        figure = new_map(study.length, height).update_layout(margin_t=80)
        for kind, colour in _CLASSES.items():
            add_laterals(figure, wells, everyone[values == kind], study.length, colour, 1.6, kind)
        # Checking 50,000 ids one by one would take longer than all the rest.
        figure = finished({"data": [well_targets(wells, everyone, study.length)], "layout": figure.to_dict()["layout"]})
    ring_well(figure, wells, chosen, study.length)
    return figure


def close_up(study: Study, row: int, height: int = 380) -> go.Figure:
    """One well from above, among its neighbours and the wells that are not."""
    wells, pairs, length = study.wells, pairs_of(study, row).query("neighbour >= 0"), study.length
    places_ft = wells.points_ft
    half_ft = max(0.75 * wells.laterals.length[row], 1.2 * study.settings.spacing.max_horizontal_ft)
    around = np.flatnonzero(np.abs(places_ft - places_ft[row]).max(axis=1) <= 5 * half_ft)
    figure = new_map(length, height)
    add_laterals(figure, wells, np.setdiff1d(around, [row, *pairs.neighbour]), length, width=1)
    for kind, rows in pairs.groupby("kind").neighbour:
        add_laterals(figure, wells, rows.to_numpy(), length, KINDS.get(str(kind), (MUTED,))[0], 2.5)
    add_laterals(figure, wells, np.array([row]), length, CAUSAL, 5)
    figure.add_trace(well_targets(wells, around, length))
    x, y = (map_scale(length)[1] * (centre + np.array([-half_ft, half_ft])) for centre in places_ft[row])
    # A well's target is its midpoint, which a click anywhere along it must reach.
    return figure.update_layout(xaxis_range=x, yaxis_range=y, hoverdistance=height // 3, margin_t=10)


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
