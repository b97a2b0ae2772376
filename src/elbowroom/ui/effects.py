"""The Effects map's controls, and its panel for one well."""

import numpy as np
import streamlit as st

from elbowroom.arrays import Flags
from elbowroom.charts.curves import well_chart
from elbowroom.phrases import percent
from elbowroom.study.core import Study
from elbowroom.study.curves import analogues, spacing_range_ft, usual_spacing_ft
from elbowroom.study.layers import LAYERS_EXPLAINED, Layer
from elbowroom.ui.elements import inert, show_chart


def layer_choice() -> Layer:
    names = [layer.value for layer in Layer]
    chosen = st.segmented_control(
        "Colour by", names, default=names[0], required=True, help=LAYERS_EXPLAINED, key="layer", bind="query-params"
    )
    return Layer(chosen)


def spacing_choice(study: Study) -> float:
    """In feet, though the slider is in the visitor's unit."""
    length = study.length
    least, most = (int(round(end, -1)) for end in length.from_ft(spacing_range_ft(study)[[0, -1]]))
    usual = int(np.clip(round(length.from_ft(usual_spacing_ft(study))), least, most))
    shown = st.slider(
        f"Spacing ({length.symbol})", least, most, usual, 10, key=f"at_{length.symbol}", bind="query-params"
    )
    return float(length.to_ft(shown))


def well_filters(study: Study) -> Flags:
    """Which fitted wells to show."""
    table = study.sample.table
    keep = np.ones(len(table), bool)
    choices = {
        "Bench": table.formation,
        "Operator": table.operator,
        "Year of first production": table.first_production_date.dt.year.astype("Int64"),
        "Parent, child or sibling": study.measures.relation.iloc[study.sample.rows],
    }
    with st.popover("Filters", icon=":material/filter_alt:"):
        for label, values in choices.items():
            options = sorted(values.dropna().unique().tolist())
            if len(options) > 1 and (
                picked := st.multiselect(label, options, key=f"effects {label}", persist_state="session")
            ):
                keep &= values.isin(picked).to_numpy()
    return keep


def well_panel(study: Study, well: int) -> None:
    """`well` is a position in the sample."""
    row = study.result.wells.iloc[well]
    forest = f" The causal forest alone says {percent(row.forest_loss)}." if np.isfinite(row.forest_loss) else ""
    st.markdown(
        f"**{inert(row.well_id)}** loses **{percent(row.loss)}** ({percent(row.loss_low)} to {percent(row.loss_high)})"
        f": {percent(row.sibling_loss)} to siblings and {percent(row.parent_loss)} to parents.{forest}"
    )
    show_chart(well_chart(study, well), "well curve")
    similar = analogues(study, well, count=5)
    if similar.empty:
        return
    st.caption("Analogues: wells on the pads most like this one in rock and completion.")
    shares = {"weight": "Weight in its estimate", "loss": "Loss as drilled"}
    st.dataframe(
        similar[["well_id", *shares]].assign(**{name: 100 * similar[name] for name in shares}),
        hide_index=True,
        column_config={"well_id": "Well"}
        | {name: st.column_config.NumberColumn(label, format="%.1f%%") for name, label in shares.items()},
    )
