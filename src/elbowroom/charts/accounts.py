"""The map of what became of each well."""

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Flags
from elbowroom.charts.maps import add_laterals, map_scale, new_map
from elbowroom.charts.theme import CAUSAL, MUTED, STRATIFIED
from elbowroom.units import Length
from elbowroom.wells import WellSet


def accounts_map(wells: WellSet, fitted: Flags, length: Length) -> go.Figure:
    """Laterals as lines, and wells that have only a location as points."""
    figure, drawn = new_map(length, height=480), wells.laterals.drawn
    for name, chosen, colour in (("Neighbour only", ~fitted, STRATIFIED), ("Fitted", fitted, CAUSAL)):
        if (drawn & chosen).any():
            add_laterals(figure, wells, np.flatnonzero(drawn & chosen), length, colour, 1.4, name)
    for name, chosen, colour in (("No lateral, left out", ~fitted, MUTED), ("No lateral, fitted", fitted, CAUSAL)):
        if len(table := wells.table[~drawn & chosen].dropna(subset="latitude")):
            x, y = (wells.frame.to_feet(table.longitude, table.latitude) * map_scale(length)[1]).astype(np.float32).T
            figure.add_scattergl(
                x=x, y=y, mode="markers", marker={"color": colour, "size": 5}, name=name, hoverinfo="skip"
            )
    return figure.update_layout(showlegend=True)
