"""What does spacing cost here, how sure is that, and what do I do next?"""

import streamlit as st

from elbowroom.causal.checks import Status
from elbowroom.charts.finding import finding_chart
from elbowroom.phrases import percent
from elbowroom.study.curves import separate_effects, usual_spacing_ft
from elbowroom.study.spacing import rules_sentence
from elbowroom.study.wording import headline, raw_trend_sentence, trust_sentence
from elbowroom.ui.elements import answer, inert, show_chart
from elbowroom.ui.session import fitted_study

study = fitted_study()
fit = study.result

answer(headline(study))
st.markdown(inert(raw_trend_sentence(study)))
show_chart(finding_chart(study), "finding")
st.caption("Each row takes out more of the rock's influence. A bar is the 95% interval: the range that the data allow.")

cost, trust, next_steps = st.columns(3, border=True)
with cost:
    st.markdown(f"**What does the usual {study.length.text(usual_spacing_ft(study))} cost?**")
    if fit.forecaster.loss.detected:
        effects = separate_effects(study)
        for key, label in (("inside", "Siblings on both sides"), ("old", "One 5-year-old parent")):
            if key in effects.index:
                loss, low, high = map(percent, effects.loc[key, ["loss", "loss_low", "loss_high"]])
                st.markdown(f"{label}: **{loss}** ({low} to {high})")
    else:
        st.markdown("These wells do not show a loss at this or any other spacing.")
    st.page_link("pages/effects.py", label="See where it hurts most", icon=":material/map:")
with trust:
    st.markdown("**How sure is that?**")
    st.markdown(trust_sentence(study))
    for check in [check for check in fit.checks if check.status == Status.CAUTION][:2]:
        st.caption(f":orange[:material/warning:] {inert(check.evidence)}")
    st.page_link(
        "pages/fit.py", label="Read the checks", icon=":material/fact_check:", query_params={"view": "Trust checks"}
    )
with next_steps:
    st.markdown("**What next?**")
    st.page_link("pages/strata.py", label="See how rock bends the raw trend", icon=":material/stacked_line_chart:")
    st.page_link("pages/what_if.py", label="Decide how many wells to drill", icon=":material/tune:")
    if study.truth is None:
        st.page_link("pages/studies.py", label="Download the report", icon=":material/description:")
    else:
        st.page_link("pages/upload.py", label="Upload your own wells", icon=":material/upload:")

st.caption(f"From {len(fit.wells):,} wells on {fit.wells['pad'].nunique():,} pads. {inert(rules_sentence(study))}")
