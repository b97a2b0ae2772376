"""The Surfaces page's details, a tab each."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from elbowroom.charts.surfaces import SurfaceCharts
from elbowroom.geology.surfaces.comparison import FEWEST_TO_COMPARE, Comparison
from elbowroom.geology.surfaces.surface import described
from elbowroom.study.surfaces import SurfaceStudy
from elbowroom.ui.elements import inert, show_chart, table_downloads
from elbowroom.ui.geology.state import KEPT, key_among, worked


def scores_tab(mapped: SurfaceStudy, charts: SurfaceCharts, comparison: Comparison | None) -> None:
    if comparison is None:
        _say_untested(mapped)
    else:
        table = charts.score_table(comparison)
        figures = {name: _figures(values) for name, values in table.select_dtypes("float").items()}
        st.dataframe(table, hide_index=True, column_config=figures)
        st.caption(
            "RMSE is the typical miss, which counts large ones for more. MAE is the average miss, and error variance "
            "is how much the misses scatter. Each method was tuned on the training points alone. One that skips the "
            "hard points at the edges looks better than it is."
        )
        table_downloads(table, "methods")
    st.caption(inert(f"The map uses every point, and is drawn by {described(mapped.surface().model)}."))


def _figures(values: pd.Series) -> Any:
    """A column of one number of decimals, which gives its largest value three figures."""
    decimals = int(np.clip(2 - np.floor(np.log10(values.max() or 1.0)), 0, 10))
    return st.column_config.NumberColumn(format=f"%,.{decimals}f")


def residuals_tab(mapped: SurfaceStudy, charts: SurfaceCharts, comparison: Comparison | None) -> None:
    if comparison is None:
        _say_untested(mapped)
        return
    names = list(comparison.predicted)
    name = st.segmented_control(
        "Method", names, default=mapped.method_name, required=True, key=key_among("residuals_of", names), **KEPT
    )
    left, right = st.columns([3, 2])
    with left:
        show_chart(charts.residuals(comparison, name), "residuals")
    with right:
        show_chart(charts.error_spread(comparison, name), "error spread")
    st.caption("Patches of one colour mean that the method misses something there.")


def variogram_tab(mapped: SurfaceStudy, charts: SurfaceCharts) -> None:
    left, right = st.columns(2)
    with left:
        show_chart(charts.variogram(mapped.kriging.variogram, mapped.lags()), "variogram")
        st.caption(
            "How unlike two points are, by their distance. Kriging leans on each curve's first stretch. The curves "
            "are fitted to the control points themselves, so they need not pass through the dots."
        )
    with right:
        if (grid := worked(mapped.uncertainty)) is not None:
            show_chart(charts.uncertainty(grid), "uncertainty")
            st.caption("Kriging's own estimate of its miss: one standard error. It holds as far as the variogram does.")


def _say_untested(mapped: SurfaceStudy) -> None:
    if mapped.can_be_tested:
        st.caption("This comes when the test above has ended.")
    else:
        st.caption(f"Testing the methods needs {FEWEST_TO_COMPARE} control points.")
