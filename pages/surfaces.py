"""What is the rock like between my control points?"""

from functools import partial

import streamlit as st

from elbowroom.charts.surfaces import SurfaceCharts
from elbowroom.study.geology import map_surface
from elbowroom.study.surfaces import surface_sentence
from elbowroom.ui.elements import answer, inert, show_chart, show_tabs
from elbowroom.ui.geology import surface_tabs
from elbowroom.ui.geology.state import SYNTHETIC, follow_join, join_button, mark_example, worked
from elbowroom.ui.geology.surface_inputs import choose_layer, choose_method, fault_upload
from elbowroom.ui.session import current_study

follow_join()
study, finding = current_study(), st.container()
controls, notices = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
with controls:
    try:
        layer, synthetic = choose_layer(study, notices)
        mapped = choose_method(layer) if layer else None
    finally:
        fault_upload()  # faults that are refused must still be removable
with finding:
    mark_example(synthetic)
if mapped is None or (grid := worked(mapped.grid)) is None:
    st.stop()

charts, (picture, side) = SurfaceCharts(mapped.layer, study.length), st.columns([3, 2])
with picture:
    show_chart(charts.surface(grid), "surface")
with side:
    comparison = worked(mapped.comparison) if mapped.can_be_tested else None
    if comparison:
        show_chart(charts.score_bars(comparison, mapped.method_name), "errors")
        st.caption(f"How each method did at the {len(comparison.actual):,} points that were held back.")
    join_button(partial(map_surface, study.wells, mapped.layer, mapped.surface()), synthetic)
    st.caption("Averages this surface along every lateral, drilled or planned, as a measure of its rock.")
with finding:
    answer(surface_sentence(mapped, comparison, study.length))
remarks = list(mapped.layer.points.notes)
if not grid.is_whole:
    remarks.append("Blank areas are gaps: behind a fault with no points, or beyond this method's reach.")
if remarks or synthetic:
    st.caption(f"{SYNTHETIC if synthetic else ''} {inert(' '.join(remarks))}")

details = {
    "Methods compared": lambda: surface_tabs.scores_tab(mapped, charts, comparison),
    "Where it misses": lambda: surface_tabs.residuals_tab(mapped, charts, comparison),
    "Variogram and uncertainty": lambda: surface_tabs.variogram_tab(mapped, charts),
}
show_tabs(details, "surface_detail")
