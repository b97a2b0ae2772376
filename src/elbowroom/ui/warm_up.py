"""Work out the default plan while the visitor reads their first page, so that What-if opens at once."""

import importlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.study.core import Study

_AFTER_SECONDS = 3.0  # until then the server is still sending the browser its scripts
# Two threads that import one package by different doors can each get half of it.
_importing = threading.Lock()


@contextmanager
def warming_up() -> Iterator[None]:
    """Goes round a run of the dashboard."""
    with _importing:
        pass
    yield
    study = st.session_state.get("study")
    if study is not None and study.fit is not None and st.session_state.get("warmed") != study.fit_key:
        st.session_state.warmed = study.fit_key
        timer = threading.Timer(_AFTER_SECONDS, _plan, (study,))
        timer.daemon = True
        timer.start()


def _plan(study: Study) -> None:
    with _importing:
        importlib.import_module("sklearn.ensemble")
        from elbowroom.study.plans import default_plan, plain_forest
    with suppress(Refusal):  # the What-if page gives the reason
        default_plan(study)
        plain_forest(study)
