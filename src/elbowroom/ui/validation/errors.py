"""The whole distribution of a model's errors, and the calibration of P90 to P10."""

import numpy as np
import pandas as pd
import streamlit as st

from elbowroom.arrays import Floats
from elbowroom.charts.errors import error_histogram, qq_plot
from elbowroom.charts.residuals import calibration_chart, error_map, errors_against
from elbowroom.phrases import percent
from elbowroom.residuals import Evidence, Moments
from elbowroom.study.core import Study
from elbowroom.study.error_tables import squared
from elbowroom.study.residuals import (
    column_values,
    described_columns,
    map_test,
    relative_error,
    scatter_test,
)
from elbowroom.study.validation import cross_fitted, finished_trials
from elbowroom.study.validation_wording import amount, calibration_sentence, hundredths
from elbowroom.ui.elements import inert, refusals, show_chart
from elbowroom.ui.validation.pieces import lead, show_table, trials_filling_in
from elbowroom.validation.calibration import range_calibration
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import BLIND, FOLDS, Scheme
from elbowroom.validation.trials import Predictions, trial_name

_HELD_OUT = (Scheme.CROSS_VALIDATION, Scheme.HOLD_OUT, *BLIND)
_PERCENT = "Percent of the prediction"
_CALIBRATION = f"Do eight wells in ten fall between their P90 and P10? Finding out takes {FOLDS} more fits."


def errors_tab(study: Study) -> None:
    sources = {"The fit's own held-out predictions": cross_fitted(study)} | {
        trial_name(trial.model, trial.scheme): trial.predictions
        for trial in finished_trials(study, _HELD_OUT)
        if trial.predictions
    }
    first, second = st.columns(2)
    made = sources[first.selectbox("Errors of", list(sources), key="errors_of", persist_state="session")]
    scale = second.segmented_control(
        "Measured as", ["Volume", _PERCENT], default="Volume", required=True, key="error_scale", bind="query-params"
    )
    error, unit = (relative_error(made), "%") if scale == _PERCENT else (made.error, study.outcome.unit)
    title = f"Predicted minus actual ({unit})" if unit else "Predicted minus actual"
    _shape(error, title, unit)
    first, second = st.columns(2, gap="medium")
    with first, refusals():
        _against_a_column(study, made, error, title)
    with second, refusals():
        _on_the_map(study, made, error, title)
    st.divider()
    _calibration(study, made)


def _shape(error: Floats, title: str, unit: str) -> None:
    low, high = (amount(each, unit) for each in np.quantile(error, [0.1, 0.9]))
    lead(f"For eight wells in ten, predicted minus actual lies between {low} and {high}.")
    first, second = st.columns(2, gap="medium")
    with first:
        show_chart(error_histogram(error, title, "Wells"), "histogram")
        st.caption("Left of zero, a well did better than its forecast. Right of it, worse.")
    with second:
        show_chart(qq_plot(error, unit), "qq")
        st.caption("Ends that leave the line mean more large surprises than a bell curve expects (a Q-Q plot).")
    with st.expander("This shape in numbers"):
        show_table(_moments_table(Moments.of(error), unit))


def _moments_table(moments: Moments, unit: str) -> pd.DataFrame:
    rows = [
        ("Mean", amount(moments.mean, unit), "Above zero, the predictions run high."),
        ("Variance", amount(moments.variance, squared(unit)), "The square of the errors' usual spread."),
        ("Skewness", hundredths(moments.skewness), "0 is even. Above it, the largest misses are predictions too high."),
        ("Excess kurtosis", hundredths(moments.excess_kurtosis), "0 is a bell curve; above, big misses are commoner."),
    ]
    return pd.DataFrame(rows, columns=["Measure", "Value", "Meaning"])


def _against_a_column(study: Study, made: Predictions, error: Floats, title: str) -> None:
    columns = described_columns(study)
    titles = {"": f"Predicted {study.outcome.title}"} | {name: column.title for name, column in columns.items()}
    name = st.selectbox(
        "Errors against", list(titles), format_func=titles.__getitem__, key="against", persist_state="session"
    )
    against = column_values(study, name).iloc[made.wells.index] if name else made.wells.predicted
    show_chart(errors_against(error, against, titles[name], title), "errors against")
    evidence = scatter_test(made, error, against)
    lead(f"The size of the misses {'changes' if evidence.significant else 'shows no clear change'} along this axis.")
    st.caption(
        f"Luck alone gives so uneven a scatter {_how_often(evidence)}.",
        help="The Breusch–Pagan test for heteroscedasticity, which means scatter that changes in size.",
    )


def _on_the_map(study: Study, made: Predictions, error: Floats, title: str) -> None:
    if study.sample.table.longitude.isna().all():
        st.info("A map of the errors needs the wells' coordinates.")
        return
    evidence = map_test(study, made, error)
    show_chart(error_map(study, made, error, title), "error map")
    lead("Nearby units err alike: some geology is missed." if evidence.significant else "The errors form no patches.")
    st.caption(
        f"Luck alone gives so patchy a map {_how_often(evidence)}.",
        help=f"Moran's I is {hundredths(evidence.statistic)}, where 0 is no pattern and 1 is solid patches.",
    )


def _calibration(study: Study, made: Predictions) -> None:
    """Never from the fit's own predictions: the ranges were set from those, so they could not fail."""
    source = "The forecasts chosen above."
    if "p90" not in made.wells:
        trials = trials_filling_in(
            study, "Check P90 to P10 on held-out pads", [Scheme.CROSS_VALIDATION], [Model.CAUSAL]
        )
        if not trials or trials[0].predictions is None:
            st.caption(inert(trials[0].failure) if trials else _CALIBRATION)
            return
        made, source = trials[0].predictions, f"The causal forecast, in {Scheme.CROSS_VALIDATION.label}."
    calibration = range_calibration(made)
    lead(calibration_sentence(calibration))
    show_chart(calibration_chart(calibration), "calibration")
    st.caption(source)


def _how_often(evidence: Evidence) -> str:
    return f"{'under 1%' if evidence.p_value < 0.01 else percent(evidence.p_value)} of the time"
