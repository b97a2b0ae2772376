import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist

from elbowroom.errors import Refusal
from elbowroom.geology.surfaces import surface as notes
from elbowroom.geology.surfaces.comparison import compare
from elbowroom.geology.surfaces.faults import Faults
from elbowroom.geology.surfaces.inverse_distance import InverseDistance
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.natural import NaturalNeighbour
from elbowroom.geology.surfaces.points import Anisotropy, ControlPoints
from elbowroom.geology.surfaces.spline import Spline
from elbowroom.geology.surfaces.surface import Surface
from elbowroom.geology.surfaces.tuning import Method, SurfaceSettings, Tuner
from elbowroom.geology.surfaces.variogram import Variogram, fit_variogram, measured_variogram

every_method = pytest.mark.parametrize("method", list(Method))
NORTH_SOUTH = Faults.of([np.array([[500.0, 0], [500, 1000]])])


def places(count, seed=0, low=0, high=1000):
    return np.random.default_rng(seed).uniform(low, high, (count, 2))


def hills(xy):
    return 20 * np.sin(xy[:, 0] / 200) + 10 * np.cos(xy[:, 1] / 150)


def rmse(predicted, actual):
    return np.sqrt(np.mean((predicted - actual) ** 2))


def drawn_from(variogram, xy, seed):
    round_xy = variogram.anisotropy.rounded(xy)
    covariance = variogram.sill - variogram.at(cdist(round_xy, round_xy))
    return np.linalg.cholesky(covariance) @ np.random.default_rng(seed).normal(size=len(xy))


def test_inverse_distance_is_the_weighted_mean():
    xy, at = places(30), places(9, 1)
    weight = cdist(at, xy) ** -3.0
    predicted = InverseDistance(3, 30).predict(ControlPoints.of(xy, hills(xy)), at)
    assert predicted == pytest.approx(weight @ hills(xy) / weight.sum(axis=1))


@pytest.mark.parametrize("neighbours", [20, 60])
def test_the_spline_is_scipys_thin_plate(neighbours):
    xy, at = places(60), places(40, 1, 100, 900)
    expected = RBFInterpolator(xy, hills(xy), neighbors=neighbours)(at)
    assert Spline(0, neighbours).predict(ControlPoints.of(xy, hills(xy)), at) == pytest.approx(expected, abs=1e-5)


def test_natural_neighbours_weigh_as_the_areas_that_they_lose():
    xy, at = places(40), places(6, 1, 300, 700)
    world = shapely.box(-1e5, -1e5, 1e5, 1e5)

    def cells(sites):
        return shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=world, ordered=True))

    lost = np.array([shapely.area(shapely.intersection(cells(xy), cells(np.vstack([xy, p]))[-1])) for p in at])
    predicted = NaturalNeighbour().predict(ControlPoints.of(xy, hills(xy)), at)
    assert predicted == pytest.approx(lost @ hills(xy) / lost.sum(axis=1), abs=1e-6)


def test_kriging_is_a_gaussian_process_with_an_unknown_mean():
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    xy, at = places(50), places(20, 1)
    kernel = 9 * kernels.Matern(400 / 3, nu=0.5) + kernels.WhiteKernel(1) + 1e7
    expected = GaussianProcessRegressor(kernel, optimizer=None).fit(xy, hills(xy)).predict(at, return_std=True)
    model = Kriging(Variogram("exponential", 10, 1, 400, Anisotropy()), 50)
    assert np.array(model.estimate(ControlPoints.of(xy, hills(xy)), at)) == pytest.approx(np.array(expected), abs=1e-3)


def test_the_variogram_finds_the_grain_and_its_errors_cover_the_truth():
    xy, truth = places(1200), Variogram("exponential", 4, 0.2, 500, Anisotropy(3, 60))
    values = drawn_from(truth, xy, 2)
    points = ControlPoints.of(xy[:700], values[:700])
    model = Kriging.fitted(points)
    assert model.variogram.anisotropy.azimuth_deg == pytest.approx(60, abs=12)
    assert 2 < model.variogram.anisotropy.ratio < 4.5
    predicted, error = model.estimate(points, xy[700:])
    assert 0.9 < np.mean(np.abs(predicted - values[700:]) < 1.96 * error) < 0.99


