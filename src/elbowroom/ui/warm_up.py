"""Work done ahead of the visitor, so that pages open at once.

Nothing heavy is imported at the top: the server listens, and the browser loads, while the engine is imported.
"""

import importlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import streamlit as st

from elbowroom.errors import Refusal

if TYPE_CHECKING:
    from elbowroom.study.core import Study

_AFTER_SECONDS = 2.0  # until then the browser is still drawing the first page
# Two threads that import one package by different doors can each get half of it.
_importing = threading.Lock()


def start_opening() -> None:
    """Have the starting study ready, or well under way, by the time that the first page asks for it."""
    _in_background(0, _open)


@contextmanager
def warming_up() -> Iterator[None]:
    """Goes round a run of the dashboard."""
    with _importing:
        pass
    yield
    study = st.session_state.get("study")
    if study is not None and study.fit is not None and st.session_state.get("warmed") != study.fit_key:
        st.session_state.warmed = study.fit_key
        _in_background(_AFTER_SECONDS, lambda: _warm(study))


def _in_background(delay_seconds: float, work: Callable[[], None]) -> None:
    timer = threading.Timer(delay_seconds, work)
    timer.daemon = True
    timer.start()


def _open() -> None:
    with _importing:
        importlib.import_module("elbowroom.ui.shell")
        from elbowroom.causal.threads import one_blas_thread
        from elbowroom.ui.session import opening

        # For good: after each product a second thread spins for 0.1 s, on the core that the browser needs.
        one_blas_thread()
        opening()


def _warm(study: "Study") -> None:
    """What the pages open with, the most visited first."""
    with _importing:
        importlib.import_module("sklearn.ensemble")
        from elbowroom.charts.effects import loss_map
        from elbowroom.study.accounts import Accounts
        from elbowroom.study.curves import drivers
        from elbowroom.study.geology_defaults import warm_facies, warm_surfaces
        from elbowroom.study.plans import default_plan, plain_forest
        from elbowroom.study.strata import stratify
    for work in (stratify, loss_map, drivers, default_plan, plain_forest, Accounts.of, warm_surfaces, warm_facies):
        with suppress(Refusal):  # the page gives the reason
            work(study)
