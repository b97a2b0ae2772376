"""A study's results in plain sentences. They hold users' text, so escape them before showing them."""

from elbowroom.causal.checks import Status
from elbowroom.causal.finding import Verdict
from elbowroom.phrases import percent
from elbowroom.study.core import Study


def headline(study: Study) -> str:
    """The finding. A loss is claimed only where the unconstrained test supports one."""
    finding, outcome = study.result.finding, study.outcome.label
    estimate = finding.headline
    if finding.verdict == Verdict.CONTRADICTED:
        return (
            "These data contradict the physics: even with rock accounted for, neighbours seem to add "
            f"{percent(-estimate.value)} to the average well's {outcome}. Something unmeasured is at work, so do not "
            "read this as tight spacing being free."
        )
    if finding.verdict == Verdict.UNCLEAR:
        return (
            f"No clear effect: no loss of {outcome} to neighbours can be told from zero in these wells "
            f"({estimate.interval})."
        )
    return f"Neighbours cost the average well {percent(estimate.value)} of its {outcome} ({estimate.interval})."


def raw_trend_sentence(study: Study) -> str:
    """What the raw data would have said, and why that differs."""
    naive, headline = study.result.finding.naive, study.result.finding.headline
    if naive.value < -0.005:
        says = f"The raw trend says that neighbours add {percent(-naive.value)}"
    else:
        says = f"The raw trend shows a loss of {percent(naive.value)}"
    if naive.value < headline.low:
        return f"{says}, because the tightest wells were drilled where any well would do better."
    if naive.value > headline.high:
        return f"{says}, because the tightest wells were drilled where any well would do worse."
    return f"{says}, so accounting for the rock changes little here."


def trust_sentence(study: Study) -> str:
    checks = study.result.checks
    passed, cautions = (sum(check.status == status for check in checks) for status in (Status.PASSED, Status.CAUTION))
    untested = len(checks) - passed - cautions
    parts = [f"{passed} of {len(checks)} trust checks passed"]
    parts += [f"{cautions} {'calls' if cautions == 1 else 'call'} for caution"] * bool(cautions)
    parts += [f"{untested} could not be run on these data"] * bool(untested)
    return "; ".join(parts) + "."


def variation_sentence(study: Study) -> str:
    variation = study.result.forecaster.loss.variation
    if variation.forest is None or not study.result.forecaster.loss.detected:
        return "There is too little effect, or too few pads or columns, to say how the loss varies between wells."
    if variation.is_real:
        return "The variation is real: pads that were hidden from the fit were hit harder where it said they would be."
    return "The variation may be noise: on pads hidden from the fit, it did not clearly beat one curve for all."
