"""The study that this visitor is working on."""

import secrets
from concurrent.futures import wait

import streamlit as st
from cachetools import cached

from elbowroom.study.core import Study
from elbowroom.study.results import ArchivedStudy, last_fitted
from elbowroom.ui.elements import inert, needs
from elbowroom.ui.sign_in import identity
from elbowroom.workspace.desk import Desk, desk_of
from elbowroom.workspace.jobs import Job
from elbowroom.workspace.start import host_file, start_key, starting_study

# These describe the visitor. Every other key belongs to a page, and to the study that was open.
_KEPT = {"visitor", "desk", "revision", "study", "touring", "chart_format", "units", "unit_shown"}


def visitor() -> str:
    """An unguessable id for this visitor's jobs and stored studies."""
    if "visitor" not in st.session_state:
        st.session_state.visitor = identity() or secrets.token_urlsafe()
    return str(st.session_state.visitor)


def desk() -> Desk:
    if "desk" not in st.session_state:
        st.session_state.desk = desk_of(visitor(), start_key())
    found: Desk = st.session_state.desk
    return found


def current_study() -> Study:
    """The study being edited, which may have no fit. A finished fit, or an edit in another tab, shows at once."""
    state, revision = st.session_state, desk().revision
    if state.setdefault("revision", revision) != revision or "study" not in state:
        state.study, state.revision = desk().study or _starting_study(), revision
    study: Study = state.study
    return study


def set_study(study: Study) -> None:
    """Make `study` the current one, and store it."""
    desk().put(study)
    st.session_state.study = study


def forget_choices() -> None:
    """After opening another study, so that the last one's settings are not shown as its own."""
    for key in set(st.session_state) - _KEPT:
        del st.session_state[key]


def fitted_study() -> Study:
    """The study to show results from. After an edit that is the last fitted one, which the shell marks as old."""
    study = last_fitted(current_study())
    if isinstance(study, ArchivedStudy):
        needs("This page needs a new fit. The saved results can still be read.", "studies", "See the saved results")
    if study.fit is None:
        needs("This page needs a fit of your wells.", "fit", "Go to Fit")
    return study


@cached({}, key=host_file)
def opening() -> Job[Study]:
    """The one job that loads or fits the starting study. The server starts it before anyone arrives."""
    job = Job(starting_study)
    job.start()
    return job


def _starting_study() -> Study:
    job = opening()
    if not wait([job.future], timeout=1).done:
        bar = st.empty()
        while not wait([job.future], timeout=0.2).done:
            bar.progress(min(job.fraction, 1.0), f"Getting ready, this first time only. {inert(job.message)}")
        bar.empty()
    return job.future.result()
