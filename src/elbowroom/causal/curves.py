"""Textbook surroundings, as rows of the neighbour table, from which loss curves are drawn.

Each builder describes one case for each entry of its arrays, and `well` counts along the cases.
"""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.settings import SpacingRules
from elbowroom.spacing.neighbours import neighbour_rows
from elbowroom.units import DAYS_PER_YEAR


def row_of_siblings(spacing_ft: Floats, rules: SpacingRules, sides: tuple[int, ...] = (-1, 1)) -> pd.DataFrame:
    """A well in a long, evenly spaced row; with one side, the well at its edge."""
    distance = np.outer(spacing_ft, np.arange(1, int(rules.max_horizontal_ft / spacing_ft.min()) + 1))
    case, place = np.nonzero(distance <= rules.max_horizontal_ft)
    return neighbour_rows(case[:, None], sides, distance[case, place][:, None])


def beside_parents(distance_ft: Floats, years: Floats | float, sides: tuple[int, ...] = (1,)) -> pd.DataFrame:
    """A lone child with a parent on each of `sides`."""
    distance_ft, days = np.broadcast_arrays(distance_ft, np.multiply(years, DAYS_PER_YEAR))
    return neighbour_rows(np.arange(len(days))[:, None], sides, distance_ft[:, None], age_days=days[:, None])


def beside_sibling(horizontal_ft: float, vertical_ft: Floats) -> pd.DataFrame:
    """A well with one sibling, landed this far above or below it."""
    return neighbour_rows(np.arange(len(vertical_ft)), 1, horizontal_ft, vertical_ft=vertical_ft)
