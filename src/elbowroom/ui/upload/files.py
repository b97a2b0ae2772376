"""Taking files in, and asking what they leave open."""

import streamlit as st

from elbowroom.intake import Answers, Question, Topic
from elbowroom.intake.layout import Kind
from elbowroom.intake.log import counted
from elbowroom.intake.sources import MAX_BYTES, Source
from elbowroom.intake.template import template
from elbowroom.study.draft import Draft
from elbowroom.ui.elements import inert, table_downloads

_FORMATS = "CSV, Excel, Parquet, GeoJSON, GeoPackage or shapefile, loose or zipped"
_WHAT_TO_BRING = {
    "Where the wells are": "Heel and toe, surface and bottom holes, surveys, GIS lines or ready-made spacing.",
    "What they produced": "A 12-month oil or gas column and a first production date. Or monthly production.",
    "What else may matter": "Bench, depth, frac size and rock, in the same file or in others that share the well’s id.",
}


def draft() -> Draft:
    found: Draft = st.session_state.setdefault("draft", Draft())
    return found


def set_draft(new: Draft) -> None:
    """The widgets that show a draft are keyed by its edition, so that none outlives what it showed."""
    st.session_state.draft, st.session_state.edition = new, edition() + 1


def edition() -> int:
    return int(st.session_state.get("edition", 0))


def give_answer(topic: Topic, subject: str, answer: str | None) -> None:
    """No answer takes an earlier one back."""
    set_draft(draft().answered(draft().answers.plus(topic, subject, answer)))


def drop_zone() -> None:
    """Uploads vanish on a page switch, so they are taken into the draft at once."""
    dropped = st.file_uploader(
        "Add more files" if draft().sources else f"Your files: {_FORMATS}",
        accept_multiple_files=True,
        key=f"files {st.session_state.get('drops', 0)}",
        max_upload_size=MAX_BYTES // 10**6,
    )
    if dropped:
        st.session_state.drops = st.session_state.get("drops", 0) + 1
        for name in {file.name for file in dropped} & {source.name for source in draft().sources}:
            st.toast(inert(f"{name} takes the place of the earlier file of that name."))
        with st.spinner("Reading your files", show_time=True):
            set_draft(draft().with_sources([*draft().sources, *map(Source.of, dropped)]))
        st.rerun()


def file_list() -> None:
    """A button for each file, which takes it out again."""
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, source in enumerate(draft().sources):
            label = inert(f"{source.name}{_summary(source)}")
            st.button(label, f"remove {place}", "Remove this file", _remove, (source,), icon=":material/close:")


def _summary(source: Source) -> str:
    used = [layout for layout in draft().layouts_of(source) if layout.kind != Kind.SKIP]
    parts = "; ".join(f"{layout.kind}, {counted(len(layout.table.cells), 'row')}" for layout in used)
    return " · not used" if draft().is_unused(source) else parts and f" · {parts}"


def _remove(source: Source) -> None:
    rest = [other for other in draft().sources if other is not source]
    set_draft(draft().with_sources(rest) if rest else Draft())


def what_to_bring() -> None:
    for column, (title, text) in zip(st.columns(3, border=True), _WHAT_TO_BRING.items(), strict=True):
        column.markdown(f"**{title}**\n\n{text}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("No export to hand? Fill in a template:", width="content")
        table_downloads(template(), "well template")


def ask(question: Question) -> None:
    with st.container(border=True):
        st.markdown(inert(question))
        if question.choices:
            with st.container(horizontal=True):
                for choice, wording in question.choices.items():
                    arguments = (question.topic, question.subject, choice)
                    st.button(inert(wording), f"answer {choice}", on_click=give_answer, args=arguments, type="primary")
        elif typed := st.text_input("EPSG code or name", key=f"crs {edition()}", placeholder="EPSG:26913"):
            give_answer(question.topic, question.subject, typed)
            st.rerun()


def undo_answers() -> None:
    if draft().answers.given:
        st.button(
            "Take back my answers", icon=":material/undo:", on_click=lambda: set_draft(draft().answered(Answers()))
        )
