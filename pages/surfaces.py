"""What is the rock like between my control points?"""

from functools import partial

import streamlit as st

from elbowroom.charts.surfaces import SurfaceCharts
from elbowroom.geology.surfaces.surface import described
from elbowroom.study.geology import map_surface
from elbowroom.study.surfaces import surface_sentence
from elbowroom.ui.elements import answer, inert, show_chart, table_downloads
from elbowroom.ui.geology.state import KEPT, SYNTHETIC, follow_join, join_button, key_among, worked
from elbowroom.ui.geology.surface_inputs import choose_layer, choose_method, fault_upload
from elbowroom.ui.session import current_study

follow_join()
study, finding = current_study(), st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    try:
        layer, synthetic = choose_layer(study)
        mapped = choose_method(layer) if layer else None
    finally:
        fault_upload()  # faults that are refused must still be removable
if mapped is None:
    finding.info("Choose or upload control points: places where a value was measured.")
    st.stop()
points = mapped.layer.points
grid = worked("Mapping the surface", mapped.key, mapped.prepared, quick=len(points) <= 400)
if grid is None:
    st.stop()
charts, comparison = SurfaceCharts(mapped.layer, study.length), mapped.comparison()

with finding:
    answer(surface_sentence(mapped, study.length))
picture, side = st.columns([3, 2])
with picture:
    show_chart(charts.surface(grid), "surface")
with side:
    if comparison:
        show_chart(charts.score_bars(comparison, mapped.method_name, height=330), "errors")
        st.caption(f"RMSE is the typical miss, here at the {len(comparison.actual):,} points that were held back.")
    join_button(partial(map_surface, study.wells, mapped.layer, mapped.surface()), synthetic)
    st.caption("Averages this surface along every lateral, drilled or planned, as a measure of its rock.")
remarks = [f"Drawn by {described(mapped.surface().model)}.", *points.notes]
if not grid.is_whole:
    remarks.append("Blank areas are gaps: behind a fault with no points, or beyond this method's reach.")
st.caption(f"{SYNTHETIC if synthetic else ''} {inert(' '.join(remarks))}")

scores, residuals, variogram = st.tabs(
    ["Methods compared", "Split and residuals", "Variogram and uncertainty"], key="surface_detail", on_change="rerun"
)
if scores.open and comparison:
    with scores:
        table = charts.score_table(comparison)
        figures = {name: st.column_config.NumberColumn(format="%.4g") for name in table.columns[1:4]}
        st.dataframe(table, hide_index=True, column_config=figures)
        for measure, column in enumerate(st.columns(2), 1):
            with column:
                show_chart(charts.score_bars(comparison, mapped.method_name, measure), f"errors {measure}")
        st.caption(
            "MAE is the average miss, and error variance is how much the misses scatter. Each method was tuned on "
            "the training points alone. One that skips the hard points at the edges looks better than it is."
        )
        table_downloads(table, "methods")
if residuals.open and comparison:
    with residuals:
        names = list(comparison.predicted)
        name = st.segmented_control(
            "Method", names, default=mapped.method_name, required=True, key=key_among("residuals_of", names), **KEPT
        )
        left, right = st.columns([3, 2])
        with left:
            show_chart(charts.residuals(comparison, name), "residuals")
        with right:
            show_chart(charts.error_spread(comparison, name), "error spread")
        st.caption("Patches of one colour mean that the method misses something there.")
if variogram.open:
    with variogram:
        left, right = st.columns(2)
        with left:
            show_chart(charts.variogram(mapped.kriging.variogram), "variogram")
            st.caption("How unlike two points are, by their distance. Kriging leans on the curve's first stretch.")
        with right:
            show_chart(charts.uncertainty(mapped.uncertainty()), "uncertainty")
            st.caption("Kriging's own estimate of its miss. It holds as far as the variogram does.")
