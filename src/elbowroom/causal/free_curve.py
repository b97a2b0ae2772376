"""The loss curve with its constraint lifted: how far the data depart from it at each spacing."""

from dataclasses import dataclass

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.forecaster import Estimation

_KNOT_QUANTILES = [0.03, 0.2, 0.4, 0.6, 0.8, 0.93]
_KNOT_STEP_FT = 50.0


@dataclass(frozen=True, eq=False)
class Departures:
    """The log effect to add to the fitted curve for a well bounded at each spacing, free in sign and order."""

    spacing_ft: Floats
    effect: Slopes


def free_departures(estimation: Estimation) -> Departures:
    sample = estimation.stage.sample
    pairs = sample.pairs[sample.pairs.same_zone & (sample.pairs.age_days >= -sample.rules.sibling_days)]
    nearest = pairs.loc[pairs.groupby(["well", "side"]).horizontal_ft.idxmin()]
    if nearest.empty:
        return Departures(np.empty(0), Slopes(np.empty(0), np.empty((0, 0))))
    knots = np.unique(np.ceil(np.quantile(nearest.horizontal_ft, _KNOT_QUANTILES) / _KNOT_STEP_FT) * _KNOT_STEP_FT)
    edges = np.r_[knots, max(sample.rules.max_horizontal_ft, knots[-1] + _KNOT_STEP_FT)]
    # Tent functions of each side's nearest distance, halved so that two sides make a bounded well.
    tents = (np.interp(nearest.horizontal_ft, edges, peak) * nearest.overlap / 2 for peak in np.eye(len(edges))[:-1])
    terms = np.column_stack([np.bincount(nearest.well, tent, len(sample)) for tent in tents])
    surprises = estimation.stage.surprises(np.column_stack([estimation.losses.effect, terms]))
    residual = estimation.stage.outcome_surprise + surprises[:, 0]
    return Departures(knots, estimation.contrasts.slopes(residual, -surprises[:, 1:]))
