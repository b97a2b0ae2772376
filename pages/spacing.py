"""Who are this well's neighbours?"""

import streamlit as st

from elbowroom.charts.spacing import field_map, well_gun_barrel
from elbowroom.spacing.ready_made import has_ready_made
from elbowroom.study.spacing import pair_table, rules_sentence, spacing_sentence
from elbowroom.ui.elements import answer, needs, show_chart, show_tabs
from elbowroom.ui.long_table import long_table
from elbowroom.ui.session import current_study
from elbowroom.ui.spacing import chosen_well, clickable_map, measure_choice, threshold_form, well_facts, well_heading
from elbowroom.ui.spacing_views import missing_view, neighbours_view, wells_view, years_view

study = current_study()
table, drawn = study.wells.table, study.wells.laterals.drawn
if not drawn.any() and not has_ready_made(table):
    needs("This page needs each well's lateral, or ready-made spacing columns.", "upload", "Go to Upload")
answer(spacing_sentence(study))

located = table.longitude.notna().any()
field, detail = st.columns(2, gap="medium") if located else (st.empty(), st.container())
with detail:
    row = chosen_well(study)
    well_heading(study, row)
    measured = drawn[row] or study.measures.parent_count.notna()[row]
    if measured:
        show_chart(well_gun_barrel(study, row), "gun barrel")
        well_facts(study, row)
    else:
        st.info("This well has no lateral, so its neighbours are not known.")
if located:
    with field:
        clickable_map(field_map(study, measure_choice("Colour wells by", "colour"), row), study, "field map")

views = {
    "Its neighbours": lambda study: neighbours_view(study, row) if measured else None,
    "By year": years_view,
    "All wells": wells_view,
    "All pairs": lambda study: long_table(pair_table(study), "spacing by pair"),
    "Missing laterals": missing_view,
    "Thresholds": threshold_form,
}
show_tabs(views, "spacing_tab", study)
st.caption(rules_sentence(study))
