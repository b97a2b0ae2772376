"""The map of what became of each well."""

import numpy as np
import plotly.graph_objects as go

from elbowroom.arrays import Flags
from elbowroom.charts.maps import add_laterals, new_map
from elbowroom.charts.theme import CAUSAL, MUTED, STRATIFIED
from elbowroom.units import Length
from elbowroom.wells import WellSet


def accounts_map(wells: WellSet, fitted: Flags, length: Length) -> go.Figure:
    """Laterals as lines, and wells that have only a location as points."""
    figure, drawn = new_map(length, height=480), wells.laterals.drawn
    for name, chosen, colour in (
        ("Left out", ~fitted & ~drawn, MUTED),
        ("Neighbour only", ~fitted & drawn, STRATIFIED),
        ("Fitted", fitted, CAUSAL),
    ):
        add_laterals(figure, wells, np.flatnonzero(chosen), length, colour, 1.4, name)
    return figure