def test_a_smooth_surface_gets_a_variogram_near_its_measured_one():
    points = ControlPoints.of(xy := places(80), hills(xy))
    lags = measured_variogram(points)
    ratio = fit_variogram(points, Anisotropy()).at(lags.distance.to_numpy()) / lags.semivariance
    assert 0.5 < ratio.median() < 2


def test_the_measured_variogram_is_gstats(shared):
    meuse = pd.read_csv(shared / "data/surfaces/meuse.csv")
    first = measured_variogram(ControlPoints.of(meuse[["x", "y"]], np.log(meuse.zinc))).iloc[0]
    assert first.to_dict() == pytest.approx({"pairs": 57, "distance": 79.29, "semivariance": 0.12345}, rel=1e-4)


def test_auto_meets_the_sic97_target(shared):
    train, test = (pd.read_csv(shared / f"data/surfaces/sic97_{part}.csv") for part in ("train", "test"))
    predicted = Surface.fitted(ControlPoints.of(train[["X", "Y"]], train.rainfall)).at(test[["X", "Y"]].to_numpy())
    assert rmse(predicted, test.rainfall) <= 58


@pytest.mark.parametrize("count", [100, 300])
@pytest.mark.parametrize("tip", [1000.0, 700.0])
def test_barriers_cut_the_splines_error_threefold(count, tip):
    def faulted(xy):
        throw = 50 if tip == 1000 else 80 * ((tip - xy[:, 1]).clip(0) / tip) ** 1.5
        return hills(xy) + throw * np.sign(xy[:, 0] - 500)

    xy, at, fault = places(count), places(600, 1, 50, 950), Faults.of([np.array([[500, -1], [500, tip]])])
    blind, aware = (Surface.fitted(ControlPoints.of(xy, faulted(xy), f), Method.SPLINE).at(at) for f in (None, fault))
    assert 3 * rmse(aware, faulted(at)) < rmse(blind, faulted(at))


@every_method
@pytest.mark.parametrize("count", [60, 200])
def test_nothing_blends_across_a_fault_however_close(method, count):
    xy = places(count)
    at = np.column_stack([500 + np.tile([-40, -1e-3, 0, 1e-3, 40], 5), np.repeat(np.linspace(300, 700, 5), 5)])
    value = Surface.fitted(ControlPoints.of(xy, 100.0 * (xy[:, 0] > 500), NORTH_SOUTH), method).at(at)
    answered = np.isfinite(value)
    assert answered.all() or (method == Method.NATURAL and answered.any())
    assert value[answered] == pytest.approx(100.0 * (at[answered, 0] >= 500), abs=1e-4)


@given(st.integers(0, 10_000), st.sampled_from([2, 5, 40, 600]), st.booleans())
def test_faults_hide_exactly_what_shapely_says_however_they_wander(seed, corners, closed):
    steps = np.random.default_rng(seed).normal(0, 500 / np.sqrt(corners), (3, corners, 2))
    lines = [np.vstack([line, line[: int(closed)]]) for line in places(3, seed)[:, None] + steps.cumsum(axis=1)]
    origins, seen = places(30, seed + 1), places(600, seed + 2).reshape(30, 20, 2)
    sights = shapely.linestrings(np.stack([np.broadcast_to(origins[:, None], seen.shape), seen], axis=2))
    assert (Faults.of(lines).hide(origins, seen) == shapely.intersects(sights, shapely.MultiLineString(lines))).all()


@pytest.mark.parametrize("step", [2, 0.01])
def test_no_sight_slips_through_a_corner_of_a_fault(step):
    bent = Faults.of([shapely.get_coordinates(shapely.LineString([(0, -1), (0, 0), (0.5, 1)]).segmentize(step))])
    assert bent.hide(np.array([[-1.0, 0], [1, 0]]), np.array([[[1.0, 0]], [[-1, 0]]])).all()


@every_method
@pytest.mark.parametrize("count", [40, 200])
def test_an_empty_block_is_a_stated_gap_and_a_block_of_one_takes_its_value(method, count):
    xy = np.vstack([places(count) * [0.45, 1], [[600, 500]]])
    faults = Faults.of(np.array([[x, -10.0], [x, 1010]]) for x in (500, 750))
    surface = Surface.fitted(ControlPoints.of(xy, np.r_[hills(xy[:-1]), 7], faults), method)
    table = surface.table(np.array([[900, 500], [700, 100], [np.nan, 1], [1e5, 0]]))
    assert table.note[[0, 2, 3]].tolist() == [notes.EMPTY_BLOCK, notes.NO_PLACE, notes.TOO_FAR]
    assert table.predicted[[0, 2, 3]].isna().all()
    assert table.predicted[1] == pytest.approx(np.nan if method == Method.NATURAL else 7, nan_ok=True)


