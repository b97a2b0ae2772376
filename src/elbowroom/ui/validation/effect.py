"""Is the effect right?"""

from functools import partial

import streamlit as st

from elbowroom.charts.effect_checks import (
    curves_against_truth,
    effects_against_truth,
    loss_groups_chart,
    recovery_chart,
)
from elbowroom.study import effect_checks
from elbowroom.study.core import Study
from elbowroom.study.validation_wording import loss_groups_sentence, recovery_sentence, truth_sentence
from elbowroom.ui.elements import inert, show_chart
from elbowroom.ui.jobs import start_job
from elbowroom.ui.validation.pieces import filling_in, lead, trials_filling_in
from elbowroom.validation.known_truth import Curve, Method
from elbowroom.validation.models import Model
from elbowroom.validation.schemes import Scheme

_BASIN_JOB = "trial basin"


def effect_tab(study: Study) -> None:
    tests = {"Loss on held-out pads": _held_out_losses, "Plant a known loss": _known_loss}
    if study.truth is None:
        st.info(
            "Nobody knows what your wells would have made alone, so there is no true effect to compare with. "
            "The first two tests are the nearest that real data allow."
        )
        tests |= {"Break a synthetic basin": _trial_basin}
    else:
        tests = {"Break a synthetic basin": _trial_basin, "This basin's truth": _own_truth} | tests
    chosen = st.segmented_control(
        "Test", list(tests), default=next(iter(tests)), required=True, key="effect_test", bind="query-params"
    )
    tests[chosen](study)


def _trial_basin(study: Study) -> None:
    first, second, third = st.columns([3, 3, 1], gap="large")
    with first:
        strength = _strength("Loss to neighbours", "effect", "At 0, neighbours cost nothing.")
    with second:
        confounding = _strength("Tighter drilling in better rock", "confounding", "Which hides the loss. At 0, none.")
    number = third.number_input("Basin", 1, 999, key="basin", bind="query-params", help="Each is a fresh random draw.")
    _against_truth(effect_checks.trial_basin(strength, confounding, seed=number - 1), study)
    st.caption(
        f"A separate synthetic basin of about {effect_checks.TRIAL_BASIN_WELLS:,} wells. It shows how each method "
        "behaves, and is no proof about any real field."
    )


def _strength(label: str, key: str, meaning: str) -> float:
    hint = f"{meaning} 1× is a usual basin."
    return st.slider(label, 0.0, 2.0, 1.0, 0.25, "%.2f×", key=key, help=hint, bind="query-params")


def _own_truth(study: Study) -> None:
    _against_truth(study, study)


def _against_truth(basin: Study, study: Study) -> None:
    work, ready = partial(effect_checks.answer_all, basin), partial(effect_checks.finished_answers, basin)
    # Started once for each basin, so that a cancelled job stays cancelled.
    if st.session_state.get(_BASIN_JOB) != basin.fit_key and len(ready()) < len(Method):
        start_job(_BASIN_JOB, work)
    st.session_state[_BASIN_JOB] = basin.fit_key
    exam, answers = effect_checks.exam(basin), filling_in(_BASIN_JOB, "Fit the other methods", work, ready, len(Method))
    lead(truth_sentence(exam, answers))
    for column, curve in zip(st.columns(2, gap="medium"), Curve, strict=True):
        with column:
            show_chart(curves_against_truth(exam, answers, curve, study.length), f"curve {curve.name}")
    show_chart(effects_against_truth(exam, answers), "effects against truth")
    st.caption(
        "Each dot is a well, and a miss is an RMSE in percentage points. **Naive** is the raw trend, **stratified** "
        "compares wells in similar rock, **plain forest** is ordinary machine learning, and **causal** is Elbowroom. "
        "Over many basins, a method's 95% intervals should hold the truth for 95% of wells; within one, the wells err "
        "together."
    )


def _held_out_losses(study: Study) -> None:
    trials = trials_filling_in(study, "Test the losses on held-out pads", [Scheme.CROSS_VALIDATION], [Model.CAUSAL])
    if trials and trials[0].predictions:
        groups = effect_checks.held_out_loss_groups(study, trials[0].predictions)
        lead(loss_groups_sentence(groups))
        show_chart(loss_groups_chart(groups), "loss groups")
    elif trials:
        st.error(inert(trials[0].failure))
    st.caption(
        "Each well's loss is predicted by a model that never saw its drilling unit, and the wells are grouped by that "
        "loss. If it is real, the groups with more of it fall further short of their stand-alone forecasts. The share "
        "found is a stricter test: it compares only wells of one drilling unit, which share their rock. Differences "
        "inside a unit that no column shows would mislead it, as they mislead the fit."
    )


def _known_loss(study: Study) -> None:
    planted = st.slider("Average loss to plant", 2, 30, 10, format="%d%%", key="planted", bind="query-params") / 100
    found = filling_in(
        "known loss",
        "Plant it and refit",
        partial(effect_checks.recover_known_loss, study, planted),
        lambda: list(filter(None, [effect_checks.finished_recovery(study, planted)])),
        1,
    )
    for recovery in found:
        lead(recovery_sentence(recovery))
        show_chart(recovery_chart(recovery), "recovery")
    st.caption(
        "A copy of your production is cut by a known loss that follows each well's neighbours, and fitted afresh. "
        "It comes out of what the wells really made, so it adds a little less than itself to their loss. "
        "**This shows whether a loss of that size can be detected, not that bias is gone:** any bias is in both fits."
    )
