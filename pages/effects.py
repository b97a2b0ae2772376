"""Where, and under which completions, does spacing hurt most?"""

import numpy as np
import streamlit as st

from elbowroom.charts.effects import drivers_chart, effects_map, importance_chart
from elbowroom.study.curves import drivers, usual_spacing_ft
from elbowroom.study.layers import Layer, colouring, colouring_sentence
from elbowroom.study.wording import variation_sentence
from elbowroom.ui.effects import layer_choice, spacing_choice, well_filters, well_panel
from elbowroom.ui.elements import answer, chosen_row, show_chart, show_map, table_downloads
from elbowroom.ui.session import fitted_study
from elbowroom.workspace.exports import geopackage_bytes

study = fitted_study()
sample = study.sample
sentence = st.empty()

with st.container(horizontal=True, vertical_alignment="bottom"):
    layer = layer_choice()
    shown = well_filters(study)
    spacing_ft = spacing_choice(study) if layer == Layer.AT_SPACING else usual_spacing_ft(study)

colours = colouring(study, layer, spacing_ft, st.session_state.get("plan_last"))
with sentence:
    answer(colouring_sentence(study, colours, shown))

# Until a well is clicked, the panel shows the hardest-hit one.
clicked = np.flatnonzero(sample.rows == chosen_row("effects map"))
well = int(clicked[0]) if len(clicked) else int(np.argmax(np.where(shown, study.result.wells.loss, -1)))
left, right = st.columns([3, 2], gap="medium")
with left:
    if np.isfinite(sample.points_ft).any():
        show_map(effects_map(study, colours, shown, well), "effects map")
    else:
        st.info("These wells have no locations, so there is no map. Add coordinates on the Upload page.")
with right:
    well_panel(study, well)

st.markdown(f"**What makes the loss vary?** {variation_sentence(study)}")
if study.result.forecaster.loss.detected and len(drivers(study)):
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show_chart(drivers_chart(study), "drivers")
    with right:
        show_chart(importance_chart(study), "importance")

with st.container(horizontal=True):
    table_downloads(study.effects(), "effects")
    st.download_button(
        "GeoPackage",
        lambda: geopackage_bytes(study.effects(), study.wells.table),
        "effects.gpkg",
        icon=":material/download:",
        on_click="ignore",
    )
