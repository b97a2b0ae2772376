"""The model that most teams would build: a random forest on the controls and the usual spacing measures.

It predicts well, but what it says of spacing is an association. It is here to be compared with.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats
from elbowroom.causal.features import Features
from elbowroom.causal.sample import Sample, length_scale
from elbowroom.causal.threads import thread_count
from elbowroom.causal.trees import Trees
from elbowroom.frame import Frame
from elbowroom.settings import SpacingRules
from elbowroom.spacing.measures import well_measures

_TREES, _MIN_LEAF, _MOST_ROWS_PER_TREE = 48, 5, 5000
_DISTANCES = ["nearest_ft", "nearest_any_zone_ft", "parent_ft"]
_AMOUNTS = ["wells_per_section", "parent_count", "parent_age_days"]


@dataclass(frozen=True, eq=False)
class PlainForest:
    """`pairs.well` counts along `table` throughout. Volumes are medians, in the outcome's unit."""

    features: Features
    trees: Trees
    frame: Frame
    rules: SpacingRules

    @classmethod
    def fit(cls, sample: Sample, seed: int = 0) -> Self:
        from sklearn.ensemble import RandomForestRegressor  # slow to import, and needed only while fitting

        names = tuple(dict.fromkeys((*sample.controls, *sample.modifiers, "longitude", "latitude")))
        features = Features.learn(sample.table, names)
        matrix = np.hstack([features.matrix(sample.table), spacing_terms(sample.pairs, len(sample), sample.rules)])
        forest = RandomForestRegressor(
            _TREES,
            min_samples_leaf=_MIN_LEAF,
            max_features=1 / 3,
            max_samples=min(len(sample), _MOST_ROWS_PER_TREE),
            n_jobs=thread_count(_TREES * len(sample)),
            random_state=seed,
        ).fit(matrix, sample.log_yield)
        trees = Trees.joined(
            (t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, 0] / _TREES)
            for t in (estimator.tree_ for estimator in forest.estimators_)
        )
        return cls(features, trees, sample.frame, sample.rules)

    def volume(self, table: pd.DataFrame, pairs: pd.DataFrame) -> Floats:
        log_yield = self._log_yield(self.features.matrix(table), spacing_terms(pairs, len(table), self.rules))
        return np.asarray(np.exp(log_yield) * length_scale(table, self.frame))

    def loss(self, table: pd.DataFrame, pairs: pd.DataFrame) -> Floats:
        """The loss that it implies: each well against itself with no neighbours. Negative where they seem to help."""
        controls, spacing = self.features.matrix(table), spacing_terms(pairs, len(table), self.rules)
        alone = np.broadcast_to(spacing_terms(pairs[:0], 1, self.rules), spacing.shape)
        return np.asarray(-np.expm1(self._log_yield(controls, spacing) - self._log_yield(controls, alone)))

    def _log_yield(self, controls: Floats, spacing: Floats) -> Floats:
        # scikit-learn chose its thresholds between single-precision values.
        return self.trees.total(np.hstack([controls, spacing]).astype(np.float32))


def spacing_terms(pairs: pd.DataFrame, count: int, rules: SpacingRules) -> Floats:
    """A missing neighbour is farther than any real one, which is all that a tree needs to know."""
    measures = well_measures(pairs, count, rules)
    distances = [np.nan_to_num(measures[name].to_numpy(), nan=2 * rules.max_horizontal_ft) for name in _DISTANCES]
    amounts = [np.nan_to_num(measures[name].to_numpy()) for name in _AMOUNTS]
    bounded = measures.bounded.to_numpy()
    return np.column_stack([*distances, *amounts, 2 * (bounded == "Bounded") + (bounded == "Half bounded")])
