"""The form that chooses what to fit."""

import pandas as pd
import streamlit as st

from elbowroom.causal.sample import chosen_columns, outcome_name
from elbowroom.study.core import Study
from elbowroom.ui.jobs import is_running, start_fit
from elbowroom.ui.session import set_study
from elbowroom.wells import Role

_MAX_FILTER_VALUES = 200


def fit_form(study: Study) -> None:
    """Nothing changes until the button is pressed, and then the fit starts in the background."""
    wells, now = study.wells, study.settings.fit
    outcome = outcome_name(wells, now) if now.outcome or wells.named(Role.OUTCOME) else None
    controls, modifiers = chosen_columns(wells, now, outcome or "")
    others = [n for n in wells.named(Role.UNDECIDED, Role.PRODUCTION) if pd.api.types.is_numeric_dtype(wells.table[n])]
    outcomes = list(dict.fromkeys([*wells.named(Role.OUTCOME), *others, *filter(None, [outcome])]))
    usable = list(
        dict.fromkeys([*wells.named(Role.ROCK, Role.DESIGN, Role.CONTEXT, Role.UNDECIDED), *controls, *modifiers])
    )

    def title(name: str) -> str:
        return wells.columns[name].title

    # The keys follow the study, so that the form never shows choices made for other data.
    key = study.fit_key
    left, right = st.columns(2)
    outcome = left.selectbox(
        "Outcome", outcomes, outcomes.index(outcome) if outcome else None, title, key=f"outcome {key}"
    )
    with right:
        where = filter_choice(study)
    picked_controls = st.multiselect(
        "Controls: what to hold equal between wells",
        usable,
        controls,
        title,
        key=f"controls {key}",
        help="What was known before the well produced, and may have shaped both its spacing and its volume. "
        "Location is always a control. Spacing measures and anything derived from production must not be.",
    )
    picked_modifiers = st.multiselect(
        "Effect modifiers: what may change the size of the loss",
        usable,
        modifiers,
        title,
        key=f"modifiers {key}",
        help="What may make neighbours hurt more or less, such as frac size. Each is used as a control too.",
    )
    # Choices left at their defaults stay open, so that columns added later join the fit.
    chosen = now.but(
        outcome=now.outcome if now.outcome is None and outcome == _default_outcome(study) else outcome,
        where=where,
        controls=now.controls if tuple(picked_controls) == controls else tuple(picked_controls),
        modifiers=now.modifiers if tuple(picked_modifiers) == modifiers else tuple(picked_modifiers),
    )
    done = study.fit is not None and chosen == now
    if st.button("Fit", type="primary", icon=":material/play_arrow:", disabled=done or is_running("fit")):
        set_study(study.edited(settings=study.settings.but(fit=chosen)))
        start_fit()
        st.rerun()
    if done:
        st.caption("These are the settings of the present fit.")


def _default_outcome(study: Study) -> str | None:
    return outcome_name(study.wells, study.settings.fit) if study.wells.named(Role.OUTCOME) else None


def filter_choice(study: Study) -> dict[str, tuple[str, ...]]:
    """One menu of every label, such as "Bench: Upper". Wells left out still count as neighbours."""
    wells, key = study.wells, study.fit_key
    labels = wells.table.select_dtypes("str").drop(columns="set_aside")
    options = [
        (name, value)
        for name, values in labels.items()
        if 1 < values.nunique() <= _MAX_FILTER_VALUES
        for value in sorted(values.dropna().unique())
    ]
    now = [(wells.column_named(name) or name, v) for name, values in study.settings.fit.where.items() for v in values]
    picked = st.multiselect(
        "Fit only these wells",
        list(dict.fromkeys([*now, *options])),
        now,
        lambda option: f"{wells.columns[option[0]].label if option[0] in wells.columns else option[0]}: {option[1]}",
        key=f"where {key}",
        placeholder="All wells",
        help="The others still count as neighbours.",
    )
    if picked == now:
        return study.settings.fit.where
    return {name: tuple(value for column, value in picked if column == name) for name, _ in picked}
