"""The Strata page's controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from elbowroom.study.binning import MAX_BINS, Binning, bin_edges, edge_texts, typed_edges
from elbowroom.study.core import Study
from elbowroom.study.strata import confounders, spacing_measures
from elbowroom.ui.elements import refusals

_METHODS: dict[str, Literal["quantile", "width", "typed"]] = {
    "Equal counts": "quantile",
    "Equal widths": "width",
    "Typed edges": "typed",
}
_FIRST_ROW, _SECOND_ROW = (3, 3.4, 2.3, 2, 3), (7.7, 3, 3)


def strata_controls(study: Study) -> tuple[str, tuple[Binning, ...]]:
    """The spacing measure, and how to cut one or two confounders."""
    measures, columns = spacing_measures(study), confounders(study)
    titles = {name: title for name, (title, _) in columns.items()}
    top = st.columns(_FIRST_ROW)
    measure = top[0].selectbox(
        "Spacing measure",
        measures,
        format_func=lambda name: measures[name].label,
        key="measure",
        bind="query-params",
        help="Crowding adds up all of a well's neighbours, counting the near and the old ones for more.",
    )
    first = top[1].selectbox("Hold constant", titles, format_func=titles.__getitem__, key="hold", bind="query-params")
    second = top[4].selectbox(
        "And also",
        [name for name in titles if name != first],
        index=None,
        format_func=titles.__getitem__,
        placeholder="Nothing else",
        key="also",
        bind="query-params",
    )
    binnings = [_binning(study, Binning(first), top[2:4], second=False)]
    if second is not None:
        binnings.append(_binning(study, Binning(second, 2), st.columns(_SECOND_ROW)[1:], second=True))
    return measure, tuple(binnings)


def _binning(study: Study, usual: Binning, cells: Sequence[DeltaGenerator], second: bool) -> Binning:
    prefix, cut_label, count_label = (
        ("also_", "Cut the second into", "Bins of the second") if second else ("", "Cut into", "Bins")
    )
    values, method = confounders(study)[usual.column][1], usual.method
    if pd.api.types.is_float_dtype(values):
        method = _METHODS[cells[0].selectbox(cut_label, _METHODS, key=f"{prefix}edges", bind="query-params")]
    if method != "typed":
        count = cells[1].slider(count_label, 1, MAX_BINS, usual.count, key=f"{prefix}bins", bind="query-params")
        return replace(usual, count=count, method=method)
    suggested = " ".join(edge_texts(bin_edges(values.dropna().to_numpy(), usual)))
    # Edges typed for one column or unit mean nothing for another.
    key = f"{prefix}typed {usual.column} {study.length.symbol}"
    text = cells[1].text_input("Edges, spaced apart", suggested, key=key, persist_state="session")
    with refusals():
        return replace(usual, method="typed", edges=typed_edges(text))
    return usual
