"""The fitted loss of any wells among any neighbours, with its uncertainty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.crossfit import Slopes
from elbowroom.causal.exposure import Surroundings, effect_and_slopes, log_effect
from elbowroom.causal.features import Features
from elbowroom.causal.response import without_modifiers
from elbowroom.causal.variation import Variation
from elbowroom.phrases import percent

Z95 = 1.959964
# No curve of a few parameters is the true one. These allow for that, as shares of the effect.
_SHARED_MISFIT, _OWN_MISFIT = 0.06, 0.07


def as_loss(log_effect: Floats) -> Floats:
    """The share of stand-alone volume that is lost."""
    return -np.expm1(-log_effect)


@dataclass(frozen=True)
class Estimate:
    """A loss as a fraction, with its 95% interval. Negative means that neighbours seem to help."""

    value: float
    low: float
    high: float

    @classmethod
    def of_log_effect(cls, effect: float, error: float) -> "Estimate":
        return cls(*as_loss(effect + Z95 * error * np.array([0, -1, 1])).tolist())

    @property
    def interval(self) -> str:
        return f"95% interval {percent(self.low)} to {percent(self.high)}"


@dataclass(frozen=True, eq=False)
class Losses:
    """Log effects for some wells. Their shared error is `loadings` times independent standard normals.

    The loadings' columns mean the same for any wells, so draws with one seed can compare layouts.
    """

    effect: Floats
    loadings: Floats
    forest_effect: Floats  # the forest's own estimate; NaN where no forest was grown
    detected: bool  # where no effect was told apart from zero, every interval reaches zero

    @cached_property
    def error(self) -> Floats:
        return np.asarray(np.sqrt((self.loadings**2).sum(axis=1) + (_OWN_MISFIT * self.effect) ** 2))

    @property
    def loss(self) -> Floats:
        return as_loss(self.effect)

    @property
    def low(self) -> Floats:
        return as_loss((self.effect - Z95 * self.error).clip(min=0) * self.detected)

    @property
    def high(self) -> Floats:
        return as_loss(self.effect + Z95 * self.error)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"loss": self.loss, "loss_low": self.low, "loss_high": self.high})

    def mean(self) -> Estimate:
        """The average well's loss."""
        error = float(np.linalg.norm((1 - self.loss) @ self.loadings)) / len(self.effect)
        value = float(self.loss.mean())
        return Estimate(value, max(value - Z95 * error, 0.0) * self.detected, value + Z95 * error)

    def draws(self, count: int, seed: int) -> Floats:
        """Joint draws of the log effects, one row for each draw."""
        shocks = np.random.default_rng(seed).standard_normal((count, self.loadings.shape[1]))
        return np.asarray((self.effect + shocks @ self.loadings.T).clip(min=0))


@dataclass(frozen=True, eq=False)
class Traits:
    """What the loss model reads of wells themselves: their modifiers' scores and the forest's multiplier."""

    modifiers: Floats
    multiplier: Floats

    def take(self, rows: Ints) -> "Traits":
        return Traits(self.modifiers[rows], self.multiplier[rows])


@dataclass(frozen=True, eq=False)
class LossModel:
    """The smooth curve, blended with the forest's multiplier on the common curve.

    Its methods take a well table, or that table's `traits` where many layouts are tried on the same wells.
    `pairs.well` counts along those wells. Another window changes only how much later wells count.
    """

    parameters: Slopes
    modifiers: Features
    variation: Variation
    window_days: float
    detected: bool

    def traits(self, wells: pd.DataFrame | Traits) -> Traits:
        if isinstance(wells, Traits):
            return wells
        modifiers, forest = self.modifiers.matrix(wells), self.variation.forest
        return Traits(modifiers, forest.multiplier(modifiers) if forest else np.full(len(wells), np.nan))

    def predict(self, wells: pd.DataFrame | Traits, pairs: pd.DataFrame, window_days: float | None = None) -> Losses:
        traits = self.traits(wells)
        around = Surroundings.of(pairs, len(traits.modifiers), window_days or self.window_days)
        smooth, slopes = effect_and_slopes(self.parameters.estimate, around, traits.modifiers)
        effect, forest_effect = self._blend(smooth, around, traits)
        loadings = np.column_stack([slopes @ self._root, _SHARED_MISFIT * effect])
        return Losses(effect, loadings, forest_effect, self.detected)

    def effect(self, wells: pd.DataFrame | Traits, pairs: pd.DataFrame, window_days: float | None = None) -> Floats:
        """The log effects alone, several times faster than `predict`."""
        traits = self.traits(wells)
        around = Surroundings.of(pairs, len(traits.modifiers), window_days or self.window_days)
        return self._blend(log_effect(self.parameters.estimate, around, traits.modifiers), around, traits)[0]

    def parent_share(self, wells: pd.DataFrame | Traits, pairs: pd.DataFrame, sibling_days: float) -> Floats:
        """The part of each well's loss that its parents cause; siblings and later infill cause the rest."""
        older = (pairs.age_days > sibling_days).to_numpy()
        modifiers = wells.modifiers if isinstance(wells, Traits) else self.modifiers.matrix(wells)
        parents, others = (
            log_effect(self.parameters.estimate, Surroundings.of(rows, len(modifiers), self.window_days), modifiers)
            for rows in (pairs[older], pairs[~older])
        )
        return np.asarray(parents / (parents + others).clip(min=1e-12))

    def _blend(self, smooth: Floats, around: Surroundings, traits: Traits) -> tuple[Floats, Floats]:
        if self.variation.forest is None:
            return smooth, traits.multiplier
        share = self.variation.forest_share
        common = log_effect(without_modifiers(self.parameters.estimate), around, traits.modifiers)
        return (1 - share) * smooth + share * traits.multiplier * common, traits.multiplier * common

    @cached_property
    def _root(self) -> Floats:
        variances, axes = np.linalg.eigh(self.parameters.covariance)
        return np.asarray(axes * np.sqrt(variances.clip(min=0)))
