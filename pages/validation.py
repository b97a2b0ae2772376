"""Should I believe it?"""

import streamlit as st

from elbowroom.charts.effect_checks import causal_against_truth
from elbowroom.charts.validation import validation_chart
from elbowroom.study.core import Study
from elbowroom.study.effect_checks import answers, exam
from elbowroom.study.validation import best_known
from elbowroom.study.validation_wording import validation_method, validation_sentence
from elbowroom.ui.elements import answer, show_chart, show_tabs
from elbowroom.ui.session import fitted_study
from elbowroom.ui.validation.effect import effect_tab
from elbowroom.ui.validation.errors import errors_tab
from elbowroom.ui.validation.models import blind_tab, comparison_tab
from elbowroom.ui.validation.pieces import measures_in_rows
from elbowroom.ui.validation.screening import screening_tab
from elbowroom.validation.known_truth import Method


def forecasts_tab(study: Study) -> None:
    """What is known without fitting anything more."""
    if study.truth is None:
        show_chart(validation_chart(study), "forecasts")
    else:
        volumes, effects = st.columns([2, 1])
        with volumes:
            show_chart(validation_chart(study), "forecasts")
        with effects:
            show_chart(causal_against_truth(exam(study), answers(study, Method.CAUSAL)), "effects")
    st.caption(f"A dot on the dashed line is a perfect forecast. {validation_method(study)}")
    made = best_known(study)
    measures_in_rows({"Wells": made.well_errors, "Pad totals": made.pad_errors}, study.outcome.unit)


TABS = {
    "Forecasts": forecasts_tab,
    "Model comparison": comparison_tab,
    "Blind tests": blind_tab,
    "Errors": errors_tab,
    "Is the effect right?": effect_tab,
    "Go or no-go": screening_tab,
}

study = fitted_study()
answer(validation_sentence(study))
show_tabs(TABS, "check", study)
