"""Predicted against actual volumes, the models' ranking, and the splits on the map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.charts.maps import add_laterals, map_scale, new_map, unseen_points
from elbowroom.charts.parity import MOST_DOTS, Panel, parity_panels
from elbowroom.charts.theme import CAUSAL, MUTED, NAIVE, PARENT, SIBLING, STRATIFIED, TRUTH, new_figure
from elbowroom.metrics import Errors
from elbowroom.splits import Split
from elbowroom.study.core import Study
from elbowroom.study.validation import best_known
from elbowroom.study.validation_wording import amount, hundredths
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import Scheme
from elbowroom.validation.trials import Trial
from elbowroom.wells import Column

_BLOCK_COLOURS = (CAUSAL, STRATIFIED, TRUTH, PARENT, SIBLING)


def validation_chart(study: Study) -> go.Figure:
    """Predicted against actual volumes on held-out pads, for wells and for pad totals."""
    made, outcome = best_known(study), study.outcome
    panels = [
        _plain_panel("wells", made.wells, made.well_errors, outcome, study.sample.table.well_id.to_numpy()),
        _plain_panel("pad totals", made.pads, made.pad_errors, outcome),
    ]
    return parity_panels(panels, 2, _titles(outcome), _ticks(made.wells.actual), 340, common_axes=False)


def comparison_grid(study: Study, trials: Sequence[Trial], schemes: Sequence[Scheme], pads: bool = False) -> go.Figure:
    """A row for each model and a column for each scheme; under one scheme, the models in rows of four."""
    tried, outcome, panels = {(trial.model, trial.scheme): trial for trial in trials}, study.outcome, []
    for model in Model:
        for scheme in schemes:
            trial = tried.get((model, scheme))
            if trial is None or trial.predictions is None:
                panels.append(Panel(model.label, trial.failure if trial else "Not run yet"))
                continue
            made = trial.predictions
            colour = NAIVE if scheme == Scheme.TRAINING else CAUSAL if model == Model.CAUSAL else MUTED
            rows, errors = (made.pads, made.pad_errors) if pads else (made.wells, made.well_errors)
            panels.append(_panel(model.label, rows, errors, outcome, colour))
    headings = [scheme.label for scheme in schemes] if len(schemes) > 1 else []
    ticks = _ticks(pd.Series(study.sample.volume))
    return parity_panels(panels, len(headings) or 4, _titles(outcome), ticks, 210, headings=headings)


def ranking_chart(trials: Sequence[Trial], scheme: Scheme, outcome: Column) -> go.Figure:
    """Each model's RMSE for wells, with one standard error either way, best first."""
    made = {trial.model: trial.predictions for trial in trials if trial.scheme == scheme and trial.predictions}
    ranked = sorted(made, key=lambda model: made[model].well_errors.rmse)
    unit = f" ({outcome.unit})" if outcome.unit else ""
    figure = new_figure(f"Weighted miss of a well, RMSE{unit}", height=320)
    figure.add_bar(
        x=[made[model].well_errors.rmse for model in ranked],
        y=[model.label for model in ranked],
        error_x={"array": [made[model].rmse_standard_error for model in ranked], "color": STRATIFIED, "thickness": 1.5},
        text=[amount(made[model].well_errors.rmse) for model in ranked],
        textposition="inside",
        insidetextanchor="start",
        marker_color=[CAUSAL if model == Model.CAUSAL else MUTED for model in ranked],
        textfont={"color": "white"},
        orientation="h",
        hovertemplate="%{y}: %{text}<extra></extra>",
    )
    return figure.update_yaxes(range=[len(Model) - 0.5, -0.5]).update_layout(margin_t=10, margin_l=180)


def split_map(study: Study, splits: Sequence[Split], pickable: bool = False) -> go.Figure:
    """The tested wells in colour. If `pickable`, each drilling unit has a dot, whose `customdata` is its cluster."""
    figure, sample = new_map(study.length, 460), study.sample
    if len(splits) > 1:
        parts = [
            (f"Block {n + 1}", split.test, _BLOCK_COLOURS[n % len(_BLOCK_COLOURS)]) for n, split in enumerate(splits)
        ]
    else:
        everyone = np.ones(len(sample), bool)
        train, test = (splits[0].train, splits[0].test) if splits else (everyone, ~everyone)
        parts = [("Learnt from", train, MUTED), ("Left out", ~train & ~test, SIBLING), ("Tested", test, NAIVE)]
    points = (sample.points_ft * map_scale(study.length)[1]).astype(np.float32)
    for name, part, colour in parts:
        if part.any():
            add_laterals(figure, study.wells, sample.rows[part], study.length, colour, 1.4, f"{name} ({part.sum():,})")
        if part.any() and pickable:
            _add_units(figure, pd.DataFrame(points[part]).groupby(sample.cluster[part]).mean().dropna(), colour)
    corners = np.array([np.nanmin(points, axis=0), np.nanmax(points, axis=0)])
    figure.add_trace(unseen_points(corners) | {"hoverinfo": "skip"})  # laterals alone do not set the axes' range
    return figure.update_layout(dragmode="select" if pickable else "pan", modebar_orientation="v", margin_r=30)


def _add_units(figure: go.Figure, centres: pd.DataFrame, colour: str) -> None:
    figure.add_scatter(
        x=centres[0].to_numpy(),
        y=centres[1].to_numpy(),
        customdata=centres.index.tolist(),
        mode="markers",
        marker={"color": colour, "size": 6, "maxdisplayed": MOST_DOTS},
        unselected={"marker": {"opacity": 1}},
        hovertemplate="Drilling unit<extra></extra>",
        showlegend=False,
    )


def _plain_panel(
    counted: str, rows: pd.DataFrame, errors: Errors, outcome: Column, names: np.ndarray | None = None
) -> Panel:
    title = f"{len(rows):,} {counted}" + (f" ({MOST_DOTS:,} drawn)" if len(rows) > MOST_DOTS else "")
    note = f"Typical miss {errors.median_percentage_error:.0%}\nAverage miss {amount(errors.mae, outcome.unit)}"
    return Panel(title, note, rows.actual.to_numpy(), rows.predicted.to_numpy(), CAUSAL, names)


def _panel(title: str, rows: pd.DataFrame, errors: Errors, outcome: Column, colour: str) -> Panel:
    mae, rmse = amount(errors.mae, outcome.unit), amount(errors.rmse, outcome.unit)
    note = f"MAE {mae}\nRMSE {rmse}\nR² {hundredths(errors.r2)}"
    return Panel(title, note, rows.actual.to_numpy(), rows.predicted.to_numpy(), colour)


def _titles(outcome: Column) -> tuple[str, str]:
    return f"Actual {outcome.title}", f"Predicted ({outcome.unit})" if outcome.unit else "Predicted"


def _ticks(volumes: pd.Series) -> str:
    """Thousands as "k", but never a fraction as "m"."""
    return "~s" if volumes.max() >= 5000 else ",.4~r"
