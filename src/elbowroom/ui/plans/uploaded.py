"""Forecasts for a file of planned wells."""

import pandas as pd
import streamlit as st

from elbowroom.intake import read_planned
from elbowroom.intake.sources import Source
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal
from elbowroom.study.cache import stage
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import planned_wells
from elbowroom.study.plan_uploads import forecast_tables
from elbowroom.ui.elements import inert, refusals, table_downloads
from elbowroom.ui.plans.results import show_table
from elbowroom.workspace.exports import csv_bytes

_KEPT = "plan_uploaded"


def uploaded_view(study: Study, appraisal: Appraisal) -> None:
    note = "One row for each well, with its id, heel and toe. Each is forecast among the others and the drilled wells."
    upload = st.file_uploader("Planned wells, as CSV, Excel or a GIS file", help=note, on_change=_forget)
    template = "planned wells.csv"
    st.download_button(
        "This layout, as a template", lambda: csv_bytes(planned_wells(appraisal)), template, on_click="ignore"
    )
    # Streamlit drops an upload when its tab closes, so it is kept here.
    if (upload := upload or st.session_state.get(_KEPT)) is None:
        return
    st.session_state[_KEPT] = upload
    with refusals():
        source = Source.of(upload)
        wells, pads, notes = stage(lambda: _forecast(study, source), "uploaded forecast", study.fit_key, source.digest)
        outside = int((wells["Outside the data"] != "").sum())
        st.markdown(
            f"The {len(wells):,} wells in {inert(upload.name)} lose {percent(wells['Loss (%)'].mean() / 100)} of "
            f"their {inert(study.outcome.label)} on average. Wells outside the data: {outside:,}."
        )
        if notes:
            st.expander(f"Blanks filled and guesses made: {len(notes)}").text("\n".join(notes))
        show_table(pads)
        show_table(wells)
        table_downloads(wells, "forecast")


def _forecast(study: Study, source: Source) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    notes: list[str] = []
    return *forecast_tables(study, read_planned(source, study.wells, say=notes.append)), notes


def _forget() -> None:
    st.session_state.pop(_KEPT, None)
