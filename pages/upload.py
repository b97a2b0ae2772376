"""What did you read from my files, and what did you leave out?"""

import streamlit as st

from elbowroom.intake import Question
from elbowroom.study.accounts import Accounts
from elbowroom.ui.elements import answer, inert, refusals, show_tabs
from elbowroom.ui.session import current_study
from elbowroom.ui.upload.columns import all_roles, file_details, unknown_columns
from elbowroom.ui.upload.files import ask, draft, drop_zone, file_list, undo_answers, what_to_bring
from elbowroom.ui.upload.proposal import proposed_study, use_button
from elbowroom.ui.upload.review import field_map, map_and_reasons, reason_table, record_views

heading = st.container()
if not draft().sources:
    study = current_study()
    accounts = Accounts.of(study)
    with heading:
        answer("Drop in the exports that you already have: one file or several, just as they are.")
    drop_zone()
    what_to_bring()
    st.markdown(f"##### The open study{', which is synthetic' if study.truth else ''}")
    st.markdown(accounts.sentence)
    show_tabs({"Map": lambda: map_and_reasons(study, accounts), **record_views(study.wells, accounts)}, "study_tab")
    st.stop()

attempt, wells = draft().attempt, None
file_list()
with refusals():
    wells = draft().wells
if wells is None or attempt.wells is None:
    asked = isinstance(attempt.refusal, Question)
    with heading:
        answer("One question before these files can be read." if asked else "These files cannot be used as they stand.")
    if isinstance(attempt.refusal, Question):
        ask(attempt.refusal)
    elif attempt.refusal:
        st.error(inert(attempt.refusal))
    st.caption("The open study has not changed.")
    undo_answers()
    drop_zone()
    if attempt.layouts:
        file_details(attempt.layouts)
    st.stop()

left, right = st.columns([3, 2], gap="medium")
with right:
    study = proposed_study(wells)
    accounts = Accounts.of(study)
    use_button(study, accounts)
    reason_table(accounts)
with heading:
    answer(accounts.sentence)
with left:
    field_map(study, accounts)
    drop_zone()
unknown_columns(attempt.wells)

views = {"Roles": lambda: all_roles(wells), "Files, headers and units": lambda: file_details(attempt.layouts)}
show_tabs({**views, **record_views(wells, accounts)}, "upload_tab")
undo_answers()
