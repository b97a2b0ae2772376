"""The double machine learning core, against other implementations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from sklearn.linear_model import Ridge

from elbowroom.causal.boosting import boost
from elbowroom.causal.crossfit import CrossFit, clustered_slopes, scattered_folds
from elbowroom.causal.features import Features
from elbowroom.causal.forest import Forest
from elbowroom.causal.noise import Noise
from elbowroom.causal.ridge import Design, MixedModel, learn_spreads
from elbowroom.causal.trees import Trees


def independent(count, spread=1.0):
    return Noise(spread, 1e-9, 1e-9, np.ones(count), np.arange(count), np.arange(count))


@pytest.fixture
def nested():
    rng = np.random.default_rng(1)
    pad = np.sort(rng.integers(40, size=150))
    pad = np.unique(pad, return_inverse=True)[1]
    return Noise(0.15, 0.1, 0.2, rng.integers(1, 4, 150).astype(float), pad, pad // 3)


def covariance(noise):
    same_pad, same_cluster = (np.equal.outer(group, group) for group in (noise.pad, noise.cluster))
    own = np.diag(noise.well_spread**2 / noise.weight)
    return own + noise.pad_spread**2 * same_pad + noise.cluster_spread**2 * same_cluster


def test_weighing_and_whitening_match_the_dense_covariance(nested):
    inverse, identity = np.linalg.inv(covariance(nested)), np.eye(150)
    np.testing.assert_allclose(nested.weigh(identity), inverse, atol=1e-9)
    np.testing.assert_allclose(nested.whiten(identity).T @ nested.whiten(identity), inverse, atol=1e-9)


def test_cross_fitting_matches_refitting_each_fold_by_dense_least_squares(nested):
    rng = np.random.default_rng(2)
    local, dense = sparse.random_array((150, 12), density=0.2, rng=rng, format="csr"), rng.normal(size=(150, 3))
    model = MixedModel(Design.of([local], [dense], nested.weight), nested, np.array([0.3, 2.0]))
    values, fold = rng.normal(size=150), nested.cluster % 4
    terms, expected = np.hstack([local.toarray(), dense]), np.empty(150)
    for part in range(4):
        train = fold != part
        weighted = terms[train].T @ np.linalg.inv(covariance(nested)[np.ix_(train, train)])
        penalty = np.diag(np.repeat([0.3, 2.0], [12, 3]) ** -2)
        coefficients = np.linalg.solve(weighted @ terms[train] + penalty, weighted @ values[train])
        expected[~train] = values[~train] - terms[~train] @ coefficients
    np.testing.assert_allclose(CrossFit(model, [fold])(values), expected, atol=1e-8)


def test_the_partially_linear_core_agrees_with_doubleml_on_the_same_folds_and_learners():
    from doubleml import DoubleMLData, DoubleMLPLR

    rng = np.random.default_rng(3)
    controls = rng.normal(size=(800, 6))
    treatment = controls @ rng.normal(size=6) + rng.normal(size=800)
    outcome = -0.4 * treatment + controls @ rng.normal(size=6) + rng.normal(size=800)
    fold = rng.permutation(800) % 5
    learner = Ridge(alpha=4.0, fit_intercept=False)
    theirs = DoubleMLPLR(DoubleMLData.from_arrays(controls, outcome, treatment), learner, learner)
    theirs.set_sample_splitting([(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]).fit()

    model = MixedModel(Design.of([], [controls], np.ones(800)), independent(800), np.array([0.5, 0.5]))
    residualise = CrossFit(model, [fold])
    ours = clustered_slopes(residualise(outcome), residualise(treatment)[:, None], np.arange(800))
    assert ours.estimate == pytest.approx(theirs.coef, rel=1e-8)
    assert ours.error == pytest.approx(theirs.se, rel=1e-3)


def test_the_401k_effect_lands_in_the_published_range(shared):
    data = pd.read_csv(shared / "data/causal/sipp1991.csv")
    features = Features.learn(data, ("age", "inc", "educ", "fsize", "marr", "twoearn", "db", "pira", "hown"))
    count, outcome = len(data), data.net_tfa.to_numpy() / 1000
    design = Design.of([], [np.ones((count, 1)), *features.blocks(data)], np.ones(count))
    model = MixedModel(design, independent(count, outcome.std()), np.array([1, 1e3, 10, 10, 5, 5]))
    rng = np.random.default_rng(0)
    residualise = CrossFit(model, [rng.permutation(count) % 5 for _ in range(3)])
    fit = clustered_slopes(residualise(outcome), residualise(data[["e401"]].to_numpy(float)), np.arange(count))
    assert 8.612 <= fit.estimate[0] <= 9.319
    assert 1.1 <= fit.error[0] <= 1.5


def test_clustered_errors_match_statsmodels_and_ignore_copied_rows():
    rng = np.random.default_rng(4)
    cluster = np.repeat(np.arange(60), 5)
    terms = rng.normal(size=(300, 2)) + rng.normal(size=(60, 2))[cluster]
    outcome = terms @ [1.0, -2.0] + rng.normal(size=300) + rng.normal(size=60)[cluster]
    ours = clustered_slopes(outcome, terms, cluster)
    theirs = sm.OLS(outcome, terms).fit(cov_type="cluster", cov_kwds={"groups": cluster})
    assert ours.error == pytest.approx(theirs.bse, rel=0.005)
    copied = np.tile(np.arange(300), 9)
    assert clustered_slopes(outcome[copied], terms[copied], cluster[copied]).error == pytest.approx(ours.error)


def test_variance_components_are_recovered():
    rng = np.random.default_rng(5)
    pad = np.repeat(np.arange(1500), 4)
    cluster = pad // 3
    target = rng.normal(0, 0.15, 6000) + rng.normal(0, 0.1, 1500)[pad] + rng.normal(0, 0.2, 500)[cluster]
    start = Noise(0.1, 0.05, 0.1, np.ones(6000), pad, cluster)
    model = MixedModel(Design.of([], [np.ones((6000, 1))], start.weight), start, np.array([1.0, 10.0]))
    noise = learn_spreads(model, target, np.array([False, False]))[0].noise
    assert (noise.well_spread, noise.pad_spread, noise.cluster_spread) == pytest.approx((0.15, 0.1, 0.2), rel=0.12)


def test_folds_are_even_and_part_next_door_clusters():
    centres = np.column_stack([np.arange(600) * 5280.0, np.zeros(600)])
    fold = scattered_folds(centres, 6, np.random.default_rng(0))
    assert set(np.bincount(fold)) == {100}
    assert (fold[1:] == fold[:-1]).mean() < 0.08  # a sixth, for plain random folds


def test_boosting_is_kept_only_where_it_predicts_and_its_arrays_predict_alike():
    rng = np.random.default_rng(6)
    matrix, noise, cluster = rng.normal(size=(3000, 3)), rng.normal(0, 0.2, 3000), np.arange(3000) // 5
    step = 0.5 * ((matrix[:, 0] > 0.3) & (matrix[:, 1] < 0))
    assert boost(matrix, noise, cluster) is None
    assert np.sqrt(np.mean((boost(matrix, step + noise, cluster).trees.total(matrix) - step) ** 2)) < 0.05


def test_the_forest_finds_a_step_in_the_effect_and_names_analogues_on_its_own_side():
    rng = np.random.default_rng(7)
    pad = np.repeat(np.arange(800), 4)
    modifiers, treatment = rng.normal(size=(800, 3))[pad], rng.normal(size=3200)
    outcome = np.where(modifiers[:, 1] > 0, 1.5, 0.5) * treatment + rng.normal(size=3200)
    forest = Forest.grow(modifiers, treatment, outcome, pad, seed=0)
    assert forest.multiplier(np.array([[0, -1.0, 0], [0, 1.0, 0]])) == pytest.approx([0.5, 1.5], abs=0.15)
    assert forest.importance.argmax() == 1
    weights = forest.weights(np.array([0, 1.0, 0]))
    assert weights.sum() == pytest.approx(1)
    assert weights[forest.pads[:, 1] > 0].sum() > 0.9


def test_a_blank_control_reads_as_what_its_companions_suggest():
    year = np.linspace(-1, 1, 200)
    features = Features.learn(pd.DataFrame({"year": year, "frac": 3 * year}), ("year", "frac"))
    late, frac = features.blocks(pd.DataFrame({"year": [0.9], "frac": [np.nan]}))[0][0]
    assert frac == pytest.approx(late, rel=0.15)


def test_trees_that_loop_are_rejected():
    zeros = np.zeros(2, int)
    with pytest.raises(ValueError, match="do not describe trees"):
        Trees(zeros[:1], zeros, np.zeros(2), np.array([1, 0]), np.array([1, 0]), np.zeros(2))
