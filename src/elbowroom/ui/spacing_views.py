"""The views behind the Spacing page's tabs."""

import streamlit as st

from elbowroom.charts.spacing import close_up, yearly_chart
from elbowroom.spacing.measures import NOT_KNOWN
from elbowroom.study.core import Study
from elbowroom.study.spacing import completeness_table, neighbour_table, well_table
from elbowroom.ui.elements import show_chart, table_downloads
from elbowroom.ui.long_table import long_table
from elbowroom.ui.spacing import clickable_map, measure_choice


def neighbours_view(study: Study, row: int) -> None:
    if len(listed := neighbour_table(study, row)):
        st.dataframe(listed, placeholder="")
        table_downloads(listed, "neighbours")
    else:
        st.markdown("No well counts as this one’s neighbour under the thresholds below.")
    if study.wells.laterals.drawn[row]:
        st.caption("From above, in the same colours. Grey wells are not neighbours. Click any to choose it.")
        clickable_map(close_up(study, row), study, "close-up", view=row)


def years_view(study: Study) -> None:
    if study.wells.table.first_production_date.isna().all():
        st.markdown("These wells have no first production dates.")
        return
    name = measure_choice("Measure", "yearly")
    show_chart(yearly_chart(study, name), "by year")
    if study.measures[name].dtype == float:
        st.caption("Boxes hold the middle half of the wells with such a neighbour; whiskers, eight in ten.")


def wells_view(study: Study) -> None:
    table = well_table(study)
    st.dataframe(table, hide_index=True, placeholder="")
    st.caption(f"A blank distance means that there is no such neighbour, unless the well is “{NOT_KNOWN}”.")
    table_downloads(table, "spacing by well")


def missing_view(study: Study) -> None:
    if not study.wells.laterals.drawn.any():
        st.markdown("Neighbours here are assumed from ready-made spacing columns.")
    elif len(gaps := completeness_table(study)):
        st.markdown("A well with no lateral makes its neighbours look more widely spaced than they are.")
        long_table(gaps, "missing laterals")
    else:
        estimated = study.wells.table.lateral_estimated.sum()
        st.markdown(f"Every horizontal well has a lateral. Estimated ones: {estimated:,}.")
