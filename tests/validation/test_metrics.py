import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan

from elbowroom.errors import Refusal
from elbowroom.metrics import Confusion, Errors, rmse_gap, rmse_standard_error, standard_error_of_mean
from elbowroom.residuals import Moments, heteroscedasticity, qq_points, spatial_autocorrelation

seeds = st.integers(0, 10**6)


@given(seeds)
def test_errors_agree_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).lognormal(11, 0.5, (2, 80))
    errors = Errors.of(actual, predicted)
    assert errors.mae == pytest.approx(reference.mean_absolute_error(actual, predicted))
    assert errors.mse == pytest.approx(reference.mean_squared_error(actual, predicted))
    assert errors.rmse == pytest.approx(reference.root_mean_squared_error(actual, predicted))
    assert errors.r2 == pytest.approx(reference.r2_score(actual, predicted))
    assert errors.nrmse == pytest.approx(errors.rmse / (actual.max() - actual.min()))
    relative = reference.median_absolute_error(np.ones(80), predicted / actual)
    assert errors.median_percentage_error == pytest.approx(relative)
    unexplained = 1 - reference.explained_variance_score(actual, predicted)
    assert errors.error_variance == pytest.approx(unexplained * actual.var())
    assert errors.mse == pytest.approx(errors.error_variance + errors.bias**2)


def test_predictions_that_run_high_have_a_positive_bias():
    assert Errors.of([1, 2, 3], [3, 4, 5]).bias == 2


def test_one_outlier_flatters_nrmse_and_leaving_it_out_undoes_that():
    actual = np.linspace(100, 200, 50)
    clean, spoilt = Errors.of(actual, actual + 10), Errors.of([*actual, 5000], [*(actual + 10), 5010])
    assert spoilt.nrmse < clean.nrmse / 40
    assert (spoilt.outliers, spoilt.nrmse_without_outliers) == (1, pytest.approx(clean.nrmse))


def test_blanks_are_passed_over_and_ratios_of_zero_are_blank():
    errors = Errors.of([0, 0, np.nan, 0], [1, 3, 5, np.nan])
    assert (errors.count, errors.mae) == (2, 2)
    assert np.isnan([errors.r2, errors.nrmse, errors.median_percentage_error]).all()
    with pytest.raises(Refusal, match="no error to measure"):
        Errors.of([np.nan], [1])


def test_the_clustered_standard_error_agrees_with_statsmodels():
    rng = np.random.default_rng(0)
    group = rng.integers(30, size=200)
    values = rng.normal(size=30)[group] + rng.normal(size=200)
    fitted = OLS(values, np.ones(200)).fit(cov_type="cluster", cov_kwds={"groups": group})
    assert standard_error_of_mean(values, group) == pytest.approx(fitted.bse[0])


def test_the_standard_errors_of_rmse_match_its_scatter_over_fresh_draws():
    rng, group, draws = np.random.default_rng(1), np.arange(600) // 4, []
    for _ in range(400):
        error = rng.normal(size=150)[group] + rng.normal(size=600)
        other = error + 0.5 * rng.normal(size=150)[group]
        draws.append([np.sqrt(np.mean(error**2)), rmse_standard_error(error, group), *rmse_gap(error, other, group)])
    rmse, rmse_error, gap, gap_error = np.array(draws).T
    assert rmse_error.mean() == pytest.approx(rmse.std(), rel=0.12)
    assert gap_error.mean() == pytest.approx(gap.std(), rel=0.12)
    assert gap.mean() == pytest.approx(2**0.5 - 1.5, abs=0.01)


@given(seeds)
def test_the_confusion_matrix_agrees_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).choice(["sand", "shale", "lime"], (2, 90))
    confusion = Confusion.of(actual, predicted)
    assert (confusion.counts == reference.confusion_matrix(actual, predicted)).all()
    assert confusion.accuracy == pytest.approx(reference.accuracy_score(actual, predicted))


def test_moments_agree_with_scipy():
    error = np.random.default_rng(2).gamma(2, 3, 500)
    expected = [error.mean(), stats.tvar(error, ddof=0), stats.skew(error), stats.kurtosis(error)]
    assert list(vars(Moments.of(error)).values()) == pytest.approx(expected)


def test_qq_points_agree_with_scipy_and_keep_the_extremes_when_thinned():
    error = np.random.default_rng(3).standard_t(3, 20_000)
    few = error[:200]
    assert qq_points(few)[0] == pytest.approx(stats.norm.ppf(np.arange(1, 201) / 201, few.mean(), few.std()))
    observed = qq_points(error)[1]
    assert len(observed) <= 400
    assert observed[[0, -1]].tolist() == [error.min(), error.max()]


@pytest.mark.parametrize("columns", [1, 3])
def test_heteroscedasticity_agrees_with_statsmodels(columns):
    rng = np.random.default_rng(4)
    against = rng.random((300, columns))
    error = rng.normal(size=300) * (1 + 0.5 * against[:, 0])
    expected = het_breuschpagan(error, np.column_stack([np.ones(300), against]))[:2]
    assert list(vars(heteroscedasticity(error, against)).values()) == pytest.approx(expected)


def test_copying_rows_within_groups_adds_no_evidence_of_uneven_scatter():
    error, against = np.random.default_rng(5).normal(size=(2, 200))
    copied = heteroscedasticity(error.repeat(9), against.repeat(9), np.arange(200).repeat(9))
    assert copied.statistic == pytest.approx(heteroscedasticity(error, against).statistic)


def test_scatter_against_a_constant_is_refused():
    with pytest.raises(Refusal, match="does not vary"):
        heteroscedasticity(np.arange(20.0), np.full(20, 0.1))


def test_morans_i_agrees_with_its_definition_and_with_shuffling():
    rng = np.random.default_rng(6)
    points = rng.random((150, 2))
    error = rng.normal(size=150) + 0.3 * np.sin(6 * points[:, 0])
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1:9]

    def moran(values):
        centred = values - values.mean()
        return centred @ centred[nearest].mean(axis=1) / (centred @ centred)

    found, shuffled = spatial_autocorrelation(error, points), [moran(rng.permutation(error)) for _ in range(4000)]
    assert found.statistic == pytest.approx(moran(error))
    score = (found.statistic - np.mean(shuffled)) / np.std(shuffled)
    assert stats.norm.isf(found.p_value) == pytest.approx(score, rel=0.05, abs=0.05)
    assert spatial_autocorrelation(np.sin(6 * points[:, 0]), points).significant
