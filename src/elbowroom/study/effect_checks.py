"""Is the effect right? Against the truth on synthetic basins, and by two indirect tests on any field."""

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, part_of, silent
from elbowroom.study.cache import finished, stage
from elbowroom.study.core import Study
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe
from elbowroom.validation import known_truth
from elbowroom.validation.calibration import LossGroups, loss_groups
from elbowroom.validation.known_loss import Recovery, recover
from elbowroom.validation.known_truth import Answers, Exam, Method
from elbowroom.validation.trials import Predictions

TRIAL_BASIN_WELLS = 1500


def trial_basin(strength: float, confounding: float, seed: int = 0) -> Study:
    """A small synthetic basin, not yet fitted. Each strength is 1 for a usual basin and 0 for none at all."""
    physics = Physics(size=strength * Physics().size)
    recipe = Recipe(wells=TRIAL_BASIN_WELLS, seed=seed, physics=physics, confounding=confounding)

    def make() -> Study:
        basin = make_basin(recipe)
        return Study(basin.wells, name="Trial basin", truth=basin.truth)

    return stage(make, "trial basin", recipe)


def exam(study: Study) -> Exam:
    if (truth := study.truth) is None:
        raise Refusal("Real wells have no known true effect to compare an estimate with.")
    return stage(lambda: Exam.of(study.sample, truth), "exam", study.fit_key, truth.physics)


def answers(study: Study, method: Method, progress: Progress = silent) -> Answers:
    """One method's estimates for a synthetic study, which is fitted first if the method needs that."""

    def estimator() -> known_truth.Estimator:
        match method:
            case Method.NAIVE:
                return known_truth.naive(study.sample)
            case Method.STRATIFIED:
                return known_truth.stratified(study.sample, study.fitted(progress).result)
            case Method.PLAIN_FOREST:
                return known_truth.plain_forest(study.sample, study.settings.fit.seed, progress)
            case Method.CAUSAL:
                return known_truth.causal(study.fitted(progress).result)

    return stage(lambda: exam(study).put_to(estimator()), "answers", study.fit_key, method)


def answer_all(study: Study, progress: Progress = silent) -> dict[Method, Answers]:
    answers(study, Method.CAUSAL, part_of(progress, 0, 0.5))
    return {method: answers(study, method, part_of(progress, 0.5, 1)) for method in Method}


def finished_answers(study: Study) -> dict[Method, Answers]:
    """The naive answer, which is instant, and any others that are ready now."""
    answers(study, Method.NAIVE)
    return {method: found for method in Method if (found := finished("answers", study.fit_key, method))}


def crowding_surprise(study: Study) -> Floats:
    """How much more crowded each well is than its rock, design and location predict."""
    return np.asarray(study.result.wells.exposure - study.result.wells.expected_exposure)


def held_out_loss_groups(study: Study, forecasts: Predictions) -> LossGroups:
    """From the causal forecast's cross-validation."""
    return stage(lambda: loss_groups(forecasts, study.sample, crowding_surprise(study)), "loss groups", study.fit_key)


def recover_known_loss(study: Study, mean_loss: float, progress: Progress = silent) -> Recovery:
    """Plant a loss of `mean_loss`, a fraction, in a copy of the study's production, and fit that copy."""
    sample, fit, settings = study.sample, study.result, study.settings.fit
    return stage(lambda: recover(sample, fit, settings, mean_loss, progress), "recovery", study.fit_key, mean_loss)


def finished_recovery(study: Study, mean_loss: float) -> Recovery | None:
    recovery: Recovery | None = finished("recovery", study.fit_key, mean_loss)
    return recovery
