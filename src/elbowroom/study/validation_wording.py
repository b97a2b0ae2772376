"""Validation results as sentences. They hold users' text, so escape them before showing them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from elbowroom.phrases import percent
from elbowroom.study.core import Study
from elbowroom.study.validation import best_known, causal_forecasts
from elbowroom.validation.calibration import BETWEEN, LossGroups
from elbowroom.validation.known_loss import Recovery
from elbowroom.validation.known_truth import Answers, Exam, Method
from elbowroom.validation.schemes import FOLDS, Scheme
from elbowroom.validation.trials import Predictions, Trial, standing

_NEAR_ENOUGH = 0.35


def amount(value: float, unit: str = "") -> str:
    """To three significant figures. What is only the rounding of arithmetic reads as zero."""
    rounded = float(f"{round(value, 8):z.3g}")
    digits = f"{rounded:,.0f}" if abs(rounded) >= 100 else np.format_float_positional(rounded, trim="-")
    return f"{digits.replace('-', '−')} {unit}".strip()


def hundredths(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def validation_sentence(study: Study) -> str:
    made = best_known(study)
    wells, pads = (percent(errors.median_percentage_error) for errors in (made.well_errors, made.pad_errors))
    where = "synthetic pads" if study.truth else "pads"
    return (
        f"On {where} held out of the fit, the forecast of {study.outcome.label} typically misses a well by {wells} "
        f"and a pad by {pads}."
    )


def validation_method(study: Study) -> str:
    """Exactly what was held out for `validation_sentence`."""
    if study.sample.cluster.max() + 1 == len(study.sample):
        return (
            "Nothing in these data says which wells share a pad, so wells were held out one by one. A well's pad "
            "mates may have been learnt from, which flatters every figure here. Add coordinates or a pad column."
        )
    if causal_forecasts(study):
        return (
            "Each well was forecast by a model fitted afresh without any well of its drilling unit, as if that unit "
            f"were not yet drilled ({FOLDS}-fold cross-validation)."
        )
    return (
        "Each well is forecast with its drilling unit held out, as if not yet drilled. Some of the model's tuning "
        "did see every well, so this is slightly kind: the Validation page's model comparison refits everything."
    )


def standing_sentence(study: Study, trials: Sequence[Trial], scheme: Scheme) -> str:
    """How the causal forecast compares with the best other model; blank until both are ready."""
    result, unit = standing(trials, scheme), study.outcome.unit
    if result is None:
        return ""
    ours, theirs = amount(result.rmse, unit), amount(result.rmse - result.gap, unit)
    rival = f"the best other model, {result.rival.label.lower()}"
    figures = f"weighted miss (RMSE) is {ours}, against {theirs}"
    if np.isnan(result.standard_error):
        return f"The causal forecast's {figures} for {rival}. One drilling unit is too few to rank them."
    # A lead is claimed only at two standard errors, while a lag is owned up to at one.
    better, worse = result.gap < -2 * result.standard_error, result.gap > result.standard_error
    verb = "better than" if better else "less well than" if worse else "as well as"
    return (
        f"The causal forecast predicts held-out wells {verb} {rival}. Its {figures}; "
        f"luck alone moves that gap by about {amount(result.standard_error, unit)}."
    )


def blind_sentence(made: Predictions) -> str:
    """For new acreage and later years, where a forecast can be off as a whole."""
    if not made.wells.actual.any():
        return "None of the tested wells produced anything."
    excess = made.wells.predicted.sum() / made.wells.actual.sum() - 1
    return (
        f"Here the causal forecast typically misses a well by {percent(made.well_errors.median_percentage_error)}, "
        f"and its total for these wells is {percent(abs(excess))} too {'high' if excess > 0 else 'low'}."
    )


def calibration_sentence(calibration: pd.DataFrame) -> str:
    promised, found, low, high = calibration.loc[BETWEEN]
    verdict = "too narrow" if high < promised else "wider than they need be" if low > promised else "about right"
    return (
        f"{percent(found)} of held-out wells fell between their P90 and P10, where {percent(promised)} should: "
        f"the ranges are {verdict}."
    )


def loss_groups_sentence(result: LossGroups) -> str:
    share = result.delivered
    if share is None:
        return "Too few drilling units hold wells of differing crowding to measure how much of the loss is real."
    if share.low > 0:
        size = "smaller than" if share.high < 1 else "larger than" if share.low > 1 else "in line with"
        verdict = f"Held-out pads show a loss, {size} the model's"
    elif share.high < 1:
        verdict = "Held-out pads do not bear the predicted losses out"
    else:
        verdict = "Held-out pads can neither confirm nor rule out the predicted losses"
    return f"{verdict}: {percent(share.value)} of the predicted loss is found ({share.interval})."


def recovery_sentence(recovery: Recovery) -> str:
    if abs(recovery.share - 1) > _NEAR_ENOUGH:
        verdict = "so these wells measure such a loss poorly"
    elif recovery.planted < recovery.margin:
        verdict = f"but a loss so small could hide within the fit's margin of {recovery.margin:.1%}"
    else:
        verdict = "so these wells can reveal a loss of that size"
    return f"A planted loss of {recovery.planted:.0%} came back as {recovery.recovered:.1%}, {verdict}."


def truth_sentence(exam: Exam, answers: Mapping[Method, Answers]) -> str:
    said = ", ".join(f"{method.lower()} {percent(exam.marks(each)['average'])}" for method, each in answers.items())
    return f"In this synthetic basin the average well truly loses {percent(exam.true_loss.mean())}. Estimated: {said}."
