"""The two generic steps of double machine learning: cross-fitted residuals, and residual on residual."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.ridge import Design, Ridge
from elbowroom.progress import Progress, silent

Residualiser: TypeAlias = Callable[[Floats], Floats]


def cluster_folds(cluster: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """A random fold for each row, keeping clusters whole."""
    return np.asarray((rng.permutation(cluster.max() + 1) % folds)[cluster])


class CrossFit:
    """Subtracts from any columns their ridge prediction from other folds, averaged over repeated splits.

    Each fold is factored once, so the outcome, the exposure and all its derivatives share the work.
    """

    def __init__(self, design: Design, penalty: Floats, splits: Iterable[Ints], progress: Progress = silent) -> None:
        self._design = design
        tests = [[split == fold for fold in np.unique(split)] for split in splits]
        self._repeats = len(tests)
        self._folds: list[tuple[Flags, Design, Ridge]] = []
        for repeat, folds in enumerate(tests):
            for number, test in enumerate(folds):
                progress(
                    (repeat + number / len(folds)) / len(tests),
                    f"Holding out fold {number + 1} of {len(folds)}, split {repeat + 1} of {len(tests)}",
                )
                held_out = design.rows(test)
                self._folds.append((test, held_out, Ridge(design, penalty, held_out)))

    def __call__(self, values: Floats) -> Floats:
        columns = values.reshape(len(values), -1)
        moments, predicted = self._design.moments(columns), np.zeros(columns.shape)
        for test, held_out, ridge in self._folds:
            predicted[test] += held_out.predict(ridge.solve(moments - held_out.moments(columns[test])))
        return np.asarray(values - predicted.reshape(values.shape) / self._repeats)


@dataclass(frozen=True, eq=False)
class Slopes:
    estimate: Floats
    covariance: Floats

    @property
    def error(self) -> Floats:
        return np.asarray(np.sqrt(np.diag(self.covariance)))


def group_sums(values: Floats, group: Ints) -> Floats:
    """Column sums within each group."""
    return np.asarray(sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group))))) @ values)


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
