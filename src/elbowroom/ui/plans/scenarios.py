"""Named plans, kept with the study and compared side by side."""

import streamlit as st

from elbowroom.charts.plans import scenarios_chart
from elbowroom.errors import Refusal
from elbowroom.planning.appraisal import Appraisal
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import scenarios_table
from elbowroom.study.plans import appraise, scenario, with_scenario, without_scenario
from elbowroom.ui.elements import inert, refusals, show_chart
from elbowroom.ui.plans.results import show_table
from elbowroom.ui.plans.state import load
from elbowroom.ui.session import current_study, set_study

_MOST_COMPARED = 6


def scenarios_view(study: Study, appraisal: Appraisal) -> None:
    # They belong to the study being edited, though after an edit the last fit is what values them.
    with st.form("save_scenario", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name this plan", placeholder="Base case", max_chars=60)
        if row.form_submit_button("Save scenario"):
            with refusals():
                set_study(with_scenario(current_study(), name, appraisal.plan))
    saved = list(current_study().scenarios)
    if not saved:
        st.caption("Save a plan, change it and save again, to see them side by side. They are kept with the study.")
        return
    compared = saved[-_MOST_COMPARED:]
    if len(saved) > _MOST_COMPARED:
        compared = st.multiselect("Compare", saved, compared, max_selections=_MOST_COMPARED)
    if appraisals := _appraised(study, compared):
        show_chart(scenarios_chart(appraisals), "scenarios")
        show_table(scenarios_table(study, appraisals))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox("Scenario", saved, len(saved) - 1)
    row.button("Open", on_click=_open, args=(study, chosen), disabled=chosen in compared and chosen not in appraisals)
    row.popover("Delete").button(inert(f"Delete {chosen} for good"), on_click=_delete, args=(chosen,))


def _appraised(study: Study, names: list[str]) -> dict[str, Appraisal]:
    appraisals = {}
    for name in names:
        try:
            appraisals[name] = appraise(study, scenario(current_study(), name))
        except Refusal as refusal:
            st.warning(inert(f"{name} cannot be valued. {refusal}"))
    return appraisals


def _open(study: Study, name: str) -> None:
    for appraisal in _appraised(study, [name]).values():
        load(study, appraisal.plan)


def _delete(name: str) -> None:
    set_study(without_scenario(current_study(), name))
