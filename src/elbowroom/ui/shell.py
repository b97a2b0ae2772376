"""What surrounds every page: navigation, the study's name, and any running fit."""

from pathlib import Path

import streamlit as st

from elbowroom.ui.elements import inert, refusals
from elbowroom.ui.jobs import follow_fit
from elbowroom.ui.session import current_study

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


def run(pages_folder: Path) -> None:
    st.set_page_config(page_icon=":material/straighten:", layout="wide")
    menu = {
        group: [
            st.Page(pages_folder / f"{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in pages
            if (pages_folder / f"{name}.py").exists()
        ]
        for group, pages in PAGES.items()
    }
    page = st.navigation(menu, expanded=True)
    study = current_study()
    synthetic = " :orange-badge[Synthetic data]" if study.truth is not None else ""
    st.caption(f"**{page.title}** · {inert(study.name)} · {len(study.wells):,} wells{synthetic}")
    with st.container():
        follow_fit()
    with refusals():
        page.run()
