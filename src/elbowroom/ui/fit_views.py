"""The views behind the Fit page's tabs."""

import streamlit as st

from elbowroom.causal.checks import Check, Status
from elbowroom.charts import curves, workings
from elbowroom.phrases import percent
from elbowroom.study.core import Study
from elbowroom.study.evidence import NO_PARENTS, NO_STACKING, shows_parents, shows_stacking
from elbowroom.study.wording import trust_sentence
from elbowroom.study.workings import held_out_quality
from elbowroom.ui.elements import inert, show_chart

_BADGES = {
    Status.CAUTION: ":orange-badge[:material/warning: Caution]",
    Status.PASSED: ":green-badge[:material/check: Passed]",
    Status.UNTESTED: ":gray-badge[:material/remove: Not testable]",
}


def loss_curves(study: Study) -> None:
    left, right = st.columns(2)
    with left:
        show_chart(curves.spacing_chart(study), "spacing curve")
        if shows_stacking(study):
            show_chart(curves.vertical_chart(study), "vertical curve")
        else:
            st.caption(NO_STACKING)
    with right:
        if shows_parents(study):
            show_chart(curves.parent_distance_chart(study), "parent distance curve")
            show_chart(curves.parent_age_chart(study), "parent age curve")
        else:
            st.info(NO_PARENTS)
    st.caption(
        "For a well of average rock and completion, with 95% bands. The curves are built so that a closer neighbour "
        "never costs less. The grey points drop that rule, and show what the data say alone. "
        "A step is where one more well in the row comes inside the neighbour limit."
    )
    show_chart(curves.separate_effects_chart(study), "separate effects")


def three_models(study: Study) -> None:
    st.markdown(
        "Double machine learning takes the rock out twice. One model predicts production, and another predicts how "
        "crowded a well will be. What neither could predict is the rock-free part, and a third model relates the two."
    )
    quality = held_out_quality(study)
    steps = (
        ("1. Production, from rock and design", quality.production),
        ("2. Crowding, from rock and design", quality.layout),
        ("3. What is left of 1, from what is left of 2", quality.leftover),
    )
    for column, (label, share) in zip(st.columns(3), steps, strict=True):
        column.metric(label, f"{percent(share)} explained", border=True)
    st.caption("The share of variation that each model explains in drilling units that were hidden from it.")
    left, right = st.columns(2)
    with left:
        show_chart(workings.expected_spacing_chart(study), "expected spacing")
        st.caption(
            "Pads drilled tighter or wider than their rock suggests are the field's natural experiments. Equivalent "
            "spacing is the even spacing that would crowd a well as much as all its neighbours do; wells that stand "
            "alone are drawn at the neighbour limit."
        )
    with right:
        show_chart(workings.residual_chart(study), "residuals")
        st.caption("With the rock taken out of both axes, the slope is what crowding does to production.")


def trust_checks(study: Study) -> None:
    st.markdown(trust_sentence(study))
    left, right = st.columns([5, 4], gap="large")
    with left:
        _show_checks(study.result.checks)
    with right:
        show_chart(workings.alternatives_chart(study), "alternatives")
        st.caption("The answer under other choices. The line is the headline, and the shading is its 95% interval.")


def _show_checks(checks: tuple[Check, ...]) -> None:
    """Cautions come first."""
    for check in sorted(checks, key=lambda check: list(_BADGES).index(check.status)):
        remedy = f"  \n**What to do:** {inert(check.remedy)}" if check.remedy else ""
        st.markdown(f"{_BADGES[check.status]} **{inert(check.question)}**  \n{inert(check.evidence)}{remedy}")
