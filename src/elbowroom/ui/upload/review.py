"""The accounts of a reading: its map, its reasons, its rows and its notes."""

from collections.abc import Callable

import streamlit as st

from elbowroom.charts.accounts import accounts_map
from elbowroom.intake.log import counted
from elbowroom.study.accounts import Accounts, notes_by_file
from elbowroom.study.core import Study
from elbowroom.ui.elements import inert, show_chart
from elbowroom.ui.long_table import long_table
from elbowroom.wells import WellSet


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


def _every_row(accounts: Accounts) -> None:
    names = {"well_id": "Well", "status": "Status", "reason": "Reason", "doubts": "Doubts", "source": "Row of a file"}
    rows = accounts.rows.sort_values("reason", key=lambda reason: reason == "", kind="stable").rename(columns=names)
    long_table(rows, "row accounts")


def map_and_reasons(study: Study, accounts: Accounts) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        field_map(study, accounts)
    with right:
        reason_table(accounts)


def record_views(wells: WellSet, accounts: Accounts) -> dict[str, Callable[[], None]]:
    """The tabs that an upload and the open study have in common."""
    return {"Guesses and doubts": lambda: _note_list(wells.notes), "Every row": lambda: _every_row(accounts)}


def _note_list(notes: tuple[str, ...]) -> None:
    """Those about the wells, and then each file's behind its name."""
    by_file = notes_by_file(notes)
    if not notes:
        st.markdown("Nothing had to be guessed.")
    if about_wells := by_file.pop("", []):
        _bullets(about_wells)
    for name, own in by_file.items():
        with st.expander(inert(f"{name}: {counted(len(own), 'note')}")):
            _bullets(own)


def _bullets(lines: list[str]) -> None:
    st.markdown("\n".join(f"- {inert(line)}" for line in lines))
