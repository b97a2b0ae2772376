"""The views behind the Strata page's tabs."""

import streamlit as st

from elbowroom.causal.strata import MIN_PADS, MIN_WELLS
from elbowroom.charts.strata import bin_count_chart, confounding_chart
from elbowroom.study.binning import Binning
from elbowroom.study.core import Study
from elbowroom.study.strata import Strata, change_text, confounding, strata_table, trend_by_bin_count
from elbowroom.ui.elements import inert, show_chart, table_downloads


def bins_view(strata: Strata) -> None:
    table = strata_table(strata)
    percents = dict.fromkeys(table.select_dtypes("float"), st.column_config.NumberColumn(format="%+.1f"))
    st.dataframe(table, hide_index=True, placeholder="", column_config=percents)
    st.caption(f"A bin is thin with under {MIN_WELLS} wells or {MIN_PADS} pads: its own trend is mostly chance.")
    table_downloads(table, "strata")


def bin_count_view(study: Study, strata: Strata, measure: str, binnings: tuple[Binning, ...]) -> None:
    trends = trend_by_bin_count(study, measure, binnings)
    fewest, most = (change_text(trends.slope.iloc[end]) for end in (0, -1))
    st.markdown(
        f"From the fewest bins to the most, the trend goes from **{fewest}** to **{most}**. Wide bins leave some"
        " bias in, and narrow ones run out of wells. The band is the 95% interval."
    )
    show_chart(bin_count_chart(trends, strata), "bin counts")


def confounding_view(study: Study, strata: Strata, measure: str) -> None:
    ranking = confounding(study, measure)
    st.markdown(
        f"**{inert(ranking.title.iloc[0])}** moves the trend most. Each bar runs from the raw trend to the trend"
        " within five bins of that column alone."
    )
    show_chart(confounding_chart(ranking, strata), "confounding")


def method_view() -> None:
    st.markdown(
        "Operators drill tightest where the rock is best, so over a whole field tight wells can look good."
        " Comparing only like wells takes that away. When the trend then turns round, it is Simpson’s paradox.\n\n"
        "**Rock quality** is the production expected of a well from its location, geology and design, by a model"
        " that saw neither its spacing nor its own pad. Intervals count each drilling unit once, and the outer 1%"
        " of the spacing measure at each end is pulled in.\n\n"
        "Bins can hold only one or two things roughly constant. The fit holds them all constant at once."
    )
