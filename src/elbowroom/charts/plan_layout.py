"""A planned unit seen end on and from above, and the map on which it is placed."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from elbowroom.arrays import Floats
from elbowroom.charts.gun_barrel import gun_barrel
from elbowroom.charts.maps import map_scale, unseen_points, well_map
from elbowroom.charts.theme import CAUSAL, LOSS_SCALE, MUTED, VALUE_SCALE, faded, finished, shared_layout
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.plan import Unit
from elbowroom.planning.site import axes
from elbowroom.planning.slots import legal_half_width
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import well_names
from elbowroom.study.plan_wording import volume
from elbowroom.units import DAYS_PER_YEAR, FT_PER_MILE

_UNKNOWN_BENCH_GAP_FT, _SHOWN_BEYOND_FT, _MOST_LABELS = 250.0, 1700.0, 12
_CLICKABLE_POINTS = 70


def plan_gun_barrel(study: Study, appraisal: Appraisal, height: int = 230) -> go.Figure:
    """The plan's own layout, each new well coloured by its loss, between the wells already there."""
    layouts, forecast, plan = appraisal.layouts, appraisal.outlook.forecast, appraisal.plan
    own, existing, half = layouts.layout == appraisal.shown, layouts.existing, plan.unit.width_ft / 2
    names, landing = [bench.name for bench in plan.benches], layouts.rock.tvd_ft.to_numpy()
    measured = bool(np.isfinite(landing).all())
    landing = landing if measured else _UNKNOWN_BENCH_GAP_FT * np.arange(len(names))
    by_bench = existing.table.formation.map(dict(zip(names, landing, strict=True))).to_numpy(float, na_value=landing[0])
    rise = np.nan_to_num(existing.table.elevation_ft.to_numpy() - layouts.rock.elevation_ft.iloc[0])
    depth = existing.table.tvd_ft.to_numpy() - rise
    depth = np.where(measured & np.isfinite(depth), depth, by_bench)
    seen = existing.alongside & ((np.abs(existing.offset_ft) < half + _SHOWN_BEYOND_FT) | (existing.rows < 0))
    seen &= np.abs(depth[:, None] - landing).min(axis=1) <= study.settings.spacing.max_vertical_ft
    loss, labelled = forecast.losses.loss[own], layouts.counts[appraisal.shown].max() <= _MOST_LABELS
    notes = [
        f"{name}\nLoss {percent(lost)}\nP50 {volume(p50)} {study.outcome.unit}"
        for name, lost, p50 in zip(well_names(appraisal), loss, forecast.p50[own], strict=True)
    ]
    kinds, old_notes = _existing_wells(study, appraisal, np.flatnonzero(seen))
    return gun_barrel(
        np.r_[layouts.offset_ft[own], existing.offset_ft[seen]],
        np.r_[landing[layouts.bench[own]], depth[seen]],
        study.length,
        kinds=["Planned"] * len(loss) + kinds,
        values=np.r_[loss, np.full(len(kinds), np.nan)],
        labels=[percent(lost) if labelled else "" for lost in loss] + [""] * len(kinds),
        hover=notes + old_notes,
        value_title="Loss",
        limits=(0, _worst_loss(appraisal)),
        benches=dict(zip(names, landing.tolist(), strict=True)),
        edges_ft=(-half, half),
        x_title="Distance across the unit",
        y_title="Depth" if measured else "Nominal depth",
        height=height,
    )


