"""The models that the causal forecast is compared with.

Each learns from `train` alone, and returns the log yield that it expects of the `test` wells.
"""

from itertools import product
from math import ceil

import numpy as np
from scipy.spatial import KDTree

from elbowroom.arrays import Floats
from elbowroom.causal.features import Features
from elbowroom.causal.plain_forest import PlainForest, spacing_terms
from elbowroom.causal.sample import Sample, length_scale
from elbowroom.errors import Refusal
from elbowroom.geology.surfaces.kriging import Kriging
from elbowroom.geology.surfaces.points import ControlPoints
from elbowroom.splits import hold_out, spatial_blocks

OFFSET_WELLS = 10
SVR_WELLS = 3000  # an exact fit's time grows with the square of the wells, so larger fields are fitted in tiles
_TUNING_SHARE, _TUNING_WELLS = 0.25, 1500
_SVR_COSTS, _SVR_WIDTHS, _SVR_MARGIN = (0.5, 3.0), (0.1, 0.4, 1.5), 0.2
_BOOSTING = {
    "objective": "l2",
    "learning_rate": 0.06,
    "num_leaves": 16,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.6,
    "max_bin": 127,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_MOST_ROUNDS, _PATIENCE = 800, 40


def least_squares(train: Sample, test: Sample, seed: int) -> Floats:
    return _linear_fit(train, test)[1]


def random_forest(train: Sample, test: Sample, seed: int) -> Floats:
    volume = PlainForest.fit(train, seed).volume(test.table, test.pairs)
    return np.asarray(np.log(volume / length_scale(test.table, test.frame)))


def gradient_boosting(train: Sample, test: Sample, seed: int) -> Floats:
    """The number of trees is the one that best predicts a quarter of the training pads."""
    import lightgbm  # slow to import

    known, wanted = _inputs(train, test)
    settings, inner = _BOOSTING | {"seed": seed}, hold_out(train.cluster, _TUNING_SHARE, seed)
    data = lightgbm.Dataset(known, train.log_yield, params=settings)
    learning, judging = (data.subset(np.flatnonzero(part).tolist()) for part in (inner.train, inner.test))
    stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
    rounds = lightgbm.train(settings, learning, _MOST_ROUNDS, [judging], callbacks=[stop]).best_iteration
    return np.asarray(lightgbm.train(settings, data, rounds).predict(wanted, num_threads=1))


def support_vectors(train: Sample, test: Sample, seed: int) -> Floats:
    """With a radial kernel. In a large field, a well is predicted by the tile of its nearest training well."""
    known, wanted = _inputs(train, test)
    cost, width = _tuned_svr(known, train, seed)
    if len(train) <= SVR_WELLS:
        return _svr(known, train.log_yield, wanted, cost, width)
    points, predicted = np.nan_to_num(train.points_ft), np.empty(len(test))
    nearest = KDTree(points).query(np.nan_to_num(test.points_ft))[1]
    for tile in spatial_blocks(points, np.arange(len(train)), ceil(len(train) / SVR_WELLS)):
        if (inside := tile.test[nearest]).any():
            predicted[inside] = _svr(known[tile.test], train.log_yield[tile.test], wanted[inside], cost, width)
    return predicted


def kriging(train: Sample, test: Sample, seed: int) -> Floats:
    """The least-squares trend, plus its residuals kriged between the laterals' midpoints."""
    _require_locations(train)
    fitted, predicted = _linear_fit(train, test)
    points = ControlPoints.of(train.points_ft, train.log_yield - fitted)
    placed = np.isfinite(test.points_ft).all(axis=1)
    predicted[placed] += Kriging.fitted(points, seed).predict(points, test.points_ft[placed])
    return predicted


def offset_average(train: Sample, test: Sample, seed: int) -> Floats:
    """The mean volume per foot of the nearest wells in the same bench, or in any where the bench has too few."""
    _require_locations(train)
    located, yields = np.isfinite(train.points_ft).all(axis=1), np.exp(train.log_yield)
    benches, wanted_benches = (part.table.formation.fillna("").to_numpy() for part in (train, test))
    placed, average = np.isfinite(test.points_ft).all(axis=1), np.full(len(test), yields.mean())
    for bench in np.unique(wanted_benches):
        same, wanted = located & (benches == bench), placed & (wanted_benches == bench)
        offsets = same if same.sum() >= OFFSET_WELLS else located
        nearest = KDTree(train.points_ft[offsets]).query(test.points_ft[wanted], OFFSET_WELLS)[1]
        average[wanted] = yields[offsets][nearest].mean(axis=1)
    return np.asarray(np.log(average))


def _inputs(train: Sample, test: Sample) -> tuple[Floats, Floats]:
    """The random forest's inputs (controls, location and spacing measures), scaled by the training wells."""
    names = tuple(dict.fromkeys((*train.controls, *train.modifiers, "longitude", "latitude")))
    features = Features.learn(train.table, names)
    spacing = [spacing_terms(part.pairs, len(part), part.rules) for part in (train, test)]
    # Held in range like the other inputs, or one duplicated lateral would send a linear model far astray.
    low, high = np.quantile(spacing[0], [0.005, 0.995], axis=0)
    spacing = [terms.clip(low, high) for terms in spacing]
    centre, spread = spacing[0].mean(axis=0), spacing[0].std(axis=0)
    known, wanted = (
        np.hstack([features.matrix(part.table), (terms - centre) / np.where(high > low, spread, np.inf)])
        for part, terms in zip((train, test), spacing, strict=True)
    )
    return known, wanted


def _linear_fit(train: Sample, test: Sample) -> tuple[Floats, Floats]:
    """Least-squares predictions for both parts."""
    known, wanted = _inputs(train, test)
    centre, level = known.mean(axis=0), train.log_yield.mean()
    slopes = np.linalg.lstsq(known - centre, train.log_yield - level, rcond=1e-8)[0]
    return level + (known - centre) @ slopes, level + (wanted - centre) @ slopes


def _tuned_svr(known: Floats, train: Sample, seed: int) -> tuple[float, float]:
    """The cost and width that best predict a quarter of the training pads."""
    inner, rng = hold_out(train.cluster, _TUNING_SHARE, seed), np.random.default_rng(seed)
    learning, judging = (rng.permutation(np.flatnonzero(part))[:_TUNING_WELLS] for part in (inner.train, inner.test))

    def error(choice: tuple[float, float]) -> float:
        predicted = _svr(known[learning], train.log_yield[learning], known[judging], *choice)
        return float(np.mean((predicted - train.log_yield[judging]) ** 2))

    return min(product(_SVR_COSTS, _SVR_WIDTHS), key=error)


def _svr(known: Floats, target: Floats, wanted: Floats, cost: float, width: float) -> Floats:
    """The kernel comes from matrix products, which are several times faster than libsvm's loop over pairs."""
    from sklearn.metrics.pairwise import rbf_kernel  # slow to import
    from sklearn.svm import SVR

    spread, gamma = target.std(), width / known.var(axis=0).sum()
    model = SVR(kernel="precomputed", C=cost * spread, epsilon=_SVR_MARGIN * spread)
    model.fit(rbf_kernel(known, gamma=gamma), target)
    batches = np.array_split(wanted, ceil(len(wanted) / SVR_WELLS))
    return np.concatenate([model.predict(rbf_kernel(batch, known, gamma=gamma)) for batch in batches])


def _require_locations(train: Sample) -> None:
    if np.isfinite(train.points_ft).all(axis=1).sum() < OFFSET_WELLS:
        raise Refusal("It needs the wells' coordinates.")
