"""The trust panel."""

import streamlit as st

from elbowroom.causal.checks import Check, Status
from elbowroom.ui.elements import inert

_BADGES = {
    Status.CAUTION: ":orange-badge[:material/warning: Caution]",
    Status.PASSED: ":green-badge[:material/check: Passed]",
    Status.UNTESTED: ":gray-badge[:material/remove: Not testable]",
}


def show_checks(checks: tuple[Check, ...]) -> None:
    """Cautions come first."""
    for check in sorted(checks, key=lambda check: list(_BADGES).index(check.status)):
        remedy = f"  \n**What to do:** {inert(check.remedy)}" if check.remedy else ""
        st.markdown(f"{_BADGES[check.status]} **{inert(check.question)}**  \n{inert(check.evidence)}{remedy}")
