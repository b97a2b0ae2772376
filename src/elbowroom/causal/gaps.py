"""Gaps in an evenly spaced row of wells, where a neighbour may exist but be missing from the files.

A missing well makes its neighbours look widely spaced although they produce as if tight, which would
flatten the loss curve. The exposure that such a well would add is therefore held constant in the fit.
"""

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.exposure import TYPICAL, Surroundings
from elbowroom.causal.sample import Sample
from elbowroom.spacing.neighbours import neighbour_rows

_GAP = 1.7  # times the row's usual spacing
_MIN_SPACINGS = 4


def gap_exposure(sample: Sample) -> Floats:
    """Each well's exposure to siblings imagined in the gaps beside it."""
    pairs = sample.pairs[sample.pairs.same_zone & ~sample.pairs.assumed & (sample.pairs.overlap > 0.5)]
    nearest = pairs.groupby(["well", "side"], as_index=False).horizontal_ft.min()
    bench = pd.factorize(sample.table.formation)[0]
    rows = nearest.horizontal_ft.groupby([sample.cluster[nearest.well], bench[nearest.well]])
    usual = rows.transform("quantile", 0.4)
    gaps = (nearest.horizontal_ft > _GAP * usual) & (rows.transform("size") >= _MIN_SPACINGS)
    imagined = neighbour_rows(nearest.well[gaps], nearest.side[gaps], usual[gaps])
    return np.asarray(Surroundings.of(imagined, len(sample), sample.window_days).exposure(TYPICAL))
