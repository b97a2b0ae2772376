"""A model's errors against a column and on the map, and the calibration of its ranges."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.arrays import Floats
from elbowroom.causal.features import as_numbers
from elbowroom.causal.strata import quantile_bins
from elbowroom.charts.errors import GUIDE
from elbowroom.charts.maps import well_map
from elbowroom.charts.parity import MOST_DOTS, thinned
from elbowroom.charts.theme import CAUSAL, DIVERGING_SCALE, MUTED, STRATIFIED, new_figure, plain
from elbowroom.study.core import Study
from elbowroom.study.residuals import as_labels
from elbowroom.validation.trials import Predictions

_BINS, _MOST_IN_BOXES = 10, 5000


def errors_against(error: Floats, against: pd.Series, x_title: str, y_title: str) -> go.Figure:
    """With the errors' median and middle 80% along the way, or a box for each label of a text column."""
    figure, labels = new_figure(x_title, y_title, 400), as_labels(against)
    figure.add_hline(0, line=GUIDE)
    if labels is not None:
        shown = thinned(len(error), _MOST_IN_BOXES)
        figure.add_box(x=labels.iloc[shown].map(plain), y=error[shown], marker={"color": CAUSAL, "size": 3})
        return figure.update_xaxes(type="category")
    known = np.isfinite(as_numbers(against))
    against, error = against[known], error[known]
    shown, dots = thinned(len(error), MOST_DOTS), {"color": CAUSAL, "size": 4, "opacity": 0.4}
    drawn = "Wells" if len(shown) == len(error) else f"{len(shown):,} of the wells"
    figure.add_scatter(x=against.iloc[shown], y=error[shown], mode="markers", marker=dots, name=drawn)
    if known.any():
        bins = quantile_bins(as_numbers(against), _BINS)
        x, by_bin = against.groupby(bins).median(), pd.Series(error).groupby(bins)
        for share, name, dash in ((0.5, "Median", "solid"), (0.1, "Middle 80%", "dot"), (0.9, "", "dot")):
            line = {"color": STRATIFIED, "dash": dash, "width": 2.5}
            figure.add_scatter(x=x, y=by_bin.quantile(share), mode="lines", line=line, name=name, showlegend=bool(name))
    return figure


def error_map(study: Study, made: Predictions, error: Floats, title: str) -> go.Figure:
    limit, rows = float(np.quantile(np.abs(error), 0.95)), study.sample.rows[made.wells.index]
    return well_map(
        study.wells, rows, error, title, study.length, scale=DIVERGING_SCALE, limits=(-limit, limit), height=476
    )


def calibration_chart(calibration: pd.DataFrame) -> go.Figure:
    """The share of wells promised and found for each claim."""
    figure, found = new_figure("", "Share of held-out wells (%)", 340), calibration.found
    figure.add_bar(x=calibration.index, y=calibration.promised, name="Promised", marker_color=MUTED)
    arms = {"array": calibration.high - found, "arrayminus": found - calibration.low, "color": STRATIFIED}
    figure.add_bar(x=calibration.index, y=found, name="Found, with 95% interval", marker_color=CAUSAL, error_y=arms)
    figure.update_traces(texttemplate="%{y:.0%}", textposition="inside", insidetextanchor="start", hoverinfo="skip")
    figure.update_traces(textfont={"color": "white"})
    return figure.update_yaxes(tickformat=".0%", range=[0, 1])
