"""The go or no-go tree."""

import streamlit as st

from elbowroom.charts.errors import confusion_chart
from elbowroom.charts.screening import tree_chart
from elbowroom.phrases import percent
from elbowroom.study.core import Study
from elbowroom.study.residuals import screening_tree
from elbowroom.study.validation_wording import amount
from elbowroom.ui.elements import inert, show_chart
from elbowroom.ui.validation.pieces import lead
from elbowroom.validation.screening import CLASSES


def screening_tab(study: Study) -> None:
    sentence = st.container()
    per_length = st.toggle("Rank wells by volume for their length", key="per_length", bind="query-params")
    screen = screening_tree(study, per_length)
    with sentence:
        lead(
            f"A few questions tell a top-quarter well from a bottom-quarter one {percent(screen.confusion.accuracy)} "
            "of the time on held-out pads, where a coin would manage 50%."
        )
        st.warning(
            "Association, not cause. The tree says what good wells have had in common, not what would make a well "
            "good: tight spacing can look helpful here because it went with good rock."
        )
    show_chart(tree_chart(study, screen.root), "tree")
    matrix, notes = st.columns(2, gap="large", vertical_alignment="center")
    with matrix:
        show_chart(confusion_chart(screen.confusion, CLASSES, 260), "confusion")
    low, high = (amount(volume, study.outcome.unit) for volume in (screen.lower_quartile, screen.upper_quartile))
    per = f" for each {study.length.text(10_000)} of lateral" if per_length else ""
    notes.caption(
        inert(
            f"Top wells made at least {high} of {study.outcome.label}{per}, and bottom wells at most {low}. The middle "
            "half takes no part. The tree's boxes count the wells that it learnt from. The table counts the calls "
            "on held-out drilling units, each made by a tree that had not seen that unit."
        )
    )
