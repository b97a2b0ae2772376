"""Why does the raw trend point the wrong way?"""

import streamlit as st

from elbowroom.causal.strata import MIN_PADS, MIN_WELLS
from elbowroom.charts.strata import bin_count_chart, confounding_chart, paradox_chart
from elbowroom.study.strata import (
    change_text,
    confounding,
    paradox_sentence,
    remarks,
    strata_table,
    stratify,
    trend_by_bin_count,
)
from elbowroom.ui.elements import answer, inert, show_chart, table_downloads
from elbowroom.ui.session import fitted_study
from elbowroom.ui.strata import strata_controls

study = fitted_study()
finding = st.container()
measure, binnings = strata_controls(study)
strata = stratify(study, measure, binnings)

with finding:
    answer(paradox_sentence(strata))
    if strata.reversed and strata.within.clear:
        cause = (
            f"Tightly spaced wells also differ in {strata.held_constant}, and the raw trend credits that to spacing."
        )
        st.markdown(f":orange-badge[:material/swap_vert: Simpson’s paradox] {inert(cause)}")
show_chart(paradox_chart(strata, height=460), "paradox")
st.caption(remarks(strata))

bins, counts, columns, method = st.tabs(
    ["The bins", "Number of bins", "What matters most", "How to read this"], key="detail", on_change="rerun"
)
if bins.open:
    with bins:
        table = strata_table(strata)
        percents = dict.fromkeys(table.select_dtypes("float"), st.column_config.NumberColumn(format="%+.1f"))
        st.dataframe(table, hide_index=True, placeholder="", column_config=percents)
        st.caption(f"A bin is thin with under {MIN_WELLS} wells or {MIN_PADS} pads: its own trend is mostly chance.")
        table_downloads(table, "strata")
if counts.open:
    with counts:
        trends = trend_by_bin_count(study, measure, binnings)
        fewest, most = (change_text(trends.slope.iloc[end]) for end in (0, -1))
        st.markdown(
            f"From the fewest bins to the most, the trend goes from **{fewest}** to **{most}**. Wide bins leave some"
            " bias in, and narrow ones run out of wells. The band is the 95% interval."
        )
        show_chart(bin_count_chart(trends, strata), "bin counts")
if columns.open:
    with columns:
        ranking = confounding(study, measure)
        st.markdown(
            f"**{inert(ranking.title.iloc[0])}** moves the trend most. Each bar runs from the raw trend to the trend"
            " within five bins of that column alone."
        )
        show_chart(confounding_chart(ranking, strata), "confounding")
if method.open:
    with method:
        st.markdown(
            "Operators drill tightest where the rock is best, so over a whole field tight wells can look good."
            " Comparing only like wells takes that away. When the trend then turns round, it is Simpson’s paradox.\n\n"
            "**Rock quality** is the production expected of a well from its location, geology and design, by a model"
            " that saw neither its spacing nor its own pad. Intervals count each drilling unit once, and the outer 1%"
            " of the spacing measure at each end is pulled in.\n\n"
            "Bins can hold only one or two things roughly constant. The fit holds them all constant at once."
        )
st.page_link("pages/fit.py", label="See the effect with everything held constant", icon=":material/arrow_forward:")
