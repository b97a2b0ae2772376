"""Uploading logs, and choosing what a facies model reads and learns from."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.geology.facies.settings import Density, FaciesSettings, Rule
from elbowroom.geology.facies.teaching import Lesson
from elbowroom.geology.logs.intervals import read_log_set
from elbowroom.geology.logs.log import LogSet
from elbowroom.intake.sources import Source
from elbowroom.study.facies import FaciesStudy
from elbowroom.ui.geology.state import KEPT, key_among, linked_choice
from elbowroom.ui.jobs import follow_job, start_job

NO_LABEL = "Peaks of density"
RULES = {
    "Blend (recommended)": Rule.BLEND,
    "Linear": Rule.LINEAR,
    "Quadratic": Rule.QUADRATIC,
    "Non-parametric": Rule.NEAREST,
}
DENSITIES = {"Nearest neighbours": Density.NEIGHBOURS, "Gaussian kernel": Density.KERNEL}


def log_upload() -> None:
    with st.popover("Upload logs", icon=":material/upload:"):
        with st.form("logs", border=False):
            files = st.file_uploader("Logs: LAS or CSV files, or a zip of them", accept_multiple_files=True)
            core = st.file_uploader("Core (optional): well, top, base, facies")
            tops = st.file_uploader("Tops (optional): well, zone, top, and any longitude and latitude")
            if st.form_submit_button("Read", type="primary") and files:
                described, zoned = (Source.of(file) if file else None for file in (core, tops))
                start_job("logs", partial(read_log_set, [Source.of(file) for file in files], described, zoned))
                st.rerun()
        if "logged" in st.session_state:
            st.button("Back to the demo's logs", on_click=_take_logs, args=(None,))


def follow_upload() -> None:
    if (logged := follow_job("logs")) is not None:
        _take_logs(logged)


def _take_logs(logged: LogSet | None) -> None:
    for key in ("logged", "picks", "peaks", "facies_study"):
        st.session_state.pop(key, None)
    if logged is not None:
        st.session_state.logged = logged


def choose_model(logged: LogSet) -> FaciesStudy:
    """The mode map's controls and a geologist's picks are further down the page, and are read from the session."""
    state, labels = st.session_state, [*logged.labels, NO_LABEL]
    label = st.selectbox("Classes from", labels, key=key_among("facies_label", labels), **KEPT)
    rule = RULES[linked_choice("Discriminant", list(RULES), "facies_rule")]
    with st.popover("Curves", icon=":material/tune:"):
        offered = [curve for curve in logged.curves if curve != label]
        usual = [curve for curve in logged.usual_curves if curve != label]
        curves = st.multiselect("Curves to read", offered, usual, key=key_among("facies_curves", offered), **KEPT)
        normalise = st.toggle("Even out calibration from well to well", True, key="normalise", **KEPT)
    if not curves:
        raise Refusal("Choose at least one curve, under Curves.")
    density, smoothing = state.get("mode_settings", (Density.NEIGHBOURS, None))
    chosen = {"curves": curves, "rule": rule, "normalise": normalise, "density": density, "smoothing": smoothing}
    lesson = Lesson(None if label == NO_LABEL else label, picks=state.get("picks", ()))
    facies = FaciesStudy(logged, FaciesSettings.checked(chosen), lesson)
    # Peak numbers mean nothing on another mode map.
    peaks = state.get("peaks", {}).get((facies.modes_key, lesson.label))
    return replace(facies, lesson=replace(lesson, peaks=peaks))


def wells_read(logged: LogSet) -> pd.DataFrame:
    rows = [
        {
            "Well": log.name,
            "Depths": f"{log.depth.min():,.0f} to {log.depth.max():,.0f} {log.depth_unit.lower()}",
            "Curves": ", ".join(f"{name} (partly filled)" if name in log.filled else name for name in log.curves),
            "Labels": ", ".join(log.labels),
            "Located": pd.notna(log.longitude),
            "Notes": " ".join(log.notes),
        }
        for log in logged.logs
    ]
    return pd.DataFrame(rows)
