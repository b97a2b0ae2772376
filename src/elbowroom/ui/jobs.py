"""Progress and cancel for a visitor's background jobs."""

import logging
from collections.abc import Callable
from typing import Any

import streamlit as st

from elbowroom.errors import Cancelled
from elbowroom.progress import Progress
from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.session import current_study, desk, visitor
from elbowroom.workspace.jobs import queue

# A browser that is busy drawing may poll once more after a job's progress bar has gone, and Streamlit logs each time.
logging.getLogger("streamlit.runtime.app_session").addFilter(
    lambda record: not str(record.msg).startswith("The fragment with id")
)


def start_job(name: str, work: Callable[[Progress], Any]) -> None:
    """Run `work` in the background, in place of this visitor's job of the same name. It must not call `st`."""
    with refusals():
        queue.submit(visitor(), name, work)


def is_running(name: str) -> bool:
    job = queue.find(visitor(), name)
    return job is not None and not job.future.done()


def follow_job(name: str, has_news: Callable[[], bool] | None = None) -> Any:
    """Show the job's progress while it runs. Return its result once, when it ends; otherwise None.

    Until then, the page is redrawn whenever the job `has_news` for it.
    """
    job = queue.find(visitor(), name)
    if job is None:
        return None
    if not job.future.done():
        _progress(name, has_news)
        return None
    queue.forget(visitor(), name)
    if isinstance(job.future.exception(), Cancelled):
        st.info("Cancelled. Nothing was changed.")
        return None
    with refusals():
        return job.future.result()


def start_fit() -> None:
    """The fit is stored when it ends, wherever the visitor has gone. The shell shows its progress."""
    start_job("fit", desk().fitting(current_study()))


@st.fragment(run_every=0.5)
def _progress(name: str, has_news: Callable[[], bool] | None) -> None:
    job = queue.find(visitor(), name)
    if job is None or job.future.done() or (has_news and has_news()):
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(min(job.fraction, 1.0), "Stopping after this step" if job.stopping else inert(job.message))
        st.button("Cancel", key=f"cancel {name}", on_click=queue.cancel, args=(visitor(), name), disabled=job.stopping)
