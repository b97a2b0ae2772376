"""Validation results as sentences and readable tables. They hold users' text, so escape them before showing them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from elbowroom.metrics import Errors
from elbowroom.phrases import percent
from elbowroom.study.core import Study
from elbowroom.study.validation import best_known, causal_forecasts
from elbowroom.validation.calibration import BETWEEN, LossGroups
from elbowroom.validation.known_loss import Recovery
from elbowroom.validation.known_truth import Answers, Exam, Method
from elbowroom.validation.schemes import FOLDS, Scheme
from elbowroom.validation.trials import Trial, standing

GLOSSARY = {
    "Median error": "Half the forecasts miss by less than this share of the actual volume.",
    "MAE": "Mean absolute error, also called average absolute error (AAE): the average size of a miss.",
    "RMSE": "Root mean squared error: like MAE, but large misses count for more.",
    "Bias": "Predicted minus actual, on average. Forecasts are middle cases, so their average runs a little low.",
    "R²": "The share of the differences between volumes that the forecast explains: 1 is perfect, 0 is no use.",
    "NRMSE": "RMSE over the range from the smallest actual volume to the largest.",
    "NRMSE, no outliers": "The same without volumes beyond a box plot's whiskers, which widen the range.",
    "Outliers": "How many volumes lie beyond a box plot's whiskers.",
    "MSE": "Mean squared error: RMSE squared.",
    "Error variance": "The scatter of the errors about their own average: MSE less bias squared.",
}
_NEAR_ENOUGH = 0.35


def amount(value: float, unit: str = "") -> str:
    """To three significant figures. What is only the rounding of arithmetic reads as zero."""
    return f"{float(f'{round(value, 8) + 0:.3g}'):,.12g} {unit}".strip().replace("-", "−")


def validation_sentence(study: Study) -> str:
    made = best_known(study)
    wells, pads = (percent(errors.median_percentage_error) for errors in (made.well_errors, made.pad_errors))
    where = "held-out pads of this synthetic basin" if study.truth else "held-out pads"
    return f"On {where}, the forecast of {study.outcome.label} typically misses a well by {wells} and a pad by {pads}."


def validation_method(study: Study) -> str:
    """Exactly what was held out for `validation_sentence` and `validation_table`."""
    if study.sample.cluster.max() + 1 == len(study.sample):
        return (
            "Nothing in these data says which wells share a pad, so wells were held out one by one. A well's pad "
            "mates may have been learnt from, which flatters every figure here. Add coordinates or a pad column."
        )
    if causal_forecasts(study):
        return (
            f"From {FOLDS}-fold cross-validation: each well was forecast by a model fitted afresh, tuning and loss "
            "curve included, without any well of its drilling unit."
        )
    return (
        "From the fit itself: each well's drilling unit was held out of the production model and the loss curve, but "
        "not of the tuning or the causal forest, so this is slightly kind. Full cross-validation refits everything."
    )


def validation_table(study: Study) -> pd.DataFrame:
    """Every metric as text: a row for wells and one for pad totals."""
    made = best_known(study)
    table = errors_table({"Wells": made.well_errors, "Pad totals": made.pad_errors}, study.outcome.unit)
    return table.apply(lambda column: column.map(amount)).rename_axis("Scored on").reset_index()


def errors_table(errors: Mapping[Any, Errors], unit: str) -> pd.DataFrame:
    """A row of numbers for each key, under headings that start with a term of the `GLOSSARY`."""
    plain, squared = (f" ({unit})", f" ({unit})²") if unit else ("", "")
    rows = [
        {
            "Median error (%)": 100 * each.median_percentage_error,
            f"MAE{plain}": each.mae,
            f"RMSE{plain}": each.rmse,
            f"Bias{plain}": each.bias,
            "R²": each.r2,
            "NRMSE": each.nrmse,
            "NRMSE, no outliers": each.nrmse_without_outliers,
            "Outliers": each.outliers,
            f"MSE{squared}": each.mse,
            f"Error variance{squared}": each.error_variance,
        }
        for each in errors.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(errors)))


def standing_sentence(study: Study, trials: Sequence[Trial], scheme: Scheme) -> str:
    """How the causal forecast compares with the best other model; blank until both are ready."""
    result, unit = standing(trials, scheme), study.outcome.unit
    if result is None:
        return ""
    ours, theirs = amount(result.rmse, unit), amount(result.rmse - result.gap, unit)
    rival = f"the best other model, {result.rival.label.lower()}"
    if np.isnan(result.standard_error):
        return f"The causal forecast's RMSE is {ours}, against {theirs} for {rival}. One unit is too few to rank them."
    # A lead is claimed only at two standard errors, while a lag is owned up to at one.
    better, worse = result.gap < -2 * result.standard_error, result.gap > result.standard_error
    verb = "better than" if better else "less well than" if worse else "as well as"
    return (
        f"The causal forecast predicts held-out wells {verb} {rival}: RMSE {ours} against {theirs}. "
        f"The gap's standard error is {amount(result.standard_error, unit)}."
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
    if share.low > 0:
        size = "smaller than" if share.high < 1 else "larger than" if share.low > 1 else "in line with"
        verdict = f"Held-out pads show a loss, {size} the one predicted"
    elif share.high < 1:
        verdict = "Held-out pads do not bear the predicted losses out"
    else:
        verdict = "Held-out pads can neither confirm nor rule out the predicted losses"
    return f"{verdict}: {percent(share.value)} of it is found ({share.interval})."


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
