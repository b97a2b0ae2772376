from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elbowroom.causal.allocation import meters
from elbowroom.errors import Refusal
from elbowroom.study import effect_checks
from elbowroom.study.core import Study
from elbowroom.study.validation_wording import calibration_sentence, loss_groups_sentence
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.validation.calibration import BETWEEN, loss_groups, range_calibration
from elbowroom.validation.known_loss import planted_losses
from elbowroom.validation.known_truth import Answers, Curve, Method
from elbowroom.validation.trials import Predictions


@pytest.mark.parametrize(("spread", "verdict"), [(0.5, "too narrow"), (1, "about right"), (2, "wider than")])
def test_calibration_tells_honest_ranges_from_narrow_and_wide_ones(study, spread, verdict):
    actual = np.exp(np.random.default_rng(1).normal(size=len(study.sample)))
    ranges = pd.DataFrame({"predicted": np.ones(len(actual)), "p90": np.exp(-1.2816 * spread)})
    made = Predictions.of(replace(study.sample, volume=actual), ranges.assign(p10=1 / ranges.p90))
    calibration = range_calibration(made)
    assert verdict in calibration_sentence(calibration)
    assert calibration.found[BETWEEN] == pytest.approx(calibration.found["Above P90"] - calibration.found["Above P10"])


@pytest.mark.parametrize(("real", "words"), [(1.0, "in line with"), (0.0, "do not bear")])
def test_loss_groups_find_a_real_loss_and_are_not_fooled_by_one_built_into_the_forecast(study, real, words):
    rng, count = np.random.default_rng(1), len(study.sample)
    with_rock, surprise = rng.uniform(0.1, 0.4, count), rng.uniform(-0.1, 0.1, count)
    actual = np.exp(-with_rock - real * surprise + rng.normal(0, 0.1, count))
    forecasts = pd.DataFrame({"stand_alone": 1.0, "predicted": np.exp(-with_rock - surprise)})
    result = loss_groups(Predictions.of(replace(study.sample, volume=actual), forecasts), study.sample, surprise)
    assert result.delivered.low < real < result.delivered.high
    assert words in loss_groups_sentence(result)
    assert result.groups.wells.sum() == count
    assert np.allclose(result.groups.found, result.groups.predicted, atol=0.02) == bool(real)


def test_good_rock_in_tightly_drilled_units_does_not_hide_a_real_loss(study):
    rng, cluster = np.random.default_rng(2), study.sample.cluster
    hidden_rock = rng.normal(0, 0.15, cluster.max() + 1)[cluster]
    surprise = 0.5 * hidden_rock + rng.uniform(-0.1, 0.1, len(cluster))
    forecasts = pd.DataFrame({"stand_alone": 1.0, "predicted": np.exp(-0.3 - surprise)})
    actual = forecasts.predicted.to_numpy() * np.exp(hidden_rock + rng.normal(0, 0.05, len(cluster)))
    result = loss_groups(Predictions.of(replace(study.sample, volume=actual), forecasts), study.sample, surprise)
    assert result.delivered.value == pytest.approx(1, abs=0.1)


def test_no_share_of_the_loss_is_given_where_each_well_is_its_own_unit(study):
    alone = replace(study.sample, cluster=np.arange(len(study.sample)))
    surprise = np.random.default_rng(3).uniform(0, 0.2, len(alone))
    forecasts = pd.DataFrame({"stand_alone": alone.volume, "predicted": alone.volume * np.exp(-surprise)})
    result = loss_groups(Predictions.of(alone, forecasts), alone, surprise)
    assert result.delivered is None
    assert "Too few drilling units" in loss_groups_sentence(result)


def test_a_planted_loss_has_the_size_asked_and_spares_wells_that_stand_alone(study):
    losses = planted_losses(study.sample, 0.1)
    assert losses.mean() == pytest.approx(0.1)
    assert np.delete(losses, study.sample.pairs.well.unique()).max() == 0
    with pytest.raises(Refusal, match="Too few wells have neighbours"):
        planted_losses(study.sample, 0.999)


def test_a_planted_loss_leaves_allocated_pads_allocated():
    sample = Study(make_basin(Recipe(wells=400, allocated_share=0.7)).wells).sample
    reduced = replace(sample, volume=sample.volume * (1 - planted_losses(sample, 0.1)))
    assert meters(reduced).max() <= meters(sample).max() < 0.7 * len(sample)


def test_a_planted_loss_comes_back(study):
    recovery = effect_checks.recover_known_loss(study, 0.1)
    assert recovery.share == pytest.approx(1, abs=0.25)
    assert effect_checks.finished_recovery(study, 0.1) is recovery
    assert effect_checks.finished_recovery(study, 0.2) is None


def test_confounding_breaks_the_naive_answer():
    def miss(confounding):
        basin = effect_checks.trial_basin(1.0, confounding)
        exam = effect_checks.exam(basin)
        return exam.true_loss.mean() - exam.marks(effect_checks.answers(basin, Method.NAIVE))["average"]

    assert abs(miss(0.0)) < 0.06 < 0.15 < miss(1.5)


def test_the_causal_estimate_is_nearest_the_truth(study):
    exam, answers = effect_checks.exam(study), effect_checks.answer_all(study)
    marks = pd.DataFrame({method: exam.marks(each) for method, each in answers.items()}).T
    assert marks.rmse.idxmin() == marks.coverage.idxmax() == Method.CAUSAL
    assert marks.coverage[Method.NAIVE] < 0.3
    assert answers[Method.CAUSAL].curves[Curve.SPACING] == pytest.approx(exam.true_curves[Curve.SPACING], abs=0.08)


def test_the_truth_scores_full_marks_and_real_wells_have_none(study):
    exam = effect_checks.exam(study)
    true = study.truth.physics.loss(study.sample.table, study.sample.pairs)
    perfect = Answers(pd.DataFrame({"loss": true, "loss_low": true, "loss_high": true}), {})
    assert exam.marks(perfect) == pytest.approx({"average": true.mean(), "rmse": 0, "coverage": 1}, abs=1e-4)
    with pytest.raises(Refusal, match="no known true effect"):
        effect_checks.exam(replace(study, truth=None))
