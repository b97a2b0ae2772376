"""Discriminant analysis: Bayes' rule, with each class's density as a bell curve or from nearest neighbours.

Classes are numbered from zero. Each rule also gives its leave-one-out probabilities, without refitting.
"""

from typing import Protocol

import numpy as np
from scipy.spatial import KDTree
from scipy.special import softmax

from elbowroom.arrays import Floats, Ints

_RIDGE = 1e-6  # on curves of unit variance, so that a flat or repeated curve does no harm
_NEIGHBOURS, _TREES, _BATCH = 40, 40, 20_000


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
        return self._posterior(values, self._sizes, self._means, self._scatters)

    def left_out(self, rows: Ints) -> Floats:
        return np.vstack([self._without(self._values[row], self._classes[row]) for row in rows])

    def _without(self, value: Floats, own: int) -> Floats:
        sizes, means, scatters = self._sizes.copy(), self._means.copy(), self._scatters.copy()
        offset, sizes[own] = value - means[own], sizes[own] - 1
        means[own] -= offset / max(sizes[own], 1)
        scatters[own] -= np.outer(offset, offset) * (sizes[own] + 1) / max(sizes[own], 1)
        return self._posterior(value[None], sizes, means, scatters)

    def _posterior(self, values: Floats, sizes: Ints, means: Floats, scatters: Floats) -> Floats:
        pooled = scatters.sum(axis=0) / max(sizes.sum() - np.count_nonzero(sizes), 1)
        own = scatters / (sizes - 1).clip(min=1)[:, None, None]
        roots = np.linalg.cholesky(np.where(self._pooled[:, None, None], pooled, own) + _RIDGE * np.eye(len(pooled)))
        whitened = (((values - mean) @ inverse.T) for mean, inverse in zip(means, np.linalg.inv(roots), strict=True))
        distance = np.column_stack([(offsets**2).sum(axis=1) for offsets in whitened])
        prior = np.where(sizes > 0, np.log(sizes.clip(min=1)), -np.inf)
        return np.asarray(softmax(prior - np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1) - distance / 2, axis=1))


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
        return np.asarray(self._forest.predict_proba(values) @ self._columns)

    def left_out(self, rows: Ints) -> Floats:
        trees = zip(self._forest.estimators_, self._forest.estimators_samples_, strict=True)
        votes = sum(tree.predict_proba(self._values[rows]) * ~np.isin(rows, drawn)[:, None] for tree, drawn in trees)
        votes = np.asarray(votes) + 1e-12
        return np.asarray(votes / votes.sum(axis=1, keepdims=True) @ self._columns)
