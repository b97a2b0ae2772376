"""A table that may be too long to send to the browser."""

import pandas as pd
import streamlit as st

from elbowroom.ui.elements import table_downloads

_ROWS_SHOWN = 2000


def long_table(table: pd.DataFrame, name: str) -> None:
    """Its first rows, and downloads of all of them."""
    st.dataframe(table.head(_ROWS_SHOWN), hide_index=True, placeholder="")
    with st.container(horizontal=True, vertical_alignment="center"):
        table_downloads(table, name)
        if len(table) > _ROWS_SHOWN:
            st.caption(f"Showing {_ROWS_SHOWN:,} of {len(table):,} rows. Downloads hold all.")
