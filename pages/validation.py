"""Should I believe it?"""

import streamlit as st

from elbowroom.charts.effect_checks import causal_against_truth
from elbowroom.charts.validation import validation_chart
from elbowroom.study.core import Study
from elbowroom.study.effect_checks import answers, exam
from elbowroom.study.validation import best_known
from elbowroom.study.validation_wording import errors_table, validation_method, validation_sentence
from elbowroom.ui.elements import answer, refusals, show_chart
from elbowroom.ui.session import fitted_study
from elbowroom.ui.validation.effect import effect_tab
from elbowroom.ui.validation.errors import errors_tab
from elbowroom.ui.validation.models import blind_tab, comparison_tab
from elbowroom.ui.validation.pieces import show_metrics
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
    made = best_known(study)
    errors = {"Wells": made.well_errors, "Pad totals": made.pad_errors}
    show_metrics(errors_table(errors, study.outcome.unit).rename_axis("Scored on"))
    st.caption(f"{validation_method(study)} Point at a heading to see what it means.")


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
for tab, show in zip(st.tabs(list(TABS), key="check", bind="query-params"), TABS.values(), strict=True):
    if tab.open:
        with tab, refusals():
            show(study)
