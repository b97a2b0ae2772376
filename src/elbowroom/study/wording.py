"""A study's results in plain sentences. They hold users' text, so escape them before showing them."""

from elbowroom.causal.finding import Verdict
from elbowroom.causal.losses import Estimate
from elbowroom.study.core import Study


def percent(fraction: float) -> str:
    return f"{round(100 * fraction):d}%".replace("-", "−")


def interval(estimate: Estimate) -> str:
    return f"95% interval {percent(estimate.low)} to {percent(estimate.high)}"


def headline(study: Study) -> str:
    """The finding. A loss is claimed only where the unconstrained test supports one."""
    finding, outcome = study.result.finding, study.outcome.label
    free = finding.unconstrained
    if finding.verdict == Verdict.CONTRADICTED:
        return (
            f"These data contradict the physics: even with rock accounted for, crowded wells make "
            f"{percent(-free.value)} more {outcome}. Something unmeasured is at work, so do not read this as "
            "tight spacing being free."
        )
    if finding.verdict == Verdict.UNCLEAR:
        return (
            f"No clear effect: the average well's loss of {outcome} to its neighbours cannot be told from zero "
            f"({interval(free)})."
        )
    causal = finding.causal
    return f"Neighbours cost the average well {percent(causal.value)} of its {outcome} ({interval(causal)})."
