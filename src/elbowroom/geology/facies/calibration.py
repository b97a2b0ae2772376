"""Normalising curves well by well, since no two logging runs are calibrated alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from elbowroom.arrays import Floats, Ints

_FEWEST_SAMPLES, _REFERENCE_SAMPLES, _TESTED_SAMPLES = 50, 6000, 300
_WORSE = 1.25


@dataclass(frozen=True, eq=False)
class Reference:
    """The typical well among those that teach, and a sample of their depths. Each array has a column a curve."""

    median: Floats
    mean: Floats
    spread: Floats
    samples: Floats
    well: Ints

    @classmethod
    def of(cls, wells: Sequence[Floats]) -> Self:
        """From wells that each have some depth with every curve."""
        whole = [values[np.isfinite(values).all(axis=1)] for values in wells]
        median, mean, spread = (
            np.median([of(v, axis=0) for v in whole], axis=0) for of in (np.median, np.mean, np.std)
        )
        drawn = evenly(sum(map(len, whole)), _REFERENCE_SAMPLES)
        well = np.repeat(np.arange(len(whole)), list(map(len, whole)))
        return cls(median, mean, np.where(spread > 0, spread, 1.0), np.vstack(whole)[drawn], well[drawn])

    def normalised(self, values: Floats, own: int = -1) -> tuple[Floats, Floats]:
        """In standard scores, twice: shifted to the typical median, and stretched to the typical mean and spread.

        A well that holds other rock has another median for good reason. So if normalising leaves a well clearly
        less like the others than it was, it is left as it is. `own` is its place among the reference's wells.
        """
        raw, logged = self.scores(values), np.isfinite(values).any(axis=0)
        # Depths with only some curves are mostly in casing, and would skew the rest.
        whole = values[np.isfinite(values[:, logged]).all(axis=1)]
        others = self.scores(self.samples[self.well != own])[:, logged]
        if len(whole) < _FEWEST_SAMPLES or not len(others) or not logged.any():
            return raw, raw
        tree, tested = KDTree(others, balanced_tree=False), whole[evenly(len(whole), _TESTED_SAMPLES)]

        def strangeness(samples: Floats) -> float:
            return _typical(tree.query(self.scores(samples)[:, logged], [5])[0])

        def adjusted(gain: Floats | float, shift: Floats) -> Floats:
            return raw if strangeness(tested * gain + shift) > allowed else self.scores(values * gain + shift)

        allowed, spread = _WORSE * strangeness(tested), whole.std(axis=0)
        stretch = self.spread / np.where(spread > 0, spread, self.spread)
        shifted = adjusted(1.0, self.median - np.median(whole, axis=0))
        return shifted, adjusted(stretch, self.mean - stretch * whole.mean(axis=0))

    def scores(self, values: Floats) -> Floats:
        return (values - self.mean) / self.spread


def _typical(distances: Floats) -> float:
    return float(np.exp(np.log(distances + 1e-3).mean()))


def evenly(count: int, most: int) -> Ints:
    """At most `most` of `count` rows, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
