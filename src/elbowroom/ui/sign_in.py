"""Who this visitor is, and whether they may come in."""

import os
from collections.abc import Mapping
from typing import Any

import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.ui.elements import inert
from elbowroom.ui.gateway import visitor_cookie
from elbowroom.workspace.access import check_sign_in, is_allowed, is_loopback

_NOT_SHARED = (
    "This server is not set up to be shared. Its host must start it with `elbowroom serve`, "
    "and either --sign-in or --open-to-all."
)


def identity() -> str | None:
    """The signed-in account, or else this browser."""
    if st.user.get("is_logged_in"):
        return f"account {st.user.get('iss')} {st.user.get('sub')}"
    cookie = visitor_cookie(st.context.cookies)
    return f"browser {cookie}" if cookie else None


def admit() -> None:
    """Stop the page unless this visitor may use the server. This holds however the server was started."""
    try:
        allowed = _allowed()
    except Refusal as refusal:
        st.error(inert(refusal))
        st.stop()
    if allowed is None or (st.user.get("is_logged_in") and is_allowed(st.user.to_dict(), allowed)):
        return
    st.title("Elbowroom", anchor=False)
    if st.user.get("is_logged_in"):
        st.error(f"{inert(st.user.get('email') or 'This account')} is not on this server's list. Ask its host.")
        st.button("Sign out", on_click=st.logout)
    else:
        st.write("What tighter well spacing and parent depletion really cost. Sign in to see your team's wells.")
        st.button("Sign in", type="primary", on_click=st.login)
    st.stop()


def account() -> None:
    if st.user.get("is_logged_in"):
        st.caption(f"Signed in as {inert(st.user.get('email'))}")
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")


def _allowed() -> list[str] | None:
    """Who may sign in; None where no sign-in is needed."""
    mode = os.environ.get("ELBOWROOM_ACCESS")
    if mode == "open":
        return None
    described: Mapping[str, Any] = st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {}
    if mode == "sign-in" or "access" in described:
        check_sign_in(described)
        return list(described["access"]["allowed"])
    if _reachable_by_others():
        raise Refusal(_NOT_SHARED)
    return None


def _reachable_by_others() -> bool:
    headers = st.context.headers
    if not headers:  # no browser, as when a page is run in a test
        return False
    through_proxy = any(name in headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-Ip"))
    return through_proxy or not is_loopback(st.get_option("server.address"))
