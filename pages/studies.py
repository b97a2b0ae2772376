"""Where is my work, and how do I hand it to someone else?"""

import streamlit as st

from elbowroom.study.results import ArchivedStudy, latest_results
from elbowroom.ui.elements import answer, inert
from elbowroom.ui.session import current_study, desk
from elbowroom.ui.studies import (
    name_box,
    report_download,
    saved_results,
    stored_studies,
    study_downloads,
    study_uploader,
)

study = current_study()
results = latest_results(study)

if desk().unsaved:
    answer(f"{study.name} has changes that are not saved.")
elif desk().slot is None:
    answer(f"You are on {study.name}, the starting point. Any change is saved as your own copy.")
else:
    answer(f"{study.name} is saved, and is saved again after every change.")
if reason := st.session_state.pop("not_opened", None):
    st.error(inert(reason))

with st.container(border=True):
    name_box(study)
    st.write(inert(results.headline) if results else "These wells have not been fitted yet.")
    with st.container(horizontal=True):
        if study.fit or study.previous:
            report_download(study)
        study_downloads(study, results)

if isinstance(study, ArchivedStudy):
    st.subheader("Saved results", anchor=False)
    saved_results(study.archive)

st.subheader("Your studies", anchor=False)
stored_studies()
study_uploader()
