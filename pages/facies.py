"""What kinds of rock do my logs show, and how much of each is there?"""

import streamlit as st

from elbowroom.charts.facies import log_tracks
from elbowroom.study.facies import facies_sentence
from elbowroom.ui.elements import answer, inert, refusals, show_chart, show_tabs, table_downloads
from elbowroom.ui.geology import facies_tabs
from elbowroom.ui.geology.log_inputs import ask_for_logs, choose_model, follow_upload, log_upload, wells_read
from elbowroom.ui.geology.state import (
    SYNTHETIC,
    current_logs,
    follow_join,
    linked_choice,
    mark_example,
    worked,
)
from elbowroom.ui.session import current_study

follow_join()
follow_upload()
study, logged = current_study(), current_logs()
if logged is None:
    ask_for_logs()
    st.stop()
mark_example(logged.synthetic)
finding = st.container()
logs = {log.name: log for log in logged.logs}
with st.container(horizontal=True, vertical_alignment="bottom"):
    try:
        log = logs[linked_choice("Well", list(logs), "facies_well")]
        facies = choose_model(logged)
    finally:
        log_upload()  # logs that are refused must still be replaceable
if (model := worked(facies.model)) is None:
    st.stop()
st.session_state.facies_study = facies

with refusals():
    calls, teaches = facies.calls(log), log.name in {well.name for well in model.taught}
    known = log.label(facies.lesson.label or "")
    show_chart(log_tracks(calls, facies.settings.curves, known, study.length), "tracks")
    remarks = ["Where the probability track is one colour, the call is sure. Drag over any track to zoom."]
    if teaches and known.count():
        remarks.append("This well helped to teach the model, so it fits better than a new one will.")
    remarks += logged.notes
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{SYNTHETIC if logged.synthetic else ''} {inert(' '.join(remarks))}", width="stretch")
        table_downloads(calls.table(), "facies")
with finding:  # last, so that the tracks show while the model is tested
    sentence = st.container()
    accuracy = worked(facies.accuracy)
with sentence:
    answer(facies_sentence(facies, accuracy))

details = {
    "Accuracy": lambda: facies_tabs.accuracy_tab(facies, accuracy),
    "Crossplot": lambda: facies_tabs.crossplot_tab(facies, log),
    "Find classes": lambda: facies_tabs.modes_tab(facies),
    "Add a class": lambda: facies_tabs.pick_tab(facies, log, study.length),
    "Fill a curve": lambda: facies_tabs.filling_tab(facies),
    "Add to wells": lambda: facies_tabs.join_tab(facies, study),
    "What was read": lambda: st.dataframe(wells_read(facies.logged), hide_index=True),
}
show_tabs(details, "facies_detail")
