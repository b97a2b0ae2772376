"""The three models of double machine learning, as the Fit page shows them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from elbowroom.causal.curves import row_of_siblings
from elbowroom.causal.exposure import TYPICAL, Surroundings
from elbowroom.metrics import Errors
from elbowroom.study.cache import stage
from elbowroom.study.core import Study

_UNUSUAL_SHARE = 0.1


@dataclass(frozen=True)
class Quality:
    """Shares of variance explained, with each well's drilling unit held out of the first stage."""

    production: float
    layout: float
    leftover: float


def held_out_quality(study: Study) -> Quality:
    wells, log_yield = study.result.wells, study.sample.log_yield
    predicted = log_yield + np.log(wells.held_out_volume / wells.volume.where(wells.volume > 0))
    return Quality(
        Errors.of(log_yield, wells.rock_quality).r2,
        Errors.of(wells.exposure, wells.expected_exposure).r2,
        Errors.of(wells.yield_surprise, predicted - wells.rock_quality).r2,
    )


def pad_surprises(study: Study) -> pd.DataFrame:
    """Each pad's actual and expected crowding, as the even spacing that would crowd a well as much."""
    return stage(lambda: _pad_surprises(study), "pad surprises", study.fit_key)


def _pad_surprises(study: Study) -> pd.DataFrame:
    pads = study.result.wells.groupby("pad").agg(
        well_id=("well_id", "first"),
        wells=("well_id", "size"),
        exposure=("exposure", "mean"),
        expected=("expected_exposure", "mean"),
        yield_surprise=("yield_surprise", "mean"),
    )
    rules = study.settings.spacing
    spacing = np.geomspace(rules.max_horizontal_ft, 0.04 * rules.max_horizontal_ft, 200)
    crowding = Surroundings.of(row_of_siblings(spacing, rules), len(spacing), 365).exposure(TYPICAL)
    surprise = pads.exposure - pads.expected
    unusual = surprise.abs() > surprise.abs().quantile(1 - _UNUSUAL_SHARE)
    return pads.assign(
        actual_ft=np.interp(pads.exposure, crowding, spacing),
        expected_ft=np.interp(pads.expected, crowding, spacing),
        kind=np.where(unusual, np.where(surprise > 0, "Unusually tight", "Unusually wide"), "As expected"),
    )
