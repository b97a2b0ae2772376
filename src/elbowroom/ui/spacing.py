"""The Spacing page's controls: choosing a well, and editing the thresholds."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from elbowroom.digest import digest
from elbowroom.settings import SpacingRules
from elbowroom.spacing.measures import MEASURES, NOT_KNOWN
from elbowroom.study.core import Study
from elbowroom.study.spacing import example_well, find_well
from elbowroom.ui.elements import inert, refusals, show_chart
from elbowroom.ui.session import set_study

_THRESHOLDS = {
    "max_horizontal_ft": "Greatest distance across",
    "max_vertical_ft": "Greatest vertical distance",
    "max_angle_deg": "Greatest angle from parallel",
    "min_overlap": "Least overlap",
    "sibling_days": "Siblings start within",
    "same_zone_ft": "Same zone within, if unlabelled",
    "bounded_ft": "Bounded within",
}


def measure_choice(label: str, key: str) -> str:
    hint = "*At drill* counts a well’s parents and siblings. *Today* adds the infill that came later."
    return st.selectbox(label, MEASURES, 0, lambda name: MEASURES[name].label, key, hint, bind="query-params")


def chosen_well(study: Study) -> int:
    """The row of the well that was last typed or clicked, else of a telling example."""
    text = st.text_input(
        "Well", key="well", bind="query-params", placeholder="Click the map, or type part of an id or name"
    )
    rows = find_well(study, text.strip()) if text.strip() else np.array([], int)
    if text.strip() and len(rows) != 1:
        st.caption(
            f"{len(rows):,} wells match. This is the first." if len(rows) else "No well matches. Here is another."
        )
    return int(rows[0]) if len(rows) else example_well(study)


def clickable_map(figure: go.Figure, study: Study, key: str, view: int | None = None) -> None:
    """A map on which a click chooses the well. It keeps its zoom until `view`, the field or the unit changes."""

    def choose() -> None:
        for point in st.session_state[key].selection.points[:1]:
            st.session_state.well = study.wells.table.well_id[int(point["customdata"])]

    figure.layout.uirevision = digest(view, study.wells.frame, study.length)
    show_chart(figure, key, on_select=choose, selection_mode="points")


def well_heading(study: Study, row: int) -> None:
    well, measures = study.wells.table.iloc[row], study.measures.iloc[row]
    started = "" if pd.isna(well.first_production_date) else f"started {well.first_production_date:%d %b %Y}"
    about = " · ".join(
        inert(part) for part in (well.get("well_name"), well.formation, started) if part and pd.notna(part)
    )
    badges = [f":blue-badge[{measures.relation}]"] if measures.relation != NOT_KNOWN else []
    badges += [":orange-badge[Lateral estimated]"] if well.lateral_estimated else []
    st.markdown(f"**{inert(well.well_id)}** {' '.join(badges)} {about}")
    if pd.notna(well.set_aside):
        st.caption(f"Not fitted. {inert(well.set_aside)}.")


def well_facts(study: Study, row: int) -> None:
    """One well's measures at drill and today."""
    measures = study.measures.iloc[row]

    def distance(name: str) -> str:
        return study.length.text(measures[name]) if np.isfinite(measures[name]) else "None"

    facts = {
        "Nearest, same zone": [distance("nearest_ft"), distance("nearest_today_ft")],
        "Nearest, any zone": [distance("nearest_any_zone_ft"), distance("nearest_any_zone_today_ft")],
        "Sides": [measures.bounded, measures.bounded_today],
        "Wells per section": [
            f"{measures[f'wells_per_section{when}']:.1f}".replace("nan", "–") for when in ("", "_today")
        ],
    }
    st.table(pd.DataFrame(facts, index=["At drill", "Today"]).T, border="horizontal")


def threshold_form(study: Study) -> None:
    """Applying other thresholds changes the study, so its fit goes out of date."""
    rules, changes = study.settings.spacing, {}
    with st.form("thresholds", border=False):
        cells = [*st.columns(4), *st.columns(4)]
        for cell, name in zip(cells, _THRESHOLDS, strict=False):
            with cell:
                changes[name] = _threshold(study, name)
        with st.container(horizontal=True, vertical_alignment="center"):
            apply = st.form_submit_button("Apply", type="primary")
            reset = st.form_submit_button("Restore defaults", disabled=rules == SpacingRules())
            st.caption("Other thresholds need a new fit.")
    with refusals():
        wanted = SpacingRules() if reset else rules.but(**changes) if apply else rules
        if wanted != rules:
            set_study(study.edited(settings=study.settings.but(spacing=wanted)))
            st.rerun()


def _threshold(study: Study, name: str) -> float:
    """One threshold as typed, in the settings' unit."""
    units = {"ft": (study.length.symbol, study.length.per_ft), "deg": ("°", 1), "overlap": ("%", 100)}
    unit, scale = units.get(name.rsplit("_", 1)[1], ("days", 1))
    limits = SpacingRules.model_json_schema()["properties"][name]
    least = int(np.ceil(scale * limits["minimum"])) if "minimum" in limits else 1
    present: float = getattr(study.settings.spacing, name)
    most = int(scale * limits["maximum"])
    shown = min(max(round(scale * present), least), most)
    typed = st.number_input(f"{_THRESHOLDS[name]} ({unit})", least, most, shown, key=f"{name} {present} {unit}")
    # An untouched value must not drift by being rounded to whole metres.
    return present if typed == shown else typed / scale
