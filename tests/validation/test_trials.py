from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from commands import run_command
from sklearn.metrics import root_mean_squared_error

from elbowroom.errors import Cancelled, Refusal
from elbowroom.study.core import Study
from elbowroom.study.validation import finished_trials, run_trials, scheme_splits
from elbowroom.study.validation_wording import amount, standing_sentence
from elbowroom.synthetic.basin import OUTCOME, make_basin
from elbowroom.synthetic.recipe import Recipe
from elbowroom.validation import models, rivals, workers
from elbowroom.validation.models import Model, predict
from elbowroom.validation.schemes import BLIND, GRID, Scheme
from elbowroom.validation.trials import Predictions, Trial, metrics_table
from elbowroom.workspace.study_file import save_study

QUICK = [Model.OFFSET_AVERAGE, Model.LEAST_SQUARES]


@pytest.fixture(scope="module")
def small():
    return Study(make_basin(Recipe(wells=450, seed=5)).wells)


def reseeded(study, seed):
    """The same wells, with nothing cached."""
    return study.edited(settings=study.settings.but(fit=study.settings.fit.but(seed=seed)))


def with_volumes_scaled(study, rows, factors):
    table = study.wells.table.copy()
    table.loc[study.sample.rows[rows], OUTCOME] *= factors
    return Study(replace(study.wells, table=table))


@pytest.mark.parametrize("model", Model)
def test_no_held_out_pad_leaks_into_its_own_prediction(small, model):
    [split] = scheme_splits(small, Scheme.HOLD_OUT)
    factors = np.random.default_rng(0).uniform(0.1, 9, len(small.sample))
    before, tested, trained = (
        run_trials(study, [Scheme.HOLD_OUT], [model])[0].predictions.wells.drop(columns="actual")
        for study in (small, *(with_volumes_scaled(small, rows, factors[rows]) for rows in (split.test, split.train)))
    )
    pd.testing.assert_frame_equal(tested, before, check_exact=True)
    assert not np.allclose(trained.predicted, before.predicted, rtol=0.1)


@pytest.mark.parametrize("scheme", [scheme for scheme in Scheme if scheme != Scheme.TRAINING])
def test_every_held_out_scheme_keeps_pads_and_drilling_units_whole(study, scheme):
    sample = study.sample
    for split in scheme_splits(study, scheme, picked=(3, 8)):
        assert not set(sample.cluster[split.train]) & set(sample.cluster[split.test])
        assert not set(sample.pad[~split.test]) & set(sample.pad[split.test])


def test_kriging_is_perfect_on_its_training_set_and_is_marked_as_flattering(small):
    table = metrics_table(run_trials(small, [Scheme.HOLD_OUT, Scheme.TRAINING], [Model.KRIGING]), "bbl")
    assert table.r2[0] < 0.9 < 0.999 < table.r2[1]
    assert table.note.str.startswith("Flattering").tolist() == [False, True]


def test_the_offset_average_is_the_mean_of_the_ten_nearest_wells_in_the_bench(small):
    sample, [split] = small.sample, scheme_splits(small, Scheme.HOLD_OUT)
    table = sample.table.assign(per_ft=sample.volume / sample.table.lateral_length_ft)
    for well, predicted in predict(Model.OFFSET_AVERAGE, sample, split, small.settings.fit).predicted.items():
        offsets = table.assign(away=np.hypot(*(sample.points_ft - sample.points_ft[well]).T))[split.train]
        nearest = offsets[offsets.formation == table.formation[well]].nsmallest(10, "away")
        assert predicted == pytest.approx(nearest.per_ft.mean() * table.lateral_length_ft[well], rel=0.005)


def test_support_vectors_in_tiles_predict_nearly_as_well_as_the_exact_fit(study, monkeypatch):
    sample, [split] = study.sample, scheme_splits(study, Scheme.HOLD_OUT)
    exact = predict(Model.SVR, sample, split, study.settings.fit).predicted
    monkeypatch.setattr(rivals, "SVR_WELLS", 500)
    tiled = predict(Model.SVR, sample, split, study.settings.fit).predicted
    errors = [root_mean_squared_error(sample.volume[split.test], each) for each in (exact, tiled)]
    assert errors[0] != errors[1] < 1.2 * errors[0]


def test_one_models_failure_does_not_blank_the_others(small, monkeypatch):
    def broken(*_):
        raise np.linalg.LinAlgError("singular matrix")

    monkeypatch.setitem(models._RIVALS, Model.OFFSET_AVERAGE, broken)
    table = metrics_table(run_trials(reseeded(small, 1), [Scheme.HOLD_OUT], QUICK), "bbl")
    assert table.rmse.isna().tolist() == [True, False]
    assert "singular matrix" in table.note[0]


