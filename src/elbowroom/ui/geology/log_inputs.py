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
from elbowroom.study.geology import demo_pilots
from elbowroom.ui.elements import answer
from elbowroom.ui.geology.state import KEPT, kept_choice, key_among, linked_choice, take_logs
from elbowroom.ui.jobs import follow_job, start_job

NO_LABEL = "Peaks of density"
RULES = {
    "Blend (recommended)": Rule.BLEND,
    "Linear": Rule.LINEAR,
    "Quadratic": Rule.QUADRATIC,
    "Non-parametric": Rule.NEAREST,
}
DENSITIES = {"Nearest neighbours": Density.NEIGHBOURS, "Gaussian kernel": Density.KERNEL}
_RULE_HELP = (
    "Linear and Quadratic fit a bell curve to each class. Non-parametric asks the most alike samples. "
    "The blend also reads the rock above and below, and copes best with a badly calibrated well."
)
_LABEL_HELP = "Known facies to learn from. With none, classes are found where many samples are alike."


def ask_for_logs() -> None:
    """The whole page, until there are logs."""
    answer("This optional page needs well logs, and this study has none.")
    st.markdown("It turns them into rock types and zone averages, which help the fit to tell rock from spacing.")
    with st.container(border=True):
        _upload_form()
    st.button(
        "Try a synthetic example",
        icon=":material/science:",
        help="Made-up pilot wells. They cannot be added to your study.",
        on_click=lambda: take_logs(demo_pilots()),
    )


def log_upload() -> None:
    with st.popover("Upload logs", icon=":material/upload:"):
        _upload_form()
        if "logged" in st.session_state:
            st.button("Put these logs away", on_click=take_logs, args=(None,))


def _upload_form() -> None:
    with st.form("logs", border=False):
        files = st.file_uploader("Logs: LAS or CSV files, or a zip of them", accept_multiple_files=True)
        core = st.file_uploader("Core (optional): well, top, base, facies")
        tops = st.file_uploader("Tops (optional): well, zone, top, and any longitude and latitude")
        if not st.form_submit_button("Read", type="primary"):
            return
        if not files:
            st.error("Add at least one file of logs first.")
            return
    described, zoned = (Source.of(file) if file else None for file in (core, tops))
    start_job("logs", partial(read_log_set, [Source.of(file) for file in files], described, zoned))
    st.rerun()


def follow_upload() -> None:
    if (logged := follow_job("logs")) is not None:
        take_logs(logged)


def choose_model(logged: LogSet) -> FaciesStudy:
    """The mode map's controls and a geologist's picks are further down the page, and are read from the session."""
    state, labels = st.session_state, [*logged.labels, NO_LABEL]
    label = kept_choice("Classes from", labels, "facies_label", help=_LABEL_HELP)
    rule = RULES[linked_choice("Classifier", list(RULES), "facies_rule", help=_RULE_HELP)]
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
