"""The two generic steps of double machine learning: cross-fitted residuals, and residual on residual."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.noise import group_sums
from elbowroom.causal.ridge import Design, Gram, MixedModel, Ridge
from elbowroom.causal.threads import threaded
from elbowroom.progress import Progress, silent


def scattered_folds(centres_ft: Floats, folds: int, rng: np.random.Generator) -> Ints:
    """A random fold for each cluster, dealt so that a held-out cluster's neighbours stay in training.

    Held out together, neighbours would put the rock that they share back into both residuals.
    """
    tie_breaks = rng.random((len(centres_ft), 2))
    order = KDTree(np.nan_to_num(centres_ft) + tie_breaks, leafsize=1).indices  # runs through nearby points
    hands = rng.permuted(np.tile(np.arange(folds), (len(order) // folds + 1, 1)), axis=1)
    return np.asarray(hands.ravel()[np.argsort(order)])


@dataclass(frozen=True, eq=False)
class _Fold:
    """The held-out rows, and the factored model of all the others."""

    test: Flags
    held_out: Design
    ridge: Ridge

    @classmethod
    def of(cls, model: MixedModel, gram: Gram, test: Flags) -> Self:
        # A copy of the rows is used here, so that its cached Gram matrix is not kept with the fold.
        training = gram.less(model.design.rows(test).gram(model.noise.rows(test)))
        return cls(test, model.design.rows(test), model.ridge(training))

    def predict(self, weighed: Floats, all_moments: Floats) -> Floats:
        return self.held_out.predict(self.ridge.solve(all_moments - self.held_out.moments(weighed[self.test])))


class CrossFit:
    """Subtracts from any columns their ridge prediction from other folds, averaged over repeated splits.

    Each fold is factored once, so the outcome, the exposure and all its derivatives share the work.
    """

    def __init__(self, model: MixedModel, splits: list[Ints], progress: Progress = silent) -> None:
        self._model, self._repeats = model, len(splits)
        tests = [split == fold for split in splits for fold in np.unique(split)]
        self._folds: list[_Fold] = []
        for fold in threaded(partial(_Fold.of, model, model.gram), tests, len(splits[0])):
            self._folds.append(fold)
            progress(len(self._folds) / len(tests), f"Holding out fold {len(self._folds)} of {len(tests)}")

    def __call__(self, values: Floats) -> Floats:
        weighed = self._model.noise.weigh(values.reshape(len(values), -1))
        moments, predicted = self._model.design.moments(weighed), np.zeros(weighed.shape)
        parts = threaded(lambda fold: fold.predict(weighed, moments), self._folds, len(values))
        for fold, part in zip(self._folds, parts, strict=True):
            predicted[fold.test] += part
        return np.asarray(values - predicted.reshape(values.shape) / self._repeats)


@dataclass(frozen=True, eq=False)
class Slopes:
    estimate: Floats
    covariance: Floats

    @property
    def error(self) -> Floats:
        return np.asarray(np.sqrt(np.diag(self.covariance)))


def clustered_slopes(outcome: Floats, treatments: Floats, cluster: Ints, precision: Floats | None = None) -> Slopes:
    """Least squares of one residual on others, with errors that treat each cluster as one draw.

    `precision` puts a zero-mean normal prior on each slope; its variance joins the sandwich.
    """
    prior = np.diag(np.zeros(treatments.shape[1]) if precision is None else precision)
    bread = np.linalg.pinv(treatments.T @ treatments + prior, hermitian=True)
    estimate = bread @ (treatments.T @ outcome)
    scores = group_sums(treatments * (outcome - treatments @ estimate)[:, None], cluster)
    meat = scores.T @ scores * len(scores) / max(len(scores) - 1, 1)
    return Slopes(estimate, bread @ (meat + prior) @ bread)
