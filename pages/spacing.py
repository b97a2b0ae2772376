"""Who are this well's neighbours?"""

import streamlit as st

from elbowroom.charts.spacing import close_up, field_map, well_gun_barrel, yearly_chart
from elbowroom.spacing.measures import NOT_KNOWN
from elbowroom.spacing.ready_made import has_ready_made
from elbowroom.study.spacing import (
    completeness_table,
    neighbour_table,
    pair_table,
    rules_sentence,
    spacing_sentence,
    well_table,
)
from elbowroom.ui.elements import answer, needs, show_chart, table_downloads
from elbowroom.ui.long_table import long_table
from elbowroom.ui.session import current_study
from elbowroom.ui.spacing import chosen_well, clickable_map, measure_choice, threshold_form, well_facts, well_heading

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

names = ["Its neighbours", "By year", "All wells", "All pairs", "Missing laterals", "Thresholds"]
neighbours, years, wells, pairs, missing, thresholds = st.tabs(names, key="view", on_change="rerun")
if neighbours.open and measured:
    with neighbours:
        listed = neighbour_table(study, row)
        if len(listed):
            st.dataframe(listed, placeholder="")
            table_downloads(listed, "neighbours")
        else:
            st.markdown("No well counts as this one’s neighbour under the thresholds below.")
        if drawn[row]:
            st.caption("From above, in the same colours. Grey wells are not neighbours. Click any to choose it.")
            clickable_map(close_up(study, row), study, "close-up", view=row)
if years.open:
    with years:
        if table.first_production_date.notna().any():
            name = measure_choice("Measure", "yearly")
            show_chart(yearly_chart(study, name), "by year")
            if study.measures[name].dtype == float:
                st.caption("Boxes hold the middle half of the wells with such a neighbour; whiskers, eight in ten.")
        else:
            st.markdown("These wells have no first production dates.")
if wells.open:
    with wells:
        st.dataframe(well_table(study), hide_index=True, placeholder="")
        st.caption(f"A blank distance means that there is no such neighbour, unless the well is “{NOT_KNOWN}”.")
        table_downloads(well_table(study), "spacing by well")
if pairs.open:
    with pairs:
        long_table(pair_table(study), "spacing by pair")
if missing.open:
    with missing:
        if drawn.any() and len(gaps := completeness_table(study)):
            st.markdown("A well with no lateral makes its neighbours look more widely spaced than they are.")
            long_table(gaps, "missing laterals")
        else:
            estimated = f"Every horizontal well has a lateral. Estimated ones: {table.lateral_estimated.sum():,}."
            st.markdown(estimated if drawn.any() else "Neighbours here are assumed from ready-made spacing columns.")
if thresholds.open:
    with thresholds:
        threshold_form(study)
st.caption(rules_sentence(study))
