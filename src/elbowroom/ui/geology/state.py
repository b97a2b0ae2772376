"""What the two geology pages share: the visitor's logs and faults, slow work, and the join to the wells."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import streamlit as st

from elbowroom.digest import digest
from elbowroom.geology.logs.log import LogSet
from elbowroom.intake.coordinates import WGS84
from elbowroom.intake.formats import Lines
from elbowroom.progress import Progress, silent
from elbowroom.study.cache import finished, stage
from elbowroom.study.geology import MappedColumn, demo_pilots, is_demo, with_mapped
from elbowroom.ui.elements import inert
from elbowroom.ui.jobs import follow_job, is_running, start_job
from elbowroom.ui.session import current_study, set_study

Value = TypeVar("Value")
KEPT: dict[str, Any] = {"persist_state": "session"}
SYNTHETIC = ":orange-badge[Synthetic data] These are the demo basin's made-up pilot wells."


def current_logs() -> LogSet:
    """The visitor's own, or else the demo's."""
    logged: LogSet = st.session_state.get("logged") or demo_pilots()
    return logged


def faults_among(logged: LogSet | None) -> Lines | None:
    """Faults uploaded on the Surfaces page, or else those that came with the logs."""
    own = Lines(list(logged.faults), WGS84) if logged and logged.faults else None
    uploaded: Lines | None = st.session_state.get("faults")
    return uploaded or own


def key_among(name: str, options: Sequence[str]) -> str:
    """A widget's key, under which a choice is remembered only while the same options are on offer."""
    return f"{name} {digest(list(options))}"


def linked_choice(label: str, options: Sequence[str], key: str, usual: int = 0) -> str:
    """A choice that a link reopens. One that is no longer on offer gives way to the `usual` one."""
    if st.session_state.get(key, options[0]) not in options:
        st.session_state[key] = options[usual]
    return st.selectbox(label, options, usual, key=key, persist_state="session", bind="query-params")


def worked(name: str, key: str, work: Callable[[Progress], Value], quick: bool) -> Value | None:
    """The result of `work`, done at once if it is `quick`. Otherwise None, with progress, until a job has done it."""
    if (result := finished(name, key)) is not None:
        return cast(Value, result)
    if quick:
        with st.spinner(name):
            return stage(lambda: work(silent), name, key)
    if st.session_state.get(f"{name} asked") != key:
        st.session_state[f"{name} asked"] = key
        start_job(name, lambda progress: stage(lambda: work(progress), name, key))
    result = follow_job(name)
    if result is None and not is_running(name) and (result := finished(name, key)) is None:
        st.button("Work it out again", key=f"{name} again", on_click=st.session_state.pop, args=(f"{name} asked",))
    return cast(Value | None, result)


def join_button(work: Callable[[Progress], list[MappedColumn]], synthetic: bool, ready: bool = True) -> None:
    """One action that adds columns of rock to the study. `follow_join` lands them."""
    foreign = synthetic and not is_demo(current_study())
    if st.button("Add to the well table", type="primary", icon=":material/add:", disabled=foreign or not ready):
        start_job("join", work)
        st.rerun()
    if foreign:
        st.caption("The demo's pilot wells say nothing about your field. Upload your own logs or points.")


def follow_join() -> None:
    if (columns := follow_job("join")) is None:
        return
    set_study(with_mapped(current_study(), columns))
    counts = [
        f"{mapped.column.label} ({mapped.values.count():,} of {len(mapped.values):,} wells)" for mapped in columns
    ]
    st.success(inert(f"Added as rock: {'; '.join(counts)}. Strata, Fit and What-if use it after the next fit."))
    st.page_link("pages/fit.py", label="Go to Fit", icon=":material/arrow_forward:")
