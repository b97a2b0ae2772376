"""What would this layout produce and earn, and how many wells are best?"""

import streamlit as st

from elbowroom.charts.plan_layout import plan_gun_barrel, plan_view
from elbowroom.charts.plans import value_chart
from elbowroom.study.plan_wording import against_plain_forest, caveats, recommendation
from elbowroom.study.plans import default_plan, plain_forest, plain_worth
from elbowroom.ui.elements import answer, inert, show_chart, show_tabs
from elbowroom.ui.plans import results
from elbowroom.ui.plans.controls import plan_controls
from elbowroom.ui.plans.place import finish_move
from elbowroom.ui.plans.scenarios import scenarios_view
from elbowroom.ui.plans.uploaded import uploaded_view
from elbowroom.ui.session import fitted_study

VIEWS = {
    "In brief": results.brief_view,
    "The last well": results.last_well_view,
    "Each well": results.wells_view,
    "Over time": results.time_view,
    "Prices": results.prices_view,
    "Scenarios": scenarios_view,
    "Upload planned wells": uploaded_view,
    "Assumptions": results.assumptions_view,
}

study = fitted_study()
top = st.container()
with top, st.spinner("Getting ready to plan, this first time only"):
    default_plan(study)
    plain_forest(study)
finish_move(study)

controls, pictures = st.columns([1, 3.3], gap="medium")
with controls:
    appraisal = plan_controls(study)
plain = plain_worth(study, appraisal)

with top:
    answer(recommendation(study, appraisal))
    if doubts := caveats(study, appraisal):
        st.warning(inert(" ".join(doubts)), icon=":material/warning:")
    else:
        st.caption(inert(against_plain_forest(appraisal, plain)))

with pictures.container(gap="xsmall"):
    results.layout_title(study, appraisal)
    end_on, above = st.columns([4.2, 1], gap="xsmall")
    with end_on:
        show_chart(plan_gun_barrel(study, appraisal), "gun_barrel")
    with above:
        show_chart(plan_view(study, appraisal), "plan_view")
    curve = st.container()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        measure = results.measure_choice()
        results.export_button(study, appraisal)
    with curve:
        show_chart(value_chart(study, appraisal, measure, plain), "value")
    results.key_figures(study, appraisal)

show_tabs(VIEWS, "plan_tab", study, appraisal)
