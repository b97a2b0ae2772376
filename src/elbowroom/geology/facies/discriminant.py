"""Discriminant analysis: Bayes' rule, with each class's density as a bell curve or from nearest neighbours.

Classes are numbered from zero. Each rule also gives its leave-one-out probabilities, without refitting.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from scipy.spatial import KDTree
from scipy.special import softmax

from elbowroom.arrays import Floats, Ints

_RIDGE = 1e-6  # on curves of unit variance, so that a flat or repeated curve does no harm
_NEIGHBOURS, _TREES = 40, 40
_BATCH, _RULES_AT_ONCE = 20_000, 200


class Discriminant(Protocol):
    def probabilities(self, values: Floats) -> Floats:
        """A row for each sample and a column for each class."""

    def left_out(self, rows: Ints) -> Floats:
        """The probabilities for these training samples, each by the rule made without it."""


class Gaussian:
    """Linear if the classes share one covariance, and quadratic if each has its own.

    A class with too few samples for a covariance of its own takes the shared one.
    """

    def __init__(self, values: Floats, classes: Ints, count: int, shared: bool) -> None:
        self._values, self._classes = values, classes
        self._sizes = np.bincount(classes, minlength=count)
        groups = [values[classes == number] for number in range(count)]
        self._means = np.array([group.sum(axis=0) / max(len(group), 1) for group in groups])
        self._scatters = np.array([(g - mean).T @ (g - mean) for g, mean in zip(groups, self._means, strict=True)])
        self._pooled = shared | (self._sizes <= values.shape[1] + 2)

    def probabilities(self, values: Floats) -> Floats:
        return self._posterior(values[None], self._sizes[None], self._means[None], self._scatters[None]).squeeze(0)

    def left_out(self, rows: Ints) -> Floats:
        return np.vstack([self._without(batch) for batch in np.array_split(rows, len(rows) // _RULES_AT_ONCE + 1)])

    def _without(self, rows: Ints) -> Floats:
        """Each row is judged by a rule of its own, with that row taken out of its class's sums."""
        values, own = self._values[rows], self._classes[rows]
        is_own, offsets = np.eye(len(self._sizes), dtype=int)[own], values - self._means[own]
        share = is_own / (self._sizes - 1).clip(min=1)
        means = self._means - share[..., None] * offsets[:, None]
        scatters = self._scatters - np.einsum("rc,ri,rj->rcij", share * self._sizes, offsets, offsets)
        return self._posterior(values[:, None], self._sizes - is_own, means, scatters)[:, 0]

    def _posterior(self, values: Floats, sizes: Ints, means: Floats, scatters: Floats) -> Floats:
        """For several rules at once: the first axis of each array. The result is by rule, sample and class."""
        freedom = (sizes - 1).clip(min=0)[..., None, None]
        pooled = scatters.sum(axis=1, keepdims=True) / freedom.sum(axis=1, keepdims=True).clip(min=1)
        covariances = np.where(self._pooled[:, None, None], pooled, scatters / freedom.clip(min=1))
        roots = np.linalg.cholesky(covariances + _RIDGE * np.eye(values.shape[-1]))
        whiten = np.linalg.inv(roots).swapaxes(-1, -2)
        distances = [(((values - means[:, [n]]) @ whiten[:, n]) ** 2).sum(axis=-1) for n in range(sizes.shape[1])]
        prior = np.where(sizes > 0, np.log(sizes.clip(min=1)), -np.inf)
        height = prior - np.log(roots.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
        return np.asarray(softmax(height[:, None] - np.stack(distances, axis=-1) / 2, axis=-1))


class Nearest:
    """Each class's share of the nearest training samples."""

    def __init__(self, values: Floats, classes: Ints, count: int) -> None:
        self._tree, self._classes, self._count = KDTree(values), classes, count
        self._neighbours = int(np.clip(np.sqrt(len(values)) / 2, 1, _NEIGHBOURS))

    def probabilities(self, values: Floats) -> Floats:
        batches = np.array_split(values, len(values) // _BATCH + 1)
        return np.vstack([self._shares(batch, first=1) for batch in batches])

    def left_out(self, rows: Ints) -> Floats:
        return self._shares(self._tree.data[rows], first=2)

    def _shares(self, values: Floats, first: int) -> Floats:
        # Neighbours within half as far again are as good, and are found several times faster.
        near = self._tree.query(values, range(first, first + self._neighbours), eps=0.5)[1]
        cells = np.arange(len(values))[:, None] * self._count + self._classes[near]
        counts = np.bincount(cells.ravel(), minlength=len(values) * self._count)
        return counts.reshape(-1, self._count) / self._neighbours


class Trees:
    """Extremely randomised trees. A sample is left out by asking only the trees that never drew it."""

    def __init__(self, values: Floats, classes: Ints, count: int, seed: int) -> None:
        from sklearn.ensemble import ExtraTreesClassifier

        leaf = int(np.clip(len(values) // 2500, 1, 4))
        self._forest = ExtraTreesClassifier(_TREES, min_samples_leaf=leaf, bootstrap=True, random_state=seed)
        self._forest.fit(values, classes)
        self._values, self._columns = values, np.eye(count)[self._forest.classes_]

    def probabilities(self, values: Floats) -> Floats:
        return np.asarray(sum(self._votes(values)) / _TREES @ self._columns)

    def left_out(self, rows: Ints) -> Floats:
        trees = zip(self._votes(self._values[rows]), self._forest.estimators_samples_, strict=True)
        votes = np.asarray(sum(vote * ~np.isin(rows, drawn)[:, None] for vote, drawn in trees)) + 1e-12
        return np.asarray(votes / votes.sum(axis=1, keepdims=True) @ self._columns)

    def _votes(self, values: Floats) -> Iterator[Floats]:
        """Tree by tree, since the forest's own checks take longer than classing a short log."""
        checked = np.ascontiguousarray(values, np.float32)
        return (tree.predict_proba(checked, check_input=False) for tree in self._forest.estimators_)
