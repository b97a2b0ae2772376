"""What would this layout produce and earn, and how many wells are best?"""

import streamlit as st

from elbowroom.charts.plan_layout import plan_gun_barrel, plan_view
from elbowroom.charts.plans import MEASURES, value_chart
from elbowroom.study.plan_wording import against_plain_forest, caveats, recommendation
from elbowroom.study.plans import default_plan, plain_forest, plain_worth
from elbowroom.ui.elements import answer, inert, show_chart
from elbowroom.ui.plans import results
from elbowroom.ui.plans.controls import plan_controls
from elbowroom.ui.plans.place import finish_move
from elbowroom.ui.plans.scenarios import scenarios_view
from elbowroom.ui.plans.uploaded import uploaded_view
from elbowroom.ui.session import fitted_study

VIEWS = {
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

with pictures:
    results.layout_title(study, appraisal)
    show_chart(plan_gun_barrel(study, appraisal), "gun_barrel")
    curve, above = st.columns([2.9, 1], vertical_alignment="bottom")
    with curve:
        chart = st.container()
        measure = st.segmented_control(
            "Measure",
            list(MEASURES),
            default="NPV",
            required=True,
            label_visibility="collapsed",
            key="plan_measure",
            bind="query-params",
        )
    with chart:
        show_chart(value_chart(study, appraisal, measure, plain), "value")
    with above:
        show_chart(plan_view(study, appraisal, height=400), "plan_view")
        results.export_button(study, appraisal)
    results.key_figures(study, appraisal)

for tab, view in zip(st.tabs(list(VIEWS), key="plan_tab", on_change="rerun"), VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            view(study, appraisal)
