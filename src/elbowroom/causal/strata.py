"""Trends within strata: the engineer's own way of holding rock constant."""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.crossfit import Slopes, clustered_slopes


def quantile_bins(values: Floats, count: int) -> Ints:
    """Codes from 0 for bins with equal numbers of wells; ties stay together."""
    return np.digitize(values, np.unique(np.quantile(values, np.arange(1, count) / count)))


def slope_within(outcome: Floats, measure: Floats, stratum: Ints, cluster: Ints) -> Slopes:
    """The common slope of outcome on measure inside the strata. With one stratum it is the raw trend."""
    both = pd.DataFrame({"outcome": outcome, "measure": measure})
    centred = (both - both.groupby(stratum).transform("mean")).to_numpy()
    return clustered_slopes(centred[:, 0], centred[:, 1:], cluster)
