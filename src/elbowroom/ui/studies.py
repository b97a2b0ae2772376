"""The pieces of the Studies page: downloads, saved results, and the visitor's stored studies."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from elbowroom.errors import Refusal
from elbowroom.study.core import Study
from elbowroom.study.results import Results, last_fitted, settings_toml
from elbowroom.ui.elements import inert, table_downloads
from elbowroom.ui.session import current_study, desk, forget_choices, set_study
from elbowroom.workspace.exports import excel_bytes, geopackage_bytes
from elbowroom.workspace.shelf import Stored
from elbowroom.workspace.start import host_file, starting_study
from elbowroom.workspace.study_file import ENDING, read_study, study_bytes

_LOSSES: dict[str, Any] = {
    "estimate": "Estimate",
    "well_id": "Well",
    **{
        name: st.column_config.NumberColumn(label, format="percent", step=0.001)
        for name, label in {"loss": "Loss", "loss_low": "95% interval, low", "loss_high": "95% interval, high"}.items()
    },
}


def file_name(study: Study, ending: str) -> str:
    return (re.sub(r"[^\w -]+", "", study.name).strip()[:80] or "study") + ending


def download(label: str, study: Study, ending: str, build: Callable[[], bytes | str], hint: str) -> None:
    """A button whose file is built only when clicked."""
    name = file_name(study, ending)
    st.download_button(label, build, name, help=hint, icon=":material/download:", on_click="ignore")


def report_download(study: Study) -> None:
    def write() -> str:
        from elbowroom.report import report_html  # every chart and model, which this page does not need

        return report_html(study)

    plan = f"the scenario {inert(next(reversed(study.scenarios)))}" if study.scenarios else "an example unit"
    st.download_button(
        "Report",
        write,
        file_name(study, ".html"),
        help=f"One HTML file for a manager. Its plan is for {plan}: save a What-if scenario to change that.",
        icon=":material/description:",
        on_click="ignore",
        type="primary",
    )


def study_downloads(study: Study, results: Results | None) -> None:
    download("Study file", study, ENDING, lambda: study_bytes(study), "Data, settings, results and scenarios.")
    hint = "With the same well files, `elbowroom fit FILE... --settings` this file gives the same answer."
    download("Settings", study, ".toml", lambda: settings_toml(study), hint)
    if results is None:
        return
    wells, old = last_fitted(study).wells.table, " (out of date)" if study.fit is None else ""
    download("Excel", study, f"{old}.xlsx", lambda: excel_bytes(results.tables), "The finding, checks and losses.")
    if wells.longitude.notna().any():
        effects = results.tables["effects"]
        download("GeoPackage", study, f"{old}.gpkg", lambda: geopackage_bytes(effects, wells), "The loss map, for GIS.")


def saved_results(results: Results) -> None:
    for name in ("finding", "effects"):
        table = results.tables[name]
        shown = table[[column for column in _LOSSES if column in table]]
        st.dataframe(shown, column_config=_LOSSES, hide_index=True)
    table_downloads(results.tables["effects"], "effects")
    st.dataframe(results.tables["checks"].rename(columns=str.capitalize), hide_index=True)


def name_box(study: Study) -> None:
    st.session_state.study_name = study.name
    st.text_input("Name", key="study_name", max_chars=120, on_change=_rename, width=420)


def _rename() -> None:
    if name := st.session_state.study_name.strip():
        set_study(current_study().edited(name=name))


def stored_studies() -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        start = inert(starting_study().name) if host_file() else "Demo basin"
        st.markdown(f"**{start}**  \n:gray[The starting point, with none of your changes]", width="stretch")
        _open_button(None)
    for stored in desk().shelf.studies():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{inert(stored.name)}**  \n:gray[{_details(stored)}]", width="stretch")
            with st.popover("Delete", type="tertiary", key=f"confirm {stored.slot}"):
                st.write("This cannot be undone.")
                st.button("Delete for good", key=f"delete {stored.slot}", on_click=_delete, args=(stored.slot,))
            _open_button(stored.slot)


def _details(stored: Stored) -> str:
    saved = f"saved {stored.saved.astimezone():%d %b %Y, %H:%M %Z}"
    if stored.wells is None:
        return saved
    return f"{stored.wells:,} wells · {'fitted' if stored.fitted else 'needs a fit'} · {saved}"


def _open_button(slot: str | None) -> None:
    if slot == desk().slot:
        st.badge("Open now", color="green")
    else:
        st.button("Open", key=f"open {slot}", on_click=_switch, args=(lambda: desk().reopen(slot),))


def study_uploader() -> None:
    # A new key empties the box, so that the same file can be opened twice.
    key = f"study_file {desk().revision}"
    st.file_uploader("Open a study file", key=key, on_change=_open_upload, args=(key,))


def _open_upload(key: str) -> None:
    if (upload := st.session_state[key]) is not None:
        _switch(lambda: desk().add(read_study(upload, upload.name)))


def _delete(slot: str) -> None:
    if slot == desk().slot:
        forget_choices()
    desk().delete(slot)


def _switch(open_other: Callable[[], None]) -> None:
    try:
        open_other()
        forget_choices()
    except Refusal as refusal:
        st.session_state.not_opened = str(refusal)
