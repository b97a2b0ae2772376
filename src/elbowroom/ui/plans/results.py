"""What a plan comes to: its key figures, and the views behind the page's tabs."""

from typing import Any

import pandas as pd
import streamlit as st

from elbowroom.charts.plan_time import loss_growth_chart, observed_type_curves_chart, type_curves_chart
from elbowroom.charts.plans import MEASURES, added_well_chart, per_well_chart, prices_chart
from elbowroom.phrases import percent
from elbowroom.planning.appraisal import Appraisal
from elbowroom.planning.basis import MEASURED, SET
from elbowroom.study.core import Study
from elbowroom.study.plan_tables import (
    assumptions_table,
    counts_table,
    parent_losses,
    plan_workbook,
    prices_table,
    wells_table,
)
from elbowroom.study.plan_wording import (
    CAUSAL_OR_NOT,
    PLAIN_FOREST_IS,
    dollars,
    last_well,
    layout_in_words,
    rate_of_return,
    volume,
    with_and_without_growth,
)
from elbowroom.study.plans import plain_volumes, plan_basis
from elbowroom.ui.elements import inert, show_chart
from elbowroom.workspace.exports import excel_bytes

# With these columns the table of counts is wider than a laptop.
_ONLY_IN_EXCEL = ("Per section", "Average well", "IRR (", "NPV per", "Lifetime", "Taken from")


def layout_title(study: Study, appraisal: Appraisal) -> None:
    shown, npv = appraisal.shown, appraisal.worth.npv
    gap, words = npv[appraisal.best] - npv[shown], inert(layout_in_words(study, appraisal, shown))
    title, doubt = f"**Best layout:** {words}", appraisal.outlook.doubts[shown]
    if shown != appraisal.best:
        title = f"**Your layout:** {words} · {inert(dollars(abs(gap)))} {'below' if gap > 0 else 'above'} the peak"
    st.markdown(title + (" :gray-badge[Outside the data]" if doubt else ""), help=doubt or None)


def measure_choice() -> str:
    """What the value curve plots."""
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "key": "plan_measure", "bind": "query-params"}
    return str(st.segmented_control("Measure", list(MEASURES), default="NPV", required=True, **hidden))


def key_figures(study: Study, appraisal: Appraisal) -> None:
    shown, worth, own = appraisal.shown, appraisal.worth, appraisal.layouts.layout == appraisal.shown
    if not own.any():
        return
    band, (low, high), unit = appraisal.outlook.band(shown), appraisal.low_and_high, study.outcome.unit
    loss, parents = appraisal.outlook.forecast.losses.loss[own].mean(), parent_losses(study, appraisal).mean()
    plain = plain_volumes(study, appraisal.plan)[0][own].sum() * band.p50 / appraisal.outlook.forecast.p50[own].sum()
    figures = [
        (
            f"P50 ({unit})" if unit else "P50",
            volume(band.p50),
            f"P90 {volume(band.p90)}, P10 {volume(band.p10)}",
        ),
        ("Plain forest's forecast", volume(plain), f"{plain / band.p50 - 1:+.0%} on the causal P50".replace("-", "−")),
        ("Average well's loss", percent(loss), f"Siblings {percent(loss - parents)}, parents {percent(parents)}"),
        (
            f"NPV at {percent(appraisal.terms.discount_rate)}, IRR {rate_of_return(appraisal.shown_irr)}",
            dollars(worth.npv[shown]),
            f"P90 {low.npv[shown] / 1e6:,.0f}, P10 {high.npv[shown] / 1e6:,.0f} million".replace("-", "−"),
        ),
    ]
    st.caption(
        f"The layout as a whole. Volumes are {inert(study.outcome.label)}; P90 is the low case and P10 the high."
    )
    for column, (label, value, note) in zip(st.columns(len(figures)), figures, strict=True):
        column.metric(inert(label), inert(value), inert(note), delta_color="off", delta_arrow="off")