def test_running_out_of_memory_is_not_recorded_as_a_models_failure(small, monkeypatch):
    def greedy(*_):
        raise MemoryError

    monkeypatch.setitem(models._RIVALS, Model.OFFSET_AVERAGE, greedy)
    with pytest.raises(Refusal, match="lack of memory"):
        run_trials(reseeded(small, 4), [Scheme.HOLD_OUT], QUICK)
    assert finished_trials(reseeded(small, 4), GRID) == []


def test_several_workers_predict_what_one_does(small):
    study = reseeded(small, 5)
    for trial in run_trials(study, [Scheme.HOLD_OUT, Scheme.SPATIAL_BLOCKS], QUICK, workers=2):
        splits = scheme_splits(study, trial.scheme)
        alone = pd.concat(predict(trial.model, study.sample, split, study.settings.fit) for split in splits)
        assert np.allclose(trial.predictions.wells.predicted, alone.predicted.sort_index())


def test_a_large_field_gets_fewer_workers_and_never_none(monkeypatch):
    monkeypatch.setattr(workers, "cpu_count", lambda: 16)
    assert [workers.usual_workers(wells) for wells in (900, 50_000, 300_000)] == [8, 3, 1]


def test_a_scheme_that_the_data_cannot_support_says_why(small):
    table = small.wells.table.assign(first_production_date=pd.Timestamp("2020-03-01"))
    trials = run_trials(Study(replace(small.wells, table=table)), BLIND, [Model.LEAST_SQUARES])
    assert trials[0].predictions is not None
    assert "two calendar years" in trials[1].failure


def test_cancelling_keeps_finished_trials_and_an_edit_gets_none_of_them(small):
    def cancel_the_second(fraction, message):
        if message.startswith(Model.LEAST_SQUARES.label):
            raise Cancelled

    study = reseeded(small, 2)
    with pytest.raises(Cancelled):
        run_trials(study, [Scheme.HOLD_OUT], QUICK, progress=cancel_the_second)
    [kept] = finished_trials(study, GRID)
    assert run_trials(study, [Scheme.HOLD_OUT], QUICK)[0] is kept
    assert finished_trials(reseeded(small, 3), GRID) == []


@pytest.mark.parametrize(("noise", "verb"), [(0.5, "better than"), (1.0, "as well as"), (2.0, "less well than")])
def test_the_standing_is_worded_by_the_gap_and_its_standard_error(small, noise, verb):
    sample, error = small.sample, np.random.default_rng(0).normal(0, 1e4, len(small.sample))
    trials = [
        Trial(model, Scheme.HOLD_OUT, Predictions.of(sample, pd.DataFrame({"predicted": sample.volume + miss})))
        for model, miss in ((Model.CAUSAL, noise * error[::-1]), (Model.SVR, 3 * error), (Model.KRIGING, error))
    ]
    assert f"{verb} the best other model, kriging" in standing_sentence(small, trials, Scheme.HOLD_OUT)


def test_amounts_have_three_figures_and_no_exponent():
    written = {67207.8: "67,200", 4.5123e13: "45,100,000,000,000", -0.012345: "−0.0123", 2e-5: "0.00002", -1e-12: "0"}
    assert {value: amount(value) for value in written} == written


def test_validate_writes_a_row_for_each_model_and_scheme(small, tmp_path, capsys):
    save_study(small.fitted(), tmp_path / "small.elbowroom")
    assert run_command("validate", tmp_path / "small.elbowroom", "--out", tmp_path / "m.csv", "--workers", 1) == 0
    table = pd.read_csv(tmp_path / "m.csv")
    assert list(table.columns[:4]) == ["model", "scheme", "rmse", "mae"]
    assert sorted(zip(table.model, table.scheme, strict=True)) == sorted((m, s) for m in Model for s in GRID + BLIND)
    assert table[["rmse", "mae", "pad_rmse"]].notna().all(axis=None)
    assert "best other model" in capsys.readouterr().err

    crossed = table[table.scheme == "cross_validation"].set_index("model")
    assert (crossed["count"] == len(small.sample)).all()
    assert np.allclose(crossed.pad_bias * crossed.pad_count, crossed.bias * crossed["count"])
    assert (crossed.r2 > 0.3).all()
    assert crossed.rmse[Model.CAUSAL] < crossed.rmse[Model.OFFSET_AVERAGE]


@pytest.mark.parametrize(
    ("out", "cause"),
    [("small.elbowroom", "would overwrite"), ("absent/m.csv", "no folder"), ("m.pdf", ".csv or .xlsx")],
)
def test_validate_refuses_a_bad_output_before_any_work(tmp_path, out, cause):
    (tmp_path / "small.elbowroom").write_text("kept")
    assert cause in run_command("validate", tmp_path / "small.elbowroom", "--out", tmp_path / out)
    assert (tmp_path / "small.elbowroom").read_text() == "kept"