AWKWARD = {
    "duplicates": np.vstack([places(20), places(20)]),
    "near duplicates": np.vstack([places(20), places(20) + 1e-3]),
    "collinear": np.linspace([0, 0], [1000, 700], 15),
    "nearly collinear": np.linspace([0, 0], [1000, 700], 15) + places(15) / 2000,
    "regular grid": np.mgrid[0:1001:200, 0:1001:200].reshape(2, -1).T,
    "one": places(1),
    "two": places(2),
    "three": places(3),
}


@every_method
@pytest.mark.parametrize("layout", AWKWARD)
def test_awkward_points_give_a_sane_number_or_a_stated_gap(method, layout):
    xy = AWKWARD[layout]
    values = hills(xy) + np.random.default_rng(1).normal(0, 2, len(xy))
    at = np.vstack([xy, places(150, 3, -800, 1800)])
    table = Surface.fitted(ControlPoints.of(xy, values), method).table(at)
    room = np.ptp(values) + 1e-6
    assert table.predicted.dropna().between(values.min() - room, values.max() + room).all()
    assert (table.predicted.isna() == table.note.str.startswith("gap")).all()
    assert table.predicted[: len(xy)].notna().all()


def test_the_noise_in_a_cluster_is_not_carried_across_the_map():
    xy = np.vstack([places(250, 0, 0, 10), places(250, 1, 990, 1000)])
    values = np.repeat([0, 100], 250) + np.random.default_rng(2).normal(size=500)
    value = Spline(0.1, 32).predict(ControlPoints.of(xy, values), places(200, 3, 0, 450))
    assert not (np.abs(value) > 10).any()


@every_method
def test_a_constant_stays_constant(method):
    value = Surface.fitted(ControlPoints.of(places(30), np.full(30, 0.3)), method).at(places(9, 1, 400, 600))
    assert value == pytest.approx(0.3)


def test_duplicates_are_averaged_and_counted():
    points = ControlPoints.of([[0, 0], [0, 0], [1, 0], [2, np.nan]], [1, 3, 5, 7])
    assert points.values.tolist() == [2, 5]
    assert [note[-2:] for note in points.notes] == ["1.", "1."]
    with pytest.raises(Refusal, match="not 0"):
        ControlPoints.of([[0, 0]], [np.nan])


@every_method
def test_order_origin_and_units_change_nothing(method):
    xy, at = places(50), places(10, 1, 300, 700)
    values = hills(xy) + np.random.default_rng(1).normal(size=50)
    plain = Surface.fitted(ControlPoints.of(xy, values), method).at(at)
    moved = Surface.fitted(ControlPoints.of(xy[::-1] * 3 + 6e6, values[::-1] * 1e-4), method).at(at * 3 + 6e6)
    assert moved * 1e4 == pytest.approx(plain, abs=0.1)


def test_what_is_set_is_not_tuned_and_noise_earns_smoothing():
    points = ControlPoints.of(xy := places(120), hills(xy) + np.random.default_rng(1).normal(0, 6, 120))
    assert Tuner(points, SurfaceSettings()).spline.smoothing > 0.1
    tuner = Tuner(points, SurfaceSettings(power=1.2, neighbours=7, smoothing=0, anisotropy=2, azimuth_deg=30))
    assert tuner.idw == InverseDistance(1.2, 7, Anisotropy(2, 30))
    assert tuner.spline == Spline(0, 7, Anisotropy(2, 30))


def test_the_test_points_values_never_reach_a_method():
    points = ControlPoints.of(xy := places(60), hills(xy))
    first = compare(points, SurfaceSettings(), 0.25, 0)
    spoilt = compare(ControlPoints(points.xy, points.values + 500 * first.split.test), SurfaceSettings(), 0.25, 0)
    pd.testing.assert_frame_equal(first.predicted, spoilt.predicted)
    assert first.scores().rmse.max() < 10 < spoilt.scores().rmse.min()
