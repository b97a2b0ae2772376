"""Choosing where the unit lies."""

import numpy as np
import streamlit as st

from elbowroom.charts.maps import map_scale
from elbowroom.charts.plan_layout import placing_map
from elbowroom.planning.plan import Plan, Unit
from elbowroom.study.core import Study
from elbowroom.study.plans import plan_basis
from elbowroom.ui.elements import show_chart
from elbowroom.ui.plans.state import move_to

_MOVING = "plan_moving_to"


def place_button(study: Study, plan: Plan) -> None:
    if study.wells.table.longitude.count() and st.button("Move the unit", icon=":material/location_on:"):
        _choose_place(study, plan)


def finish_move(study: Study) -> None:
    """Widgets cannot be set once drawn, so a place chosen in the dialog takes effect at the top of the next run."""
    if _MOVING in st.session_state:
        move_to(study, *st.session_state.pop(_MOVING))


@st.dialog("Where is the unit?", width="large")
def _choose_place(study: Study, plan: Plan) -> None:
    place = _named_place(study) or _clicked_place(study, plan)
    if place is not None:
        st.session_state[_MOVING] = plan, place
        st.rerun()


def _named_place(study: Study) -> Unit | None:
    table = study.wells.table[study.wells.table.longitude.notna()]
    names = table.pad_id.fillna(table.well_id).drop_duplicates().sort_values()
    name = st.selectbox("Pick an existing pad, or click a well or open ground on the map", names, None)
    return None if name is None else plan_basis(study).acreage.unit_of(int(names.index[names == name][0]))


def _clicked_place(study: Study, plan: Plan) -> Unit | None:
    # A new key for each place, so that the click that moved the unit here is not read again.
    key, acreage = f"placing {plan.unit.longitude} {plan.unit.latitude}", plan_basis(study).acreage
    points = show_chart(placing_map(study, plan.unit), key, on_select="rerun", selection_mode="points").selection.points
    if not points:
        return None
    if "customdata" in points[0]:
        return acreage.unit_of(int(points[0]["customdata"]))
    return acreage.unit_near(np.array([points[0]["x"], points[0]["y"]]) / map_scale(study.length)[1])
