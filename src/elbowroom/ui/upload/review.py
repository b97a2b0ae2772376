"""The accounts of a reading, and the step from a draft to a study."""

import streamlit as st

from elbowroom.causal.sample import outcome_name
from elbowroom.charts.accounts import accounts_map
from elbowroom.settings import FitSettings, Settings
from elbowroom.study.accounts import Accounts
from elbowroom.study.core import Study
from elbowroom.study.naming import MAX_NAME_LENGTH
from elbowroom.ui.elements import inert, show_chart, table_downloads
from elbowroom.ui.fit_settings import filter_choice
from elbowroom.ui.jobs import start_fit
from elbowroom.ui.session import current_study, desk, forget_choices
from elbowroom.ui.upload.files import draft
from elbowroom.wells import Role, WellSet

_ROWS_SHOWN = 2000
_UNITS = {"ft": "Feet", "m": "Metres"}


def proposed_study(wells: WellSet) -> Study:
    """The study that the button would make, with the user's choices of outcome, filter, name and unit."""
    before: FitSettings = st.session_state.get("draft choices", FitSettings())
    outcomes = wells.named(Role.OUTCOME)
    where = {
        name: values
        for name, values in before.where.items()
        if name in wells.table and wells.table[name].isin(values).any()
    }
    fit = FitSettings(outcome=before.outcome if before.outcome in outcomes else None, where=where)
    if outcomes:
        shown = outcome_name(wells, fit)
        key = f"draft outcome {shown} {outcomes}"
        chosen = st.selectbox("Outcome", outcomes, outcomes.index(shown), lambda n: wells.columns[n].title, key=key)
        fit = fit.but(
            outcome=fit.outcome if chosen == shown else chosen, where=filter_choice(Study(wells, Settings(fit=fit)))
        )
    if fit != before:
        st.session_state["draft choices"] = fit
        st.rerun()
    left, right = st.columns(2)
    name = left.text_input(
        "Name", draft().name, max_chars=MAX_NAME_LENGTH, key=f"draft name {draft().name}", persist_state="session"
    )
    usual = draft().length_unit or current_study().settings.length_unit
    unit = right.radio("Show distances in", _UNITS, list(_UNITS).index(usual), _UNITS.__getitem__, horizontal=True)
    return Study(wells, Settings.checked({"length_unit": unit, "fit": fit}), name=name.strip() or draft().name)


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


def field_map(study: Study, accounts: Accounts) -> None:
    if study.wells.table.latitude.notna().any():
        show_chart(accounts_map(study.wells, accounts.fitted, study.length), "wells read")
    else:
        st.info("These wells have no locations, so there is no map. Their spacing comes from their own columns.")


def reason_table(accounts: Accounts) -> None:
    if len(reasons := accounts.reasons()):
        shown = {
            "Status": reasons.status.str.replace(" ", "\N{NO-BREAK SPACE}"),
            "Reason": reasons.reason.map(inert),
            "Rows": reasons.rows.map("{:,}".format),
        }
        st.table(shown, hide_index=True, border="horizontal")


def every_row(accounts: Accounts) -> None:
    names = {"well_id": "Well", "status": "Status", "reason": "Reason", "doubts": "Doubts", "source": "Row of a file"}
    rows = accounts.rows.sort_values("reason", key=lambda reason: reason == "", kind="stable").rename(columns=names)
    st.dataframe(rows.head(_ROWS_SHOWN), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        table_downloads(rows, "row accounts")
        st.caption(f"Showing {min(len(rows), _ROWS_SHOWN):,} of {len(rows):,} rows. Downloads hold all.")


def note_list(notes: tuple[str, ...]) -> None:
    st.markdown("\n".join(f"- {inert(note)}" for note in notes) or "Nothing had to be guessed.")
