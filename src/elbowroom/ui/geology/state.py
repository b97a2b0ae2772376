"""What the two geology pages share: the visitor's logs and faults, slow work, and the join to the wells."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from elbowroom.digest import digest
from elbowroom.geology.logs.log import LogSet
from elbowroom.intake.formats import Lines
from elbowroom.progress import Progress
from elbowroom.study.geology import MappedColumn, demo_pilots, faults_of, is_demo, with_mapped
from elbowroom.study.tasks import Task
from elbowroom.ui.elements import inert
from elbowroom.ui.jobs import follow_job, is_running, start_job
from elbowroom.ui.session import current_study, set_study

Value = TypeVar("Value")
KEPT: dict[str, Any] = {"persist_state": "session"}
SYNTHETIC = ":orange-badge[Synthetic data] These are the demo basin's made-up pilot wells."


def current_logs() -> LogSet | None:
    """Those that the visitor uploaded or asked for. Only the demo comes with any."""
    logged: LogSet | None = st.session_state.get("logged")
    return logged or (demo_pilots() if is_demo(current_study()) else None)


def take_logs(logged: LogSet | None) -> None:
    """In place of the last ones, and of whatever was taught on them."""
    for key in ("logged", "picks", "peaks", "facies_study"):
        st.session_state.pop(key, None)
    if logged is not None:
        st.session_state.logged = logged


def mark_example(synthetic: bool) -> None:
    """Above the page's answer, where made-up logs are shown in a study that is not the demo."""
    if synthetic and not is_demo(current_study()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":orange-badge[Synthetic example] These logs are made up, and say nothing about your field.")
            st.button("Close the example", on_click=take_logs, args=(None,))


def faults_among(logged: LogSet | None) -> Lines | None:
    """Faults uploaded on the Surfaces page, or else those that came with the logs."""
    uploaded: Lines | None = st.session_state.get("faults")
    return uploaded or (faults_of(logged) if logged else None)


def key_among(name: str, options: Sequence[str]) -> str:
    """A widget's key, under which a choice is remembered only while the same options are on offer."""
    return f"{name} {digest(list(options))}"


def kept_choice(label: str, options: Sequence[str], name: str, usual: int = 0, **look: Any) -> str:
    """A choice that is remembered from page to page."""
    return str(st.selectbox(label, options, usual, key=key_among(name, options), **KEPT, **look))


def linked_choice(label: str, options: Sequence[str], key: str, **look: Any) -> str:
    """A choice that a link reopens. One that is no longer on offer gives way to the first."""
    if st.session_state.get(key, options[0]) not in options:
        st.session_state[key] = options[0]
    return str(st.selectbox(label, options, key=key, bind="query-params", **KEPT, **look))


def worked(task: Task[Value]) -> Value | None:
    """The task's result, at once if it is quick. Otherwise None, with progress, until a job has done it."""
    if (result := task.finished()) is not None:
        return result
    if task.quick:
        with st.spinner(task.title):
            return task()
    asked = f"{task.title} asked"
    if st.session_state.get(asked) != task.key:
        st.session_state[asked] = task.key
        start_job(task.title, task)
    result = follow_job(task.title)
    if result is None and not is_running(task.title):
        result = task.finished()  # it may have ended a moment ago
        if result is None:
            st.button("Work it out again", key=f"{task.title} again", on_click=st.session_state.pop, args=(asked,))
    return result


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
