"""The Facies page's details, a tab each."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from elbowroom.charts.errors import confusion_chart
from elbowroom.charts.facies import MOST_DOTS, class_colours, crossplot, filling_chart, mode_chart
from elbowroom.geology.facies.accuracy import Accuracy
from elbowroom.geology.facies.calibration import evenly
from elbowroom.geology.facies.modes import ModeMap
from elbowroom.geology.facies.teaching import Pick
from elbowroom.geology.logs.filling import GOOD_NRMSE, Filling
from elbowroom.geology.logs.log import Log, titled
from elbowroom.study.core import Study
from elbowroom.study.facies import FaciesStudy, averages_table
from elbowroom.study.geology import OWN_BENCH, bench_zones, map_zone_averages
from elbowroom.ui.elements import inert, show_chart, table_downloads
from elbowroom.ui.geology.log_inputs import DENSITIES
from elbowroom.ui.geology.state import KEPT, faults_among, join_button, kept_choice, worked
from elbowroom.units import Length

_CROSSPLOTTED_WELLS = 8
_MEANINGS = (
    "Tested on the very samples that taught it, which flatters it.",
    "Each sample is left out in turn, but its neighbours in depth still teach, so this flatters too.",
    "Each well is left out in turn, as a new well would be.",
)


def accuracy_tab(facies: FaciesStudy, accuracy: Accuracy | None) -> None:
    if accuracy is None:
        st.caption("The scores come when the test above has ended.")
        return
    if facies.lesson.needs_modes:
        st.caption("Detected classes come from the same logs, so their scores show consistency, not truth.")
    measures = accuracy.measures
    for column, (name, confusion), meaning in zip(st.columns(3), measures.items(), _MEANINGS, strict=False):
        column.metric(name, f"{confusion.accuracy:.1%}")
        column.caption(meaning)
    picture, wells = st.columns([3, 2])
    with picture:
        confusion = measures[kept_choice("Right and wrong calls, by", list(measures), "confusion", len(measures) - 1)]
        show_chart(confusion_chart(confusion, [str(label) for label in confusion.labels], height=400), "confusion")
    if len(table := accuracy.by_well):
        with wells:
            _by_well(table.well, "Accuracy", table.accuracy, table.samples)


def _by_well(wells: pd.Series, title: str, fractions: pd.Series, samples: pd.Series) -> None:
    table = pd.DataFrame({"Well left out": wells, title: 100 * fractions, "Depths": samples})
    formats = {
        title: st.column_config.NumberColumn(format="%.1f%%"),
        "Depths": st.column_config.NumberColumn(format="%,d"),
    }
    st.dataframe(table, hide_index=True, column_config=formats, height="content" if len(table) <= 8 else 300)


def crossplot_tab(facies: FaciesStudy, log: Log) -> None:
    curves, taught = list(facies.settings.curves), list(facies.model().taught)
    title = partial(titled, facies.logged.logs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x = kept_choice("Across", curves, "cross_x", format_func=title)
        y = kept_choice("Up", curves, "cross_y", min(1, len(curves) - 1), format_func=title)
        together = st.toggle(f"Up to {_CROSSPLOTTED_WELLS} training wells", key="cross_all", **KEPT)
    logs = [taught[place] for place in evenly(len(taught), _CROSSPLOTTED_WELLS)] if together else [log]
    show_chart(crossplot([facies.calls(well) for well in logs], x, y), "crossplot")
    st.caption(f"Up to {MOST_DOTS:,} evenly spread depths, as measured, in the colours of their predicted facies.")


def modes_tab(facies: FaciesStudy) -> None:
    if (modes := worked(facies.modes)) is None:
        return
    with st.container(horizontal=True):
        usual = list(DENSITIES.values()).index(facies.settings.density)
        st.selectbox("Density by", list(DENSITIES), usual, key="mode_density", on_change=_take_mode_settings)
        st.slider(
            "Smoothing (neighbours)", 3, 300, modes.smoothing, key="mode_smoothing", on_change=_take_mode_settings
        )
    lesson = facies.lesson
    classes = modes.suggested() if lesson.peaks is None and not lesson.label else dict(lesson.peaks or ())
    picture, choices = st.columns([2, 1])
    with picture:
        show_chart(mode_chart(modes, classes, class_colours(facies.model().classes)), "modes")
        st.caption("Each hill is a family of alike samples. More smoothing merges the small ones.")
    with choices:
        _name_peaks(facies, modes, classes)


def _name_peaks(facies: FaciesStudy, modes: ModeMap, classes: dict[int, str]) -> None:
    rows = [(peak.number, peak.end - peak.start, peak.clear, classes.get(peak.number, "")) for peak in modes.peaks]
    table = pd.DataFrame(rows, columns=["Peak", "Samples", "Clear", "Class"])
    with st.form("peak classes", border=False):
        key = f"peaks {facies.key} {facies.modes_key}"
        edited = st.data_editor(table, hide_index=True, disabled=["Peak", "Samples", "Clear"], key=key)
        st.caption("Name a peak to make it a class. Peaks with one name merge. A clear one is too high to be noise.")
        if st.form_submit_button("Use these classes"):
            named = zip(edited.Peak, edited.Class.fillna("").str.strip(), strict=True)
            peaks = tuple((int(number), name) for number, name in named if name)
            st.session_state.peaks = {(facies.modes_key, facies.lesson.label): peaks or None}
            st.rerun()


def _take_mode_settings() -> None:
    st.session_state.mode_settings = DENSITIES[st.session_state.mode_density], st.session_state.mode_smoothing


def pick_tab(facies: FaciesStudy, log: Log, length: Length) -> None:
    st.markdown(inert(f"Name an interval of {log.name}. It teaches the model a new class, or adds to an old one."))
    low, high = (float(length.from_ft(end)) for end in (log.depth_ft.min(), log.depth_ft.max()))
    with st.form("pick", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Class", max_chars=60).strip()
        top = st.number_input(f"Top ({length.symbol})", low, high, None)
        base = st.number_input(f"Base ({length.symbol})", low, high, None)
        added = st.form_submit_button("Add the class")
    if added and name and top is not None and base is not None and top < base:
        pick = Pick(log.name, name, length.to_ft(top), length.to_ft(base))
        pick.check(log, facies.settings.curves)
        st.session_state.picks = (*facies.lesson.picks, pick)
        st.rerun()
    elif added:
        st.error("Give the class a name, and a top that is above its base.")
    for pick in facies.lesson.picks:
        st.text(f"{pick.name}: {pick.well}, {length.text(pick.top_ft)} to {length.text(pick.base_ft)}")
    if facies.lesson.picks:
        st.button("Remove these picks", on_click=st.session_state.pop, args=("picks",))


def filling_tab(facies: FaciesStudy) -> None:
    logged, curves = facies.logged, list(facies.settings.curves)
    rarest = min(curves, key=lambda name: sum(log.curves[name].count() for log in logged.logs if name in log.curves))
    title = partial(titled, logged.logs)
    curve = kept_choice("Curve to fill from the others", curves, "fill", curves.index(rarest), format_func=title)
    if (filling := worked(facies.filling(curve))) is None:
        return
    verdict = "good" if filling.nrmse < GOOD_NRMSE else "not good enough to trust"
    st.markdown(
        f"In wells that it has not seen, the model typically misses by **{filling.nrmse:.1%}** of the curve's range "
        f"(NRMSE). Under {GOOD_NRMSE:.0%} is good, so this is **{verdict}**."
    )
    picture, scores = st.columns([3, 2])
    with picture:
        logarithmic = any(log.is_logarithmic(curve) for log in logged.logs)
        show_chart(filling_chart(filling.held_out, title(curve), logarithmic), "filling")
    with scores:
        table = filling.scores().sort_values("nrmse", ascending=False)
        _by_well(table.well, "Typical miss", table.nrmse, table.samples)
        st.button(
            f"Fill {filling.count:,} values", disabled=not filling.count, on_click=_take_filled, args=(facies, filling)
        )
        st.caption("Filled values are drawn dotted, and marked in every download.")


def _take_filled(facies: FaciesStudy, filling: Filling) -> None:
    st.session_state.logged = replace(facies.logged, logs=filling.logs)


def join_tab(facies: FaciesStudy, study: Study) -> None:
    if (averages := worked(facies.averages)) is None:
        return
    zones = [OWN_BENCH, *averages.zones] if bench_zones(averages, study.wells) else averages.zones
    names = {column.label: name for name, column in averages.columns.items()}
    usual = [label for label, name in names.items() if name.startswith("share ")][:6]
    zone = kept_choice("Zone", zones, "join_zone")
    labels = st.multiselect(
        "Map these, and average them along every lateral", list(names), usual, key=f"join {facies.key}"
    )
    chosen, faults = [names[label] for label in labels], faults_among(facies.logged)
    join_button(
        lambda progress: map_zone_averages(study.wells, averages, zone, chosen, faults, progress),
        facies.logged.synthetic,
        ready=bool(chosen),
    )
    table = averages_table(averages, study.length)
    st.dataframe(table, hide_index=True, height=280, placeholder="")
    table_downloads(table, "zone averages")
