"""The headline: what neighbours cost the average fitted well, measured in several ways."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.causal.allocation import averaging
from elbowroom.causal.contrasts import UNBIASED
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.losses import Z95, Estimate, as_loss
from elbowroom.causal.strata import quantile_bins, slope_within

# Rock that no control catches always leans toward neighbours helping, so that verdict needs firmer evidence.
_CONTRADICTION = 2.58
_TIERS, _MIN_SHARED_PADS = 5, 15


class Verdict(StrEnum):
    LOSS = "loss"
    UNCLEAR = "unclear"
    CONTRADICTED = "contradicted"  # the data say that neighbours help, which the curve cannot


@dataclass(frozen=True)
class Finding:
    """`causal` is the model's average. The others scale one curve, and are free to change sign.

    `score` is the unconstrained estimate over its clustered standard error: the test of any effect.
    `within_pads` is None where no pad has metered wells that differ in exposure.
    """

    verdict: Verdict
    score: float
    causal: Estimate
    unconstrained: Estimate
    naive: Estimate
    stratified: Estimate
    within_pads: Estimate | None
    between_pads: Estimate
    levels_disagree: bool

    @property
    def headline(self) -> Estimate:
        """The constrained estimate only where the data support its sign."""
        return self.causal if self.verdict == Verdict.LOSS else self.unconstrained


def average_loss(slope: Slopes, exposure: Floats, which: int = 0) -> Estimate:
    """The average well's loss when log yield changes by this slope for each unit of exposure."""
    sizes = -slope.estimate[which] + Z95 * slope.error[which] * np.array([0, -1, 1])
    return Estimate(*as_loss(np.outer(sizes, exposure).clip(-5, 5)).mean(axis=1).tolist())


def find(estimation: Estimation, rock_quality: Floats) -> Finding:
    stage, free, sample = estimation.stage, estimation.free_slope, estimation.stage.sample
    raw, tiered = (
        slope_within(sample.log_yield, stage.fixed_exposure, quantile_bins(rock_quality, tiers), sample.cluster)
        for tiers in (1, _TIERS)
    )
    score = float(-free.estimate[0] / free.error[0])
    within, between, disagree = _by_level(estimation)
    causal, unconstrained = estimation.losses.mean(), average_loss(free, stage.fixed_exposure)
    if within and disagree:
        causal, unconstrained = (_spanning(each, within.value, between.value) for each in (causal, unconstrained))
    return Finding(
        Verdict.LOSS if score > Z95 else Verdict.CONTRADICTED if score < -_CONTRADICTION else Verdict.UNCLEAR,
        score,
        causal,
        unconstrained,
        average_loss(raw, stage.fixed_exposure),
        average_loss(tiered, stage.fixed_exposure),
        within,
        between,
        disagree,
    )


def _by_level(estimation: Estimation) -> tuple[Estimate | None, Estimate, bool]:
    """The loss from contrasts inside pads, from contrasts between them, and whether chance explains the gap."""
    stage, noise, residual = estimation.stage, estimation.stage.noise, estimation.exposure_residual
    pad_mean = (averaging(noise.pad) @ residual)[noise.pad]
    parts = noise.whiten(np.column_stack([residual - pad_mean, pad_mean]))
    slopes = estimation.contrasts.slopes_given(UNBIASED, stage.outcome_surprise, parts, np.full(2, 1e-6))
    within, between = (average_loss(slopes, estimation.exposure, which) for which in (0, 1))
    if (np.bincount(noise.pad) > 1).sum() < _MIN_SHARED_PADS or within.high - within.low > 1:
        return None, between, False
    gap = np.array([1.0, -1.0])
    return within, between, bool((gap @ slopes.estimate) ** 2 > Z95**2 * (gap @ slopes.covariance @ gap))


def _spanning(estimate: Estimate, *values: float) -> Estimate:
    return Estimate(estimate.value, min(estimate.low, *values), max(estimate.high, *values))
