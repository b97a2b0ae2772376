from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score

from elbowroom.errors import Refusal
from elbowroom.geology.facies.accuracy import measure_accuracy
from elbowroom.geology.facies.discriminant import Gaussian
from elbowroom.geology.facies.model import FaciesModel
from elbowroom.geology.facies.modes import Samples, estimate_density, kittler_path, map_modes
from elbowroom.geology.facies.settings import Density, FaciesSettings, Rule
from elbowroom.geology.facies.teaching import Lesson, Pick, teach
from elbowroom.geology.logs.log import Log
from elbowroom.geology.logs.reading import read_logs
from elbowroom.intake.sources import Source

CENTRES = np.array([[0, 0, 0], [6, 0, 3], [0, 6, -3.0]])
SETTINGS = FaciesSettings(curves=("A", "B", "C"))


def well(seed, shares=(1 / 3, 1 / 3, 1 / 3), bed=10, count=900):
    rng = np.random.default_rng(seed)
    code = np.repeat(rng.choice(3, count // bed, p=shares), bed)
    curves = pd.DataFrame(CENTRES[code] + rng.normal(size=(count, 3)), columns=list("ABC"))
    return Log(f"W{seed}", np.arange(count) / 2, "ft", curves.assign(LITH=10.0 * (code + 1)), {})


def modes_of(logs, settings):
    return map_modes(Samples.of(logs, settings), settings)


def hits(model, log):
    return (model.predict(log).facies == log.label("LITH")).mean()


@pytest.fixture(scope="module")
def model():
    return FaciesModel([well(0), well(1)], "LITH", SETTINGS)


@pytest.fixture(scope="module")
def overlapping():
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=600)
    return CENTRES[classes] / 4 + rng.normal(size=(600, 3)) * (1 + classes[:, None] / 2), classes


def test_linear_is_scikit_learns_and_quadratic_is_bayes_rule(overlapping):
    values, classes = overlapping
    linear = LinearDiscriminantAnalysis().fit(values, classes).predict_proba(values)
    assert Gaussian(values, classes, 3, shared=True).probabilities(values) == pytest.approx(linear, abs=3e-3)
    groups = [values[classes == number] for number in range(3)]
    joint = np.column_stack([len(g) * multivariate_normal(g.mean(axis=0), np.cov(g.T)).pdf(values) for g in groups])
    quadratic = Gaussian(values, classes, 3, shared=False).probabilities(values)
    assert quadratic == pytest.approx(joint / joint.sum(axis=1, keepdims=True), abs=1e-5)


@pytest.mark.parametrize("shared_covariance", [True, False])
def test_leaving_one_out_is_the_same_as_refitting(overlapping, shared_covariance):
    values, classes = (part[:40] for part in overlapping)
    refits = [
        Gaussian(np.delete(values, row, 0), np.delete(classes, row), 3, shared_covariance).probabilities(values[[row]])
        for row in range(5)
    ]
    assert Gaussian(values, classes, 3, shared_covariance).left_out(np.arange(5)) == pytest.approx(np.vstack(refits))


@pytest.mark.parametrize("rule", list(Rule))
def test_every_rule_gives_every_class_a_probability(rule):
    model = FaciesModel([well(0), well(1)], "LITH", SETTINGS.but(rule=rule))
    probabilities = model.predict(well(2)).probabilities
    assert list(probabilities) == ["10", "20", "30"]
    assert probabilities.sum(axis=1).to_numpy() == pytest.approx(1)
    assert hits(model, well(2)) > 0.97


def test_a_miscalibrated_well_is_put_right(model):
    log = well(2)
    drifted = replace(log, curves=log.curves.assign(A=log.curves.A * 1.3 + 5, C=log.curves.C + 3))
    assert hits(model, drifted) > 0.96
    assert hits(FaciesModel([well(0), well(1)], "LITH", SETTINGS.but(normalise=False)), drifted) < 0.8


@pytest.mark.parametrize("shares", [(0, 1, 0), (0.05, 0.15, 0.8)])
def test_a_well_of_other_rock_is_not_normalised_into_the_usual_mix(model, shares):
    assert hits(model, well(3, shares)) > 0.97


def test_beds_one_sample_thick_are_not_smoothed_away():
    assert hits(FaciesModel([well(0, bed=1), well(1, bed=1)], "LITH", SETTINGS), well(2, bed=1)) > 0.97


def test_a_log_run_upwards_gets_the_same_facies(model):
    log = well(2)
    upwards = replace(log, depth=log.depth[::-1], curves=log.curves[::-1].reset_index(drop=True))
    assert model.predict(upwards).facies.tolist()[::-1] == model.predict(log).facies.tolist()


def test_depths_use_the_curves_that_they_have_or_stay_blank(model):
    log = well(2)
    curves = log.curves.copy()
    curves.loc[:99, "C"], curves.loc[:9, "B"] = np.nan, np.nan
    table = model.predict(replace(log, curves=curves)).table()
    assert table.curves_used[[0, 10, 100]].tolist() == [0, 2, 3]
    assert table[["facies", "probability"]][:10].isna().all(axis=None)
    assert (table.facies == curves.LITH)[10:100].mean() > 0.95
    with pytest.raises(Refusal, match="lacks: B, C"):
        model.predict(replace(log, curves=curves[["A"]]))


def test_only_leaving_a_well_out_exposes_labels_that_belong_to_the_well():
    logs = [well(seed) for seed in range(2)]
    logs = [replace(log, curves=log.curves.assign(A=log.curves.A + 30 * n, LITH=n)) for n, log in enumerate(logs)]
    accuracy = measure_accuracy(FaciesModel(logs, "LITH", SETTINGS.but(normalise=False)))
    assert [confusion.accuracy for confusion in accuracy.measures.values()] == [1, 1, 0]


def test_leaving_one_out_exposes_memorised_noise():
    log = well(0)
    noise = replace(log, curves=log.curves.assign(LITH=np.random.default_rng(0).integers(2, size=len(log))))
    accuracy = measure_accuracy(FaciesModel([noise], "LITH", SETTINGS))
    assert accuracy.leave_one_out.accuracy < 0.56 < 0.8 < accuracy.resubstitution.accuracy
    assert accuracy.unseen_wells is None


def test_kittlers_path_visits_every_sample_and_finishes_a_peak_before_the_next():
    samples = np.random.default_rng(0).normal(size=(400, 2)) + np.repeat([[0, 0], [30, 0]], 200, axis=0)
    path = kittler_path(*estimate_density(samples, 15, Density.NEIGHBOURS), np.random.default_rng(0))
    assert sorted(path) == list(range(400))
    assert np.count_nonzero(np.diff(path < 200)) == 1


@pytest.mark.parametrize("density", list(Density))
def test_peaks_recover_the_classes_and_one_cloud_is_one_class(density):
    logs, settings = [well(0), well(1, (0.6, 0.3, 0.1))], SETTINGS.but(density=density)
    found = teach(logs, settings, Lesson(), modes_of(logs, settings)).predict(well(2)).facies
    assert adjusted_rand_score(well(2).curves.LITH, found) > 0.95
    assert len(modes_of([well(0, (1, 0, 0))], settings).suggested()) == 1


def test_peaks_merge_join_core_and_yield_to_a_geologists_pick():
    logs = [well(0), well(1)]
    modes = modes_of(logs, SETTINGS)
    assert teach(logs, SETTINGS, Lesson(peaks=((1, "x"), (2, "x"), (3, "y"))), modes).classes == ["x", "y"]
    cored = [replace(log, curves=log.curves.assign(LITH=log.curves.LITH.where(log.curves.LITH < 30))) for log in logs]
    uncored = next(p.number for p in modes.peaks if logs[modes.well[p.top]].curves.LITH[modes.row[p.top]] == 30)
    model = teach(cored, SETTINGS, Lesson("LITH", ((uncored, "30"),), (Pick("W0", "Ash", 0, 3),)), modes)
    assert model.classes == ["10", "20", "30", "Ash"]
    assert hits(model, well(2)) > 0.97


def test_the_default_holds_on_a_miscalibrated_force_well_where_plain_quadratic_fails(shared):
    *taught, log = read_logs(Source.of(shared / f"data/logs/31_2-{number}.las") for number in (7, 9, 10))
    label, settings = "FORCE_2020_LITHOFACIES_LITHOLOGY", FaciesSettings(curves=("GR", "RHOB", "NPHI", "DTC", "RDEP"))
    models = [FaciesModel(taught, label, s) for s in (settings, settings.but(rule=Rule.QUADRATIC, normalise=False))]
    scored = np.isfinite(log.scaled(settings.curves)).all(axis=1) & log.label(label).notna()
    for shown in (log, replace(log, curves=log.curves.assign(GR=log.curves.GR * 0.7))):
        default, plain = ((m.predict(shown, whole=True).facies == log.label(label))[scored].mean() for m in models)
        assert default > max(plain + 0.015, 0.88)
