"""Why does the raw trend point the wrong way?"""

import streamlit as st

from elbowroom.charts.strata import paradox_chart
from elbowroom.study.strata import paradox_sentence, remarks, stratify
from elbowroom.ui.elements import answer, inert, show_chart, show_tabs
from elbowroom.ui.session import fitted_study
from elbowroom.ui.strata import strata_controls
from elbowroom.ui.strata_views import bin_count_view, bins_view, confounding_view, method_view

study = fitted_study()
finding = st.container()
measure, binnings = strata_controls(study)
strata = stratify(study, measure, binnings)

with finding:
    answer(paradox_sentence(strata))
    if strata.reversed and strata.within.clear:
        cause = (
            f"Tightly spaced wells also differ in {strata.held_constant}, and the raw trend credits that to spacing."
        )
        st.markdown(f":orange-badge[:material/swap_vert: Simpson’s paradox] {inert(cause)}")
show_chart(paradox_chart(strata, height=460), "paradox")
st.caption(remarks(strata))

views = {
    "The bins": lambda: bins_view(strata),
    "Number of bins": lambda: bin_count_view(study, strata, measure, binnings),
    "What matters most": lambda: confounding_view(study, strata, measure),
    "How to read this": method_view,
}
show_tabs(views, "strata_tab")
st.page_link("pages/fit.py", label="See the effect with everything held constant", icon=":material/arrow_forward:")
