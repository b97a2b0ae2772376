"""Pads whose volume was metered together and split by formula, so that its wells cannot be compared."""

import numpy as np
import pandas as pd
from scipy import sparse

from elbowroom.arrays import Ints
from elbowroom.causal.sample import Sample

# Metered wells on one pad differ by ten times this, in log volume.
_TIGHT_PAD, _SAME_VALUE = 0.015, 3e-4
# Below this share of pads, agreement that close is chance.
_CHANCE_SHARE = 0.08


def meters(sample: Sample) -> Ints:
    """A code for each well, shared by wells whose volumes are one measurement."""
    codes = np.arange(len(sample))
    flagged = sample.table.allocated.groupby(sample.pad).transform("any").to_numpy()
    size = np.bincount(sample.pad)[sample.pad]
    by_length, equally = pd.Series(sample.log_yield), pd.Series(np.log1p(sample.volume))
    spread = np.fmin(*(values.groupby(sample.pad).transform("std").to_numpy() for values in (by_length, equally)))
    exact, tight = spread < _SAME_VALUE, spread < _TIGHT_PAD
    several = size >= 3
    widespread = len(np.unique(sample.pad[tight & several])) > _CHANCE_SHARE * len(np.unique(sample.pad[several]))
    shared = flagged | exact | (tight & widespread)
    return np.asarray(pd.factorize(np.where(shared, len(sample) + sample.pad, codes))[0])


def averaging(codes: Ints) -> sparse.csr_array:
    """The matrix that takes each group's mean."""
    return sparse.csr_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes)))))
