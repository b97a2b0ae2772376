"""A generalized random forest that says how much harder or softer than typical a well is hit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.noise import group_sums
from elbowroom.causal.threads import thread_count
from elbowroom.causal.trees import Trees

_TREES = 96
_MIN_PADS, _LEAF_SHARE = 60, 0.04


@dataclass(frozen=True, eq=False)
class Forest:
    """Each node's value is the mean of (treatment × outcome, treatment²) over its honest pads.

    `pads` holds each pad's modifiers, and `held_out` its multiplier from the trees that never saw it.
    """

    trees: Trees
    importance: Floats
    pads: Floats
    held_out: Floats

    @classmethod
    def grow(cls, modifiers: Floats, treatment: Floats, outcome: Floats, pad: Ints, seed: int) -> Self | None:
        """From residuals. None where there are no modifiers, too few pads or no effect to vary.

        econml's forest takes no groups, so each pad becomes one row with the same slope and weight as
        its wells. Its samples and its honest halves then keep pads whole.
        """
        energy = np.bincount(pad, treatment**2)
        if modifiers.shape[1] == 0 or len(energy) < _MIN_PADS or energy.sum() < 1:
            return None
        from econml.grf import CausalForest  # takes seconds to import, and is needed only while fitting

        pads = group_sums(modifiers, pad) / np.bincount(pad)[:, None]
        dose = np.sqrt(energy + 1e-12)
        forest = CausalForest(
            _TREES,
            min_samples_leaf=max(10, int(_LEAF_SHARE * min(len(pads), 4000))),
            max_samples=0.5,
            fit_intercept=False,
            inference=False,
            n_jobs=thread_count(len(pad)),
            random_state=seed,
        ).fit(pads, dose, np.bincount(pad, treatment * outcome) / dose)
        trees = Trees.joined(
            (t.feature, t.threshold, t.children_left, t.children_right, np.hstack([t.precond, t.jac]))
            for t in (estimator.tree_ for estimator in forest.estimators_)
        )
        unseen = np.ones((len(pads), _TREES, 1))
        for tree, seen in enumerate(forest.get_subsample_inds()):
            unseen[seen, tree] = 0
        held_out = _ratio((trees.value[trees.leaves(pads)] * unseen).sum(axis=1))
        return cls(trees, forest.feature_importances_, pads, held_out)

    def multiplier(self, modifiers: Floats) -> Floats:
        """Never negative, and blind to spacing, so it cannot bend the loss curve the wrong way."""
        return _ratio(self.trees.total(modifiers))

    def weights(self, modifiers: Floats) -> Floats:
        """Each pad's share in the estimate for one well: how often, and how snugly, they share a leaf."""
        together = self._pad_leaves == self.trees.leaves(modifiers[None, :])
        return np.asarray((together / together.sum(axis=0).clip(min=1)).mean(axis=1))

    @cached_property
    def _pad_leaves(self) -> Ints:
        return self.trees.leaves(self.pads)


def _ratio(moments: Floats) -> Floats:
    return np.asarray((moments[:, 0] / moments[:, 1].clip(min=1e-12)).clip(min=0))
