"""Progress and cancel for a visitor's background jobs."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from elbowroom.errors import Cancelled
from elbowroom.progress import Progress
from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.session import current_study, set_study, visitor
from elbowroom.workspace.jobs import Job, jobs


def start_job(name: str, work: Callable[[Progress], Any]) -> None:
    """Run `work` in the background, in place of this visitor's job of the same name. It must not call `st`."""
    if running := jobs.get((visitor(), name)):
        running.cancel()
    jobs[visitor(), name] = Job(work)


def is_running(name: str) -> bool:
    job = jobs.get((visitor(), name))
    return job is not None and not job.future.done()


def follow_job(name: str) -> Any:
    """Show the job's progress while it runs. Return its result once, when it ends; otherwise None."""
    job = jobs.get((visitor(), name))
    if job is None:
        return None
    if not job.future.done():
        _progress(job, name)
        return None
    del jobs[visitor(), name]
    if isinstance(job.future.exception(), Cancelled):
        st.info("Cancelled. Nothing was changed.")
        return None
    with refusals():
        return job.future.result()


def start_fit() -> None:
    start_job("fit", current_study().fitted)


def follow_fit() -> None:
    """On every page, so that a fit carries on and lands wherever the visitor has gone."""
    if (fitted := follow_job("fit")) is not None:
        now = current_study()
        set_study(fitted.edited(wells=now.wells, settings=now.settings, name=now.name, scenarios=now.scenarios))


@st.fragment(run_every=0.4)
def _progress(job: Job[Any], name: str) -> None:
    if job.future.done():
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(min(job.fraction, 1.0), inert(job.message))
        st.button("Cancel", key=f"cancel {name}", on_click=job.cancel)
