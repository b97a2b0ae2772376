"""The choices that turn a draft into a study."""

import streamlit as st

from elbowroom.causal.sample import outcome_name
from elbowroom.intake.log import counted
from elbowroom.settings import FitSettings, Settings
from elbowroom.study.accounts import Accounts
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.fluid_windows import FluidWindows, fluid_windows
from elbowroom.study.naming import MAX_NAME_LENGTH
from elbowroom.ui.fit_settings import filter_choice
from elbowroom.ui.jobs import start_fit
from elbowroom.ui.session import current_study, desk, forget_choices
from elbowroom.ui.upload.files import draft
from elbowroom.wells import Role, WellSet

_UNITS = {"ft": "Feet", "m": "Metres"}
_CHOICES = "draft choices"


def proposed_study(wells: WellSet) -> Study:
    """The study that the button would make, with the user's choices of outcome, filter, name and unit."""
    before = st.session_state.get(_CHOICES, FitSettings())
    fit = _still_possible(before, wells)
    if windows := stage(lambda: fluid_windows(wells), "fluid windows", wells.digest):
        fit = _window_choice(fit, windows)
    if wells.named(Role.OUTCOME):
        fit = fit.but(outcome=_outcome_choice(fit, wells), where=filter_choice(Study(wells, Settings(fit=fit))))
    if fit != before:
        st.session_state[_CHOICES] = fit
        st.rerun()  # each of these choices shows the others
    left, right = st.columns(2)
    usual_name, usual_unit = draft().name, draft().length_unit or current_study().settings.length_unit
    name = left.text_input("Name", usual_name, MAX_NAME_LENGTH, f"draft name {usual_name}", persist_state="session")
    unit = right.radio("Show distances in", _UNITS, list(_UNITS).index(usual_unit), _UNITS.__getitem__, horizontal=True)
    return Study(wells, Settings.checked({"length_unit": unit, "fit": fit}), name=name.strip() or usual_name)


def use_button(study: Study, accounts: Accounts) -> None:
    """The only place where an upload changes what is open. The last study stays on the Studies page."""
    fits = bool(accounts.fitted.any())
    if st.button(
        "Use these wells and fit" if fits else "Use these wells", type="primary", icon=":material/play_arrow:"
    ):
        desk().add(study)
        forget_choices()
        if fits:
            start_fit()
        st.switch_page("pages/fit.py" if fits else "pages/spacing.py")
    if not study.wells.named(Role.OUTCOME):
        st.caption(
            "Spacing needs no production. For a fit, add a production file, or make a column the outcome under Roles."
        )
    if unknown := study.wells.named(Role.UNDECIDED):
        st.caption(f"Not recognised, and so left out: {counted(len(unknown), 'column')}, listed below.")


def _still_possible(before: FitSettings, wells: WellSet) -> FitSettings:
    """The choices made so far, less any that the files no longer allow."""
    table, where = wells.table, before.where.items()
    return FitSettings(
        outcome=before.outcome if before.outcome in wells.named(Role.OUTCOME) else None,
        where={name: values for name, values in where if name in table and table[name].isin(values).any()},
    )


def _outcome_choice(fit: FitSettings, wells: WellSet) -> str | None:
    """Left at its default it stays open, and follows the filter."""
    outcomes, shown = wells.named(Role.OUTCOME), outcome_name(wells, fit)
    chosen = st.selectbox(
        "Outcome",
        outcomes,
        outcomes.index(shown),
        lambda name: wells.columns[name].title,
        key=f"draft outcome {shown} {outcomes}",
        help="The volume by which wells are compared.",
    )
    return fit.outcome if chosen == shown else chosen


def _window_choice(fit: FitSettings, windows: FluidWindows) -> FitSettings:
    """It starts on the commoner fluid. The filter below shows what it picks, and can overrule it."""
    if st.session_state.get("draft windows") != windows:
        st.session_state["draft windows"] = windows
        fit = fit.but(where=windows.where(next(iter(windows.labels))) | fit.where)
    now = next((fluid for fluid, labels in windows.labels.items() if fit.where.get(windows.column) == labels), None)
    fluid = st.radio(
        "This field has oil wells and gas wells, which are fitted apart",
        windows.labels,
        list(windows.labels).index(now) if now else None,
        lambda fluid: f"{fluid.capitalize()} wells",
        key=f"draft window {fit.where}",
        horizontal=True,
    )
    return FitSettings(where=fit.where | windows.where(fluid)) if fluid and fluid != now else fit
