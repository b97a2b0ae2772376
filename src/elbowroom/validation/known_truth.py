"""Four ways of estimating the loss, scored on a synthetic basin where the true loss is known."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.curves import beside_parents, row_of_siblings
from elbowroom.causal.exposure import Surroundings, fixed_exposure
from elbowroom.causal.fit import Fit
from elbowroom.causal.losses import Z95, as_loss
from elbowroom.causal.plain_forest import PlainForest
from elbowroom.causal.sample import Sample
from elbowroom.causal.strata import quantile_bins, slope_within
from elbowroom.progress import Progress, silent
from elbowroom.splits import hold_out
from elbowroom.synthetic.basin import Truth

DISTANCES_FT = np.array([330.0, 400, 480, 570, 660, 770, 880, 1050, 1320, 1650, 2000, 2640])
_HALF_SAMPLES = 8
_CURVE_WELLS, _TIERS, _PARENT_YEARS = 50, 5, 3.0
_NEGLIGIBLE = 1e-4  # a miss of a hundredth of a percentage point still counts as covered

# Takes a well table and its neighbour table to each well's loss, loss_low and loss_high.
Estimator: TypeAlias = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]


class Method(StrEnum):
    NAIVE = "Naive"
    STRATIFIED = "Stratified"
    PLAIN_FOREST = "Plain forest"
    CAUSAL = "Causal"


class Curve(StrEnum):
    SPACING = "Spacing in a row of siblings"
    PARENT = "Distance to a three-year-old parent"


@dataclass(frozen=True, eq=False)
class Answers:
    """The loss of each well as drilled, with its interval, and the average well's at each of `DISTANCES_FT`."""

    wells: pd.DataFrame
    curves: dict[Curve, Floats]


@dataclass(frozen=True, eq=False)
class Exam:
    """The questions that every method is set, and their true answers."""

    sample: Sample
    truth: Truth
    layouts: dict[Curve, tuple[pd.DataFrame, pd.DataFrame]]

    @classmethod
    def of(cls, sample: Sample, truth: Truth) -> Self:
        return cls(sample, truth, {curve: _layouts(sample, curve) for curve in Curve})

    @cached_property
    def true_loss(self) -> Floats:
        return np.asarray(self.truth.table.set_index("well_id").true_loss.reindex(self.sample.table.well_id))

    @cached_property
    def true_curves(self) -> dict[Curve, Floats]:
        return {curve: _by_distance(self.truth.physics.loss(*layout)) for curve, layout in self.layouts.items()}

    def put_to(self, estimator: Estimator) -> Answers:
        curves = {curve: _by_distance(estimator(*layout).loss.to_numpy()) for curve, layout in self.layouts.items()}
        return Answers(estimator(self.sample.table, self.sample.pairs), curves)

    def marks(self, answers: Answers) -> dict[str, float]:
        """The `average` loss, the wells' `rmse`, and the share of crowded wells whose interval holds the truth.

        A well with no neighbours is left out of `coverage`, since every method knows that it loses nothing.
        """
        wells, pairs = answers.wells, self.sample.pairs
        crowded = pairs.well[pairs.age_days > -self.sample.window_days].unique()
        covered = (wells.loss_low <= self.true_loss + _NEGLIGIBLE) & (self.true_loss - _NEGLIGIBLE <= wells.loss_high)
        rmse = np.sqrt(np.mean((wells.loss - self.true_loss) ** 2))
        return {
            "average": float(wells.loss.mean()),
            "rmse": float(rmse),
            "coverage": float(covered.iloc[crowded].mean()),
        }


def naive(sample: Sample) -> Estimator:
    """The raw trend of production with crowding, at a curve fixed beforehand so that it needs no fit."""
    return _trend(sample, np.zeros(len(sample), int))


def stratified(sample: Sample, fit: Fit) -> Estimator:
    """That trend within tiers of rock quality."""
    return _trend(sample, quantile_bins(fit.wells.rock_quality.to_numpy(), _TIERS))


def plain_forest(sample: Sample, seed: int, progress: Progress = silent) -> Estimator:
    """A forest has no interval of its own, so it gets one from refits on random halves of the drilling units."""
    whole, halves = PlainForest.fit(sample, seed), []
    for number in range(_HALF_SAMPLES):
        progress(number / _HALF_SAMPLES, "Growing the plain forest")
        halves.append(PlainForest.fit(sample.take(hold_out(sample.cluster, 0.5, seed + number).train), seed + number))

    def estimate(table: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
        loss, margin = whole.loss(table, pairs), Z95 * np.std([half.loss(table, pairs) for half in halves], 0, ddof=1)
        return pd.DataFrame({"loss": loss, "loss_low": loss - margin, "loss_high": loss + margin})

    return estimate


def causal(fit: Fit) -> Estimator:
    return lambda table, pairs: fit.forecaster.loss.predict(table, pairs).table()


def _trend(sample: Sample, stratum: Ints) -> Estimator:
    def exposure(table: pd.DataFrame, pairs: pd.DataFrame) -> Floats:
        return fixed_exposure(Surroundings.of(pairs, len(table), sample.window_days))

    slope = slope_within(sample.log_yield, exposure(sample.table, sample.pairs), stratum, sample.cluster)
    sizes = -slope.estimate[0] + Z95 * slope.error[0] * np.array([0, -1, 1])
    columns = ["loss", "loss_low", "loss_high"]
    return lambda table, pairs: pd.DataFrame(as_loss(np.outer(exposure(table, pairs), sizes)), columns=columns)


def _layouts(sample: Sample, curve: Curve) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A spread of the sample's wells, each given the curve's neighbours at every distance."""
    chosen = np.linspace(0, len(sample) - 1, _CURVE_WELLS).astype(int)
    table = sample.table.iloc[np.tile(chosen, len(DISTANCES_FT))].reset_index(drop=True)
    distance = DISTANCES_FT.repeat(_CURVE_WELLS)
    pairs = (
        row_of_siblings(distance, sample.rules) if curve == Curve.SPACING else beside_parents(distance, _PARENT_YEARS)
    )
    return table, pairs


def _by_distance(loss: Floats) -> Floats:
    return np.asarray(loss.reshape(len(DISTANCES_FT), -1).mean(axis=1))
