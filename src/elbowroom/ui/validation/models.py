"""The comparison with other models, on held-out pads and in blind tests."""

from collections.abc import Sequence

import streamlit as st

from elbowroom.charts.validation import comparison_grid, ranking_chart, split_map
from elbowroom.errors import Refusal
from elbowroom.study.core import Study
from elbowroom.study.validation import Picked, scheme_splits
from elbowroom.study.validation_wording import blind_sentence, standing_sentence
from elbowroom.ui.elements import inert, show_chart, table_downloads
from elbowroom.ui.validation.pieces import lead, measures_in_columns, trials_filling_in
from elbowroom.validation.models import Model
from elbowroom.validation.rivals import OFFSET_WELLS, SVR_WELLS
from elbowroom.validation.schemes import BLIND, BLOCKS, FOLDS, GRID, HELD_OUT_SHARE, Scheme
from elbowroom.validation.trials import Trial, metrics_table

_BLIND_TESTS = {
    Scheme.SPATIAL_BLOCKS: f"New acreage: each of {BLOCKS} blocks is forecast from the others.",
    Scheme.LATER_YEARS: "Next year's programme: the latest years are forecast from the years before. Older wells "
    "in a tested drilling unit are left out, so that no unit is on both sides.",
    Scheme.PICKED: "Click a dot, or drag a box over several, to hold those drilling units out.",
}
_TESTED_ON = {
    Scheme.CROSS_VALIDATION: f"Every well is tested once: each of {FOLDS} groups of drilling units is forecast from "
    "the others. This is the figure to go by.",
    Scheme.HOLD_OUT: f"A random {HELD_OUT_SHARE:.0%} of the wells, in whole drilling units, is forecast from the rest.",
    Scheme.TRAINING: "The wells that each model learnt from. A model can look perfect here and still forecast badly.",
}
_METHOD = f"""
- Held-out schemes keep whole each drilling unit: its pads, benches and years. All scaling and tuning use the training
  part alone.
- The offset-well average is the mean volume for each unit of length of the {OFFSET_WELLS} nearest wells in the bench.
- The other models learn from the fit's controls, location and the usual spacing measures.
- Kriging maps what least squares leaves. It passes through every well that it learnt from, so on the training set it
  looks perfect. In a large field it uses only the nearest wells.
- Above {SVR_WELLS:,} wells, support vector regression is fitted in map tiles of about that many.
- A crowded panel draws a random sample of its points. The figures always use every well.
"""


def comparison_tab(study: Study) -> None:
    trials = trials_filling_in(study, "Compare the models", GRID)
    if not trials:
        st.caption(
            "Refits the causal forecast and six other models, from the offset-well average to gradient boosting, "
            "without the pads that they are tested on. It runs in the background, and each result shows as it lands."
        )
        return
    lead(standing_sentence(study, trials, Scheme.CROSS_VALIDATION))
    scheme = st.segmented_control(
        "Tested by",
        list(_TESTED_ON),
        default=Scheme.CROSS_VALIDATION,
        required=True,
        format_func=lambda scheme: scheme.label,
        key="tested_by",
        bind="query-params",
    )
    st.caption(_TESTED_ON[scheme])
    _ranking(study, trials, scheme)
    _results(study, trials, scheme, GRID)


def blind_tab(study: Study) -> None:
    scheme = st.segmented_control(
        "Hold out",
        [*BLIND, Scheme.PICKED],
        default=Scheme.SPATIAL_BLOCKS,
        required=True,
        format_func=lambda scheme: scheme.label,
        key="blind_test",
        bind="query-params",
    )
    st.caption(_BLIND_TESTS[scheme])
    on_map, beside = st.columns(2)
    picked: Picked = ()
    with on_map:
        if scheme != Scheme.PICKED:
            _show_splits(study, scheme)
        elif not (picked := _picked_on_map(study)):
            return
    with beside:
        trials = trials_filling_in(study, "Run this blind test", [scheme], picked=picked)
        if ours := next((trial.predictions for trial in trials if trial.model == Model.CAUSAL), None):
            lead(blind_sentence(ours))
            st.write(inert(standing_sentence(study, trials, scheme)))
        elif not trials:
            st.caption("Fits the causal forecast and six other models without the tested wells, and scores each.")
        _ranking(study, trials, scheme)
    if trials:
        _results(study, trials, scheme, [scheme])


def _show_splits(study: Study, scheme: Scheme) -> None:
    splits = scheme_splits(study, scheme)
    if study.sample.table.longitude.notna().any():
        show_chart(split_map(study, splits), "split map")
    else:
        st.info("A map of the tested wells needs their coordinates.")


def _picked_on_map(study: Study) -> Picked:
    """Picks add up until they are cleared, since redrawing the map in their colours clears its own selection."""
    if study.sample.table.longitude.isna().all():
        raise Refusal("Picking pads on the map needs the wells' coordinates.")
    store, chart = f"picked {study.fit_key}", "pick map"
    picked: Picked = st.session_state.get(store, ())

    def add() -> None:
        chosen = {
            int(point["customdata"]) for point in st.session_state[chart].selection.points if "customdata" in point
        }
        if len(both := chosen.union(picked)) > study.sample.cluster.max():
            st.toast("That would leave nothing to learn from. Pick fewer.")
        else:
            st.session_state[store] = tuple(sorted(both))

    splits = scheme_splits(study, Scheme.PICKED, picked) if picked else []
    show_chart(split_map(study, splits, pickable=True), chart, on_select=add, selection_mode=("points", "box", "lasso"))
    st.button("Clear the picks", on_click=st.session_state.pop, args=(store, None), disabled=not picked)
    return picked


def _ranking(study: Study, trials: Sequence[Trial], scheme: Scheme) -> None:
    if any(trial.scheme == scheme and trial.predictions for trial in trials):
        show_chart(ranking_chart(trials, scheme, study.outcome), "ranking")
        st.caption("Shorter is better. A whisker shows how far luck in the tested pads usually moves its bar.")


def _results(study: Study, trials: Sequence[Trial], chosen: Scheme, schemes: Sequence[Scheme]) -> None:
    """A table for the `chosen` scheme, and panels for all the `schemes`."""
    level = st.segmented_control(
        "Score", ["Wells", "Pad totals"], default="Wells", required=True, key="score", bind="query-params"
    )
    pads = level == "Pad totals"
    errors = {
        trial.model.label: made.pad_errors if pads else made.well_errors
        for trial in trials
        if trial.scheme == chosen and (made := trial.predictions)
    }
    if errors:
        measures_in_columns(errors, study.outcome.unit)
    show_chart(comparison_grid(study, trials, schemes, pads), "grid")
    table_downloads(metrics_table(trials, study.outcome.plain_unit), "validation")
    with st.expander("How the models are tested"):
        st.markdown(_METHOD)
