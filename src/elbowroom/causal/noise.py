"""The noise that wells share with their pad and cluster, and the transforms that allow for it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from elbowroom.arrays import Flags, Floats, Ints


def group_sums(values: Floats, group: Ints) -> Floats:
    """Column sums within each group."""
    return np.asarray(_by_group(np.ones(len(group)), group) @ values)


@dataclass(frozen=True, eq=False)
class Noise:
    """Standard deviations at three nested levels. A row of `weight` n is the mean of n wells."""

    well_spread: float
    pad_spread: float
    cluster_spread: float
    weight: Floats
    pad: Ints
    cluster: Ints

    def rows(self, keep: Flags) -> Self:
        return replace(self, weight=self.weight[keep], pad=self.pad[keep], cluster=self.cluster[keep])

    @cached_property
    def shared(self) -> sparse.csr_array:
        """U, where the inverse of the noise's covariance is diag(weight / well_spread²) − U'U."""
        own = self.weight / self.well_spread**2
        pad_share = 1 / (self.pad_spread**-2 + np.bincount(self.pad, own)[self.pad])
        past_pad = own * pad_share / self.pad_spread**2
        cluster_share = 1 / (self.cluster_spread**-2 + np.bincount(self.cluster, past_pad)[self.cluster])
        levels = ((own * np.sqrt(pad_share), self.pad), (past_pad * np.sqrt(cluster_share), self.cluster))
        return sparse.vstack([_by_group(*level) for level in levels], format="csr")

    def weigh(self, columns: Floats) -> Floats:
        """The inverse of the noise's covariance times `columns`."""
        own = self.weight[:, None] / self.well_spread**2
        return np.asarray(own * columns - self.shared.T @ (self.shared @ columns))

    def whiten(self, values: Floats) -> Floats:
        """Rescale so that plain least squares weighs each contrast by what it is worth."""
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


def _by_group(values: Floats, group: Ints) -> sparse.csc_array:
    return sparse.csc_array((values, group, np.arange(len(group) + 1)), shape=(group.max() + 1, len(group)))


def _discount(columns: Floats, loading: Floats, group: Ints, spread: float) -> Floats:
    """Shrink the one direction in each group along which its shared noise acts."""
    size = group_sums(loading**2, group)
    removed = (1 - 1 / np.sqrt(1 + spread**2 * size)) / size
    return np.asarray(columns - loading * (removed * group_sums(loading * columns, group))[group])
