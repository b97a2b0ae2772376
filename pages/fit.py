"""What is the effect once rock is accounted for?"""

import streamlit as st

from elbowroom.study.spacing import rules_sentence
from elbowroom.study.wording import headline
from elbowroom.ui.elements import answer, inert, show_tabs
from elbowroom.ui.fit_settings import fit_form
from elbowroom.ui.fit_views import loss_curves, three_models, trust_checks
from elbowroom.ui.session import current_study, fitted_study

study = current_study()
if study.fit is None and study.previous is None:
    answer("Choose what to explain, then fit.")
    fit_form(study)
    st.stop()

fitted = fitted_study()
answer(headline(fitted))
with st.expander(
    "Choose the outcome, the wells and the columns", expanded=study.fit is None, icon=":material/settings:"
):
    fit_form(study)
views = {"Loss curves": loss_curves, "The three models": three_models, "Trust checks": trust_checks}
show_tabs(views, "view", fitted)
st.caption(inert(rules_sentence(fitted)))
