"""The study that this visitor is working on."""

import secrets

import streamlit as st

from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.demo import demo_study
from elbowroom.ui.elements import needs


def visitor() -> str:
    """An unguessable id for this visitor's jobs."""
    return str(st.session_state.setdefault("visitor", secrets.token_urlsafe()))


def current_study() -> Study:
    """The study being edited, which may have no fit."""
    if "study" not in st.session_state:
        with st.spinner("Fitting the demo basin"):
            st.session_state.study = stage(lambda: demo_study().fitted(), "demo")
    study: Study = st.session_state.study
    return study


def set_study(study: Study) -> None:
    st.session_state.study = study


def fitted_study() -> Study:
    """The study to show results from. After an edit, that is the last fitted one, marked as out of date."""
    study = current_study()
    if study.fit is not None:
        return study
    if study.previous is None:
        needs("This page needs a fit of your wells.", "fit", "Go to Fit")
    st.warning("Out of date: the data or settings have changed since this fit.", icon=":material/history:")
    return study.previous