def show_table(table: pd.DataFrame) -> None:
    def digits(name: str) -> int:
        largest = table[name].abs().max()
        whole = "(%" in name or largest >= 500 or pd.api.types.is_integer_dtype(table[name])
        return 0 if whole else 2 if largest < 10 else 1

    numbers = {
        name: st.column_config.NumberColumn(format=f"%,.{digits(name)}f") for name in table.select_dtypes("number")
    }
    unused = [name for name in table if name == "Outside the data" and (table[name] == "").all()]
    st.dataframe(table.drop(columns=unused), hide_index=True, column_config=numbers, placeholder="–")


def brief_view(study: Study, appraisal: Appraisal) -> None:
    """No chart, so that a slider redraws only those above."""
    points = [last_well(appraisal), with_and_without_growth(appraisal), PLAIN_FOREST_IS, CAUSAL_OR_NOT]
    st.markdown("\n".join(f"- {inert(point)}" for point in points))


def wells_view(study: Study, appraisal: Appraisal) -> None:
    show_chart(per_well_chart(study, appraisal), "per_well")
    show_table(wells_table(study, appraisal))
    st.caption(f"Volumes are {inert(study.outcome.label)}. P90 is the low case and P10 the high.")


def last_well_view(study: Study, appraisal: Appraisal) -> None:
    st.markdown(inert(last_well(appraisal)))
    show_chart(added_well_chart(appraisal), "added_well")
    table = counts_table(study, appraisal)
    show_table(table[[name for name in table if not name.startswith(_ONLY_IN_EXCEL)]])
    st.caption("Plan in Excel also gives each count's IRR, recovery and cost to existing wells.")


def time_view(study: Study, appraisal: Appraisal) -> None:
    timeline, months = appraisal.timeline, plan_basis(study).history_months
    source = {MEASURED: "measured from monthly data", SET: "as you set it"}
    decline, hit = timeline.profile.decline, timeline.sources["hit_multiple"]
    fitted = f"fitted to {months:g} months of production" if months else "a default, for want of monthly data"
    if SET in (timeline.sources["initial_decline"], timeline.sources["b_factor"]):
        fitted = source[SET]
    st.markdown(
        f"- {inert(with_and_without_growth(appraisal))}\n"
        f"- The layout takes {inert(dollars(appraisal.hit_value[appraisal.shown]))} from existing wells, which lose "
        f"{timeline.hit.value:.1f} times what a sibling would, {source.get(hit, 'by assumption')}.\n"
        f"- A well alone declines {percent(decline.initial)} in its first year (secant effective) with b = "
        f"{decline.b_factor:.2f}, {fitted}, "
        f"and {percent(decline.terminal)} a year in the end."
    )
    left, right = st.columns(2)
    with left:
        st.caption("Loss by horizon, for the average drilled well")
        show_chart(loss_growth_chart(study, appraisal), "loss_growth")
    with right:
        st.caption("Type curves by spacing, for this unit")
        show_chart(type_curves_chart(study, appraisal), "type_curves")
    if (observed := observed_type_curves_chart(study)) is not None:
        st.caption("Type curves of the drilled wells, by wells per section, adjusted for their rock")
        show_chart(observed, "observed_type_curves")


def prices_view(study: Study, appraisal: Appraisal) -> None:
    show_chart(prices_chart(appraisal), "prices")
    show_table(prices_table(appraisal))


def assumptions_view(study: Study, appraisal: Appraisal) -> None:
    st.caption("Change any of these in the controls above. Default prices and costs are examples: put in your own.")
    st.dataframe(assumptions_table(study, appraisal), hide_index=True, height="content")


def export_button(study: Study, appraisal: Appraisal) -> None:
    st.download_button(
        "Plan in Excel",
        lambda: excel_bytes(plan_workbook(study, appraisal)),
        "development plan.xlsx",
        icon=":material/download:",
        on_click="ignore",
    )
