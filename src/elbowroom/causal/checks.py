"""The trust panel: each check gives a verdict, the measured value behind it, and a remedy."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from elbowroom.causal.allocation import averaging
from elbowroom.causal.contrasts import UNBIASED
from elbowroom.causal.exposure import TYPICAL, Surroundings, fixed_exposure
from elbowroom.causal.finding import Finding, Verdict
from elbowroom.causal.forecaster import Estimation
from elbowroom.phrases import percent
from elbowroom.residuals import spatial_autocorrelation

_MIN_FREE_VARIATION, _MIN_LONELY_PADS, _LONELY_EXPOSURE = 0.1, 10, 0.3
_ALLOCATED_SHARE = 0.1
_MIN_PLACEBO_PADS, _PLACEBO_SCORE = 15, 2.58
_PATTERN = 0.1
_FRAGILE = 1 / 3


class Status(StrEnum):
    PASSED = "Passed"
    CAUTION = "Caution"
    UNTESTED = "Not testable"


@dataclass(frozen=True)
class Check:
    """`remedy` is given only with a caution."""

    key: str
    question: str
    status: Status
    evidence: str
    remedy: str = ""


def run_checks(estimation: Estimation, finding: Finding, alternatives: dict[str, float]) -> tuple[Check, ...]:
    return (
        *_grouping(estimation),
        _support(estimation),
        _levels(finding),
        _allocation(estimation),
        _placebo(estimation),
        _pattern(estimation),
        _stability(finding, alternatives),
        _hidden_factor(finding),
    )


def _check(key: str, question: str, fires: bool, evidence: str, remedy: str) -> Check:
    return Check(key, question, Status.CAUTION if fires else Status.PASSED, evidence, remedy if fires else "")


def _grouping(estimation: Estimation) -> list[Check]:
    table = estimation.stage.sample.table
    if (table.longitude.isna() & table.pad_id.isna()).mean() < 0.5:
        return []
    evidence = "The wells have neither a location nor a pad, so each counts alone and every interval is too narrow."
    return [_check("grouping", "Are the intervals wide enough?", True, evidence, "Add a pad column or coordinates.")]


def _support(estimation: Estimation) -> Check:
    stage = estimation.stage
    exposure = stage.average @ stage.fixed_exposure
    free = min(float(stage.residualise(exposure).var() / exposure.var()), 1.0)
    lonely = len(np.unique(stage.sample.pad[stage.around.exposure(TYPICAL) < _LONELY_EXPOSURE]))
    return _check(
        "support",
        "Has similar rock been drilled both tight and wide?",
        free < _MIN_FREE_VARIATION or lonely < _MIN_LONELY_PADS,
        f"{percent(free)} of the variation in crowding is not explained by rock, design or place, and {lonely:,} pads "
        "have a well that stands nearly alone.",
        "Add spacing pilots and early stand-alone wells. Until then, trust the difference between two drilled "
        "spacings more than the loss against standing alone.",
    )


def _levels(finding: Finding) -> Check:
    question = "Do wells on one pad tell the same story as whole pads?"
    if finding.within_pads is None:
        return Check("levels", question, Status.UNTESTED, "Too few pads have metered wells with different neighbours.")
    return _check(
        "levels",
        question,
        finding.levels_disagree,
        f"Comparing wells within pads gives a loss of {percent(finding.within_pads.value)}; comparing pads gives "
        f"{percent(finding.between_pads.value)}. The gap is {'more than' if finding.levels_disagree else 'within'} "
        "what chance explains.",
        "The headline's interval spans both. Add the rock properties that operators use to choose spacing, and "
        "check edge wells for neighbours across the lease line.",
    )


def _allocation(estimation: Estimation) -> Check:
    stage = estimation.stage
    share = float((stage.noise.weight[stage.meter] > 1).mean())
    return _check(
        "allocation",
        "Is each well's volume metered?",
        share > _ALLOCATED_SHARE,
        f"{percent(share)} of wells are on pads whose volume is flagged as allocated or is split by a formula. Each "
        "such pad counts as one measurement.",
        "Well-level meter or test data would narrow the intervals and guard against hidden rock.",
    )


def _placebo(estimation: Estimation) -> Check:
    stage, sample = estimation.stage, estimation.stage.sample
    question = "Do wells drilled later seem to change the past?"
    later = sample.pairs.same_zone & (sample.pairs.age_days < -sample.window_days)
    future = sample.pairs[later].assign(age_days=0.0, depletion_days=0.0)
    exposure = fixed_exposure(Surroundings.of(future, len(sample), sample.window_days))
    # Operators choose infill pad by pad, so the sign of it lies between pads.
    exposure = (averaging(sample.pad) @ exposure)[sample.pad]
    days = (sample.table.first_production_date.max() - sample.table.first_production_date).dt.days
    old = (days > 2 * sample.window_days).to_numpy(float)
    infilled = exposure * old > 0.02
    if len(np.unique(sample.pad[infilled])) < _MIN_PLACEBO_PADS:
        return Check("placebo", question, Status.UNTESTED, "Too few older pads have had infill drilled beside them.")
    terms = stage.surprises(np.column_stack([exposure * old, estimation.exposure, old]))
    slopes = estimation.contrasts.slopes_given(UNBIASED, stage.outcome_surprise, terms, np.full(3, 1e-6))
    change = float(np.expm1(slopes.estimate[0] * exposure[infilled].mean()))
    fires = bool(abs(slopes.estimate[0]) > _PLACEBO_SCORE * slopes.error[0])
    return _check(
        "placebo",
        question,
        fires,
        f"Wells that got infill only after their outcome was measured made {percent(abs(change))} "
        f"{'more' if change > 0 else 'less'} than similar wells, which is {'more than' if fires else 'within'} what "
        "chance explains. It should be zero.",
        "Only a hint: operators infill beside good wells. It does suggest that they know something the columns "
        "do not, so lean on the within-pad estimate and add rock data.",
    )


def _pattern(estimation: Estimation) -> Check:
    stage, sample = estimation.stage, estimation.stage.sample
    question = "Has the map of the rock caught what is there?"
    centres = averaging(sample.cluster) @ sample.points_ft
    located = np.isfinite(centres).all(axis=1)
    if located.sum() < 30:
        return Check("pattern", question, Status.UNTESTED, "Too few drilling units have a location.")
    means = stage.noise.cluster_means(stage.residualise(stage.outcome + stage.average @ estimation.losses.effect))[0]
    pattern = spatial_autocorrelation(means[located], centres[located], nearest=2)
    return _check(
        "pattern",
        question,
        pattern.significant and pattern.statistic > _PATTERN,
        f"The unexplained production of neighbouring drilling units has a correlation of {pattern.statistic:.2f}. "
        "Zero or below means that no pattern is left.",
        "The rock changes over less than two miles. Add mapped properties on the Surfaces page.",
    )


def _stability(finding: Finding, alternatives: dict[str, float]) -> Check:
    headline, low, high = finding.headline, min(alternatives.values()), max(alternatives.values())
    return _check(
        "stability",
        "Does the answer survive other reasonable curves and controls?",
        low < headline.low or high > headline.high,
        f"Under {len(alternatives)} other choices the headline runs from {percent(low)} to {percent(high)}, beside "
        f"its {headline.interval}.",
        "Quote that wider range. More pads at unusual spacings would pin the curve down.",
    )


def _hidden_factor(finding: Finding) -> Check:
    question = "How strong must a hidden factor be to erase the loss?"
    if finding.verdict != Verdict.LOSS:
        return Check("hidden", question, Status.UNTESTED, "No loss was found, so there is none to erase.")
    # Both ends use the same fixed curve, so that their gap is the work of the controls alone.
    moved = abs(finding.unconstrained.value - finding.naive.value)
    ratio = finding.unconstrained.value / max(moved, 1e-3)
    return _check(
        "hidden",
        question,
        ratio < _FRAGILE,
        f"Accounting for the measured rock, design and place moved the estimate by {100 * moved:.0f} points. A hidden "
        f"factor would have to be {'over 5' if ratio > 5 else f'{ratio:.1f}'} times as strong as all of them together, "
        "and go with tight spacing in poor rock.",
        "A modest unmeasured factor could explain this loss. Add rock data, or test the spacing in a pilot.",
    )
