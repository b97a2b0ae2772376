"""What surrounds every page: sign-in, navigation, the study's name and state, and any running fit."""

from pathlib import Path

import streamlit as st

from elbowroom.study.core import Study
from elbowroom.study.results import out_of_date
from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.jobs import follow_job, is_running, start_fit
from elbowroom.ui.session import current_study, desk, set_study
from elbowroom.ui.sign_in import account, admit
from elbowroom.ui.tour import tour_bar, tour_button
from elbowroom.workspace.study_file import ENDING, study_bytes

PAGES = {
    "Start": [("overview", "Overview", "home"), ("studies", "Studies and report", "folder_open")],
    "Data": [
        ("upload", "Upload", "upload"),
        ("spacing", "Spacing", "straighten"),
        ("surfaces", "Surfaces", "landscape"),
        ("facies", "Facies", "layers"),
    ],
    "Explain": [
        ("strata", "Strata", "stacked_line_chart"),
        ("fit", "Fit", "model_training"),
        ("effects", "Effects map", "map"),
    ],
    "Decide": [("what_if", "What-if", "tune")],
    "Check": [("validation", "Validation", "fact_check")],
}
_ICON, _LOGO = (Path(__file__).with_name(name).read_text() for name in ("icon.svg", "logo.svg"))


def run(pages_folder: Path) -> None:
    menu = {
        group: [
            st.Page(pages_folder / f"{name}.py", title=title, icon=f":material/{icon}:") for name, title, icon in pages
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(menu, expanded=True)
    st.set_page_config(f"{page.title} · Elbowroom")
    st.logo(_LOGO, size="large", icon_image=_ICON)
    admit()
    # One container whatever it holds, so that a message up here does not redraw the page below.
    with st.container():
        _header(page.title)
        tour_bar(page.url_path or "overview")
    with refusals():
        page.run()


def _header(title: str) -> None:
    current_study()
    with st.sidebar:
        tour_button()
        _length_switch()
        _chart_format()
        account()
    study = current_study()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"**{title}** · {inert(study.name)} · {len(study.wells):,} wells", width="content")
        if study.truth is not None:
            st.badge("Synthetic data", color="orange")
    with st.container():
        follow_job("fit")
    _mark_out_of_date(current_study())
    _mark_unsaved(current_study())


def _length_switch() -> None:
    """The study's unit, unless a link asks for the other: its sliders' values are in that unit."""
    study, state = current_study(), st.session_state
    unit, from_link = study.settings.length_unit, "unit_shown" not in state and "units" in st.query_params
    if state.get("unit_shown") != unit and not from_link:
        state.units = unit
    names = {"ft": "Feet", "m": "Metres"}
    state.unit_shown = st.radio(
        "Distances", names, format_func=names.__getitem__, key="units", horizontal=True, bind="query-params"
    )
    if state.unit_shown != unit:
        set_study(study.edited(settings=study.settings.but(length_unit=state.unit_shown)))


def _chart_format() -> None:
    hint = "Hover over any chart and press its camera. The picture is sized for a slide."
    st.radio("Save charts as", ["png", "svg"], format_func=str.upper, key="chart_format", horizontal=True, help=hint)


def _mark_out_of_date(study: Study) -> None:
    if warning := out_of_date(study):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(warning, icon=":material/history:")
            st.button("Fit again", key="fit again", on_click=start_fit, disabled=is_running("fit"))


def _mark_unsaved(study: Study) -> None:
    if reason := desk().unopened:
        st.error(f"Your last study is still stored, but did not open. {inert(reason)}")
    if reason := desk().unsaved:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(f"Not saved. {inert(reason)} Download your study before you leave it.", icon=":material/save:")
            st.download_button("Download", lambda: study_bytes(study), f"study{ENDING}", on_click="ignore")
            st.button("Save again", on_click=desk().save)
