"""The noise that wells share with their pad and cluster, and the transform that makes it independent."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.crossfit import group_sums


@dataclass(frozen=True, eq=False)
class Noise:
    """Standard deviations at three nested levels. A row of `weight` n is the mean of n wells."""

    well_spread: float
    pad_spread: float
    cluster_spread: float
    weight: Floats
    pad: Ints
    cluster: Ints

    def whiten(self, values: Floats) -> Floats:
        """Rescale so that least squares weighs each contrast by what it is worth."""
        columns = self._within_clusters(values.reshape(len(values), -1))
        loading = self._within_clusters(np.ones((len(values), 1)))
        return _discount(columns, loading, self.cluster, self.cluster_spread).reshape(values.shape)

    def cluster_means(self, values: Floats) -> tuple[Floats, Floats]:
        """Each cluster's best-weighted mean, and that mean's variance from well and pad noise."""
        loading, whitened = self._within_clusters(np.column_stack([np.ones(len(values)), values])).T
        information = np.bincount(self.cluster, loading**2)
        return np.bincount(self.cluster, loading * whitened) / information, 1 / information

    def with_cluster_spread_of(self, residual: Floats) -> Self:
        """Refit the top level by maximum likelihood: held-out residuals also carry the surface's error."""
        means, variance = self.cluster_means(residual)
        between = float(means.var())
        for _ in range(20):
            between = max(float(np.average(means**2 - variance, weights=(variance + between) ** -2)), 1e-6)
        return replace(self, cluster_spread=between**0.5)

    def _within_clusters(self, columns: Floats) -> Floats:
        loading = np.sqrt(self.weight)[:, None] / self.well_spread
        return _discount(columns * loading, loading, self.pad, self.pad_spread)


def _discount(columns: Floats, loading: Floats, group: Ints, spread: float) -> Floats:
    """Shrink the one direction in each group along which its shared noise acts."""
    size = group_sums(loading**2, group)
    removed = (1 - 1 / np.sqrt(1 + spread**2 * size)) / size
    return np.asarray(columns - loading * (removed * group_sums(loading * columns, group))[group])
