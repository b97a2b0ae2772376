"""The headline: what neighbours cost the average fitted well, measured in several ways."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.contrasts import POOLED, WITHIN_PADS
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.exposure import TYPICAL
from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.losses import Z95, Estimate, as_loss
from elbowroom.causal.strata import quantile_bins, slope_within

_TIERS = 5


class Verdict(StrEnum):
    LOSS = "loss"
    UNCLEAR = "unclear"
    CONTRADICTED = "contradicted"  # the data say that neighbours help, which the curve cannot


@dataclass(frozen=True)
class Finding:
    """`causal` is the model's average. The others scale one fixed curve, and are free to change sign.

    `score` is the unconstrained estimate over its clustered standard error: the test of any effect.
    """

    verdict: Verdict
    score: float
    causal: Estimate
    unconstrained: Estimate
    naive: Estimate
    stratified: Estimate
    within_pads: Estimate | None
    pooled: Estimate
    levels_disagree: bool


def average_loss(slope: Slopes, exposure: Floats) -> Estimate:
    """The average well's loss when log yield changes by `slope` for each unit of exposure."""
    sizes = -slope.estimate[0] + Z95 * slope.error[0] * np.array([0, -1, 1])
    return Estimate(*as_loss(np.outer(sizes, exposure).clip(-5, 5)).mean(axis=1).tolist())


def find(estimation: Estimation, rock_quality: Floats) -> Finding:
    stage, contrasts, sample = estimation.stage, estimation.contrasts, estimation.stage.sample
    # The shape is fixed beforehand, since at zero size a fitted one would be chosen by the noise.
    exposure = np.log1p(0.15 * stage.around.exposure(TYPICAL))
    outcome, treatment = (
        stage.noise.whiten(stage.residualise(stage.outcome)),
        stage.surprises(exposure)[:, None],
    )
    free = contrasts.slopes(outcome, treatment)
    within, pooled = (contrasts.slopes_given(case, outcome, treatment, np.zeros(1)) for case in (WITHIN_PADS, POOLED))
    raw, tiered = (
        slope_within(sample.log_yield, exposure, quantile_bins(rock_quality, tiers), sample.cluster)
        for tiers in (1, _TIERS)
    )
    score = float(-free.estimate[0] / free.error[0])
    verdict = Verdict.LOSS if score > Z95 else Verdict.CONTRADICTED if score < -Z95 else Verdict.UNCLEAR
    return Finding(
        verdict,
        score,
        estimation.losses.mean(),
        average_loss(free, exposure),
        average_loss(raw, exposure),
        average_loss(tiered, exposure),
        average_loss(within, exposure),
        average_loss(pooled, exposure),
        False,
    )
