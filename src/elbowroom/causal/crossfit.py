"""The two generic steps of double machine learning: cross-fitted residuals, and residual on residual."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.noise import group_sums
from elbowroom.causal.ridge import Design, MixedModel, Ridge
from elbowroom.progress import Progress, silent


def scattered_folds(centres_ft: Floats, folds: int, rng: np.random.Generator) -> Ints:
    """A random fold for each cluster, dealt so that a held-out cluster's neighbours stay in training.

    Held out together, neighbours would put the rock that they share back into both residuals.
    """
    tie_breaks = rng.random((len(centres_ft), 2))
    order = KDTree(np.nan_to_num(centres_ft) + tie_breaks, leafsize=1).indices  # runs through nearby points
    hands = rng.permuted(np.tile(np.arange(folds), (len(order) // folds + 1, 1)), axis=1)
    return np.asarray(hands.ravel()[np.argsort(order)])


class CrossFit:
    """Subtracts from any columns their ridge prediction from other folds, averaged over repeated splits.

    Each fold is factored once, so the outcome, the exposure and all its derivatives share the work.
    """

    def __init__(self, model: MixedModel, splits: Iterable[Ints], progress: Progress = silent) -> None:
        self._noise = model.noise
        self._splits: list[list[tuple[Flags, Design, Ridge]]] = []
        tests = [[split == fold for fold in np.unique(split)] for split in splits]
        for repeat, folds in enumerate(tests):
            self._splits.append([])
            for number, test in enumerate(folds):
                message = f"Holding out fold {number + 1} of {len(folds)}, split {repeat + 1} of {len(tests)}"
                progress((repeat + number / len(folds)) / len(tests), message)
                held_out = model.design.rows(test)
                training = model.gram.less(model.design.rows(test).gram(model.noise.rows(test)))
                self._splits[-1].append((test, held_out, model.ridge(training)))

    def __call__(self, values: Floats) -> Floats:
        columns = values.reshape(len(values), -1)
        weighed, predicted = self._noise.weigh(columns), np.zeros(columns.shape)
        for folds in self._splits:
            moments = [held_out.moments(weighed[test]) for test, held_out, _ in folds]
            total = np.sum(moments, axis=0)
            for (test, held_out, ridge), own in zip(folds, moments, strict=True):
                predicted[test] += held_out.predict(ridge.solve(total - own))
        return np.asarray(values - predicted.reshape(values.shape) / len(self._splits))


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