def plan_view(study: Study, appraisal: Appraisal, height: int = 230) -> go.Figure:
    """The same wells from above, north up, in the gun barrel's colours. The unit's size stands in for axes."""
    layouts, unit = appraisal.layouts, appraisal.plan.unit
    own, existing, turn = layouts.layout == appraisal.shown, layouts.existing, np.array(axes(unit.azimuth_deg))

    def drawn(lines: Floats, colour: str, width: float, dash: str = "solid", **more: Any) -> dict[str, Any]:
        path = "".join("M" + "L".join(f"{x:.0f},{y:.0f}" for x, y in points) for points in (lines @ turn).tolist())
        return {"type": "path", "path": path, "line": {"color": colour, "width": width, "dash": dash}, **more}

    shapes = [
        drawn(_outline(unit, unit.width_ft / 2)[None], MUTED, 1, fillcolor=faded(MUTED, 0.1)),
        drawn(_outline(unit, legal_half_width(unit))[None], MUTED, 0.7, "dot"),
        drawn(np.stack([existing.heel, existing.toe], axis=1), MUTED, 1.2),
    ]
    shares = (appraisal.outlook.forecast.losses.loss[own] / _worst_loss(appraisal)).clip(0, 1)
    for offset, colour in zip(layouts.offset_ft[own], sample_colorscale(LOSS_SCALE, shares.tolist()), strict=True):
        shapes.append(drawn(np.array([[[offset, -0.5], [offset, 0.5]]]) * [1, unit.lateral_length_ft], colour, 2.5))
    east, north = (1.08 * np.abs(_outline(unit, unit.width_ft / 2 + 600) @ turn).max(axis=0)).tolist()
    size = f"{study.length.from_ft(unit.width_ft):,.0f} × {study.length.text(unit.lateral_length_ft)}"
    caption = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top", "showarrow": False}
    layout = shared_layout(height=height) | {
        "xaxis": {"range": [-east, east], "visible": False, "fixedrange": True},
        "yaxis": {"range": [-north, north], "visible": False, "fixedrange": True, "scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 8, "b": 44},
        "shapes": [shape for shape in shapes if shape["path"]],
        "annotations": [caption | {"text": f"From above, north up<br>{size}"}],
    }
    return finished({"data": [{"type": "scatter", "x": [], "y": []}], "layout": layout})


def placing_map(study: Study, unit: Unit) -> go.Figure:
    """The field with the unit on it. A clicked well carries its row; open ground gives only x and y."""
    wells, scale, rock = study.wells, map_scale(study.length)[1], np.exp(study.result.wells.rock_quality.to_numpy())
    relative = rock / np.median(rock)
    title = "Rock quality (% of typical)"
    figure = well_map(wells, study.sample.rows, relative, title, study.length, scale=VALUE_SCALE, number_format=".0%")
    low, high = np.nanquantile(study.sample.points_ft, [0.001, 0.999], axis=0) + np.array([[-2], [2]]) * FT_PER_MILE
    ground = np.column_stack([grid.ravel() for grid in np.meshgrid(*np.linspace(low, high, _CLICKABLE_POINTS).T)])
    figure.add_trace(unseen_points(ground * scale) | {"hovertemplate": "Put the unit here<extra></extra>"})
    centre = wells.frame.to_feet([unit.longitude], [unit.latitude])
    x, y = ((centre + _outline(unit, unit.width_ft / 2) @ np.array(axes(unit.azimuth_deg))) * scale).T
    figure.add_scatter(x=x, y=y, mode="lines", fill="toself", line={"color": CAUSAL, "width": 3}, hoverinfo="skip")
    figure.add_annotation(
        x=x.mean(),
        y=y.mean(),
        text="<b>The unit</b>",
        ax=50,
        ay=-50,
        arrowcolor=CAUSAL,
        bgcolor=CAUSAL,
        font_color="white",
    )
    return figure.update_layout(showlegend=False, height=460)


def _outline(unit: Unit, half_width_ft: float) -> Floats:
    half_length = unit.lateral_length_ft / 2 + half_width_ft - legal_half_width(unit)
    return np.asarray(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * [half_width_ft, half_length])


def _worst_loss(appraisal: Appraisal) -> float:
    """The same for every count, so that colours change as wells are added."""
    return max(round(float(np.quantile(appraisal.outlook.forecast.losses.loss, 0.8)) + 0.025, 1), 0.1)


def _existing_wells(study: Study, appraisal: Appraisal, shown: np.ndarray) -> tuple[list[str], list[str]]:
    """Each one's kind, and a note with its age and the hit that it takes."""
    existing, hits, days = appraisal.layouts.existing, appraisal.outlook.hits, study.settings.spacing.sibling_days
    age = np.datetime64(appraisal.plan.unit.start_date) - existing.table.first_production_date.to_numpy()[shown]
    age, lost = age / np.timedelta64(1, "D"), np.zeros(len(existing.rows))
    lost[hits.wells] = -np.expm1(-appraisal.timeline.hit.value * hits.added[appraisal.shown])
    kinds = np.select([age > days, age < -days, np.isnan(age)], ["Parent", "Later infill", "Undated"], "Sibling")
    names = [study.wells.table.well_id.iat[row] if row >= 0 else "Added parent" for row in existing.rows[shown]]
    notes = [
        f"{name}\n{years:.1f} years old\nLoses {percent(share)} of its remaining output" if years >= 0 else name
        for name, years, share in zip(names, age / DAYS_PER_YEAR, lost[shown], strict=True)
    ]
    return kinds.tolist(), notes
