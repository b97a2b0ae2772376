"""Gradient boosting on what the ridge model leaves, kept only where it predicts held-out clusters better."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.trees import Trees

_ROUNDS, _FOLDS = 40, 3
_SETTINGS = {
    "objective": "l2",
    "learning_rate": 0.12,
    "num_leaves": 8,
    "min_data_in_leaf": 40,
    "max_bin": 31,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# The gain on held-out clusters must be this many standard errors.
_CONVINCING = 1.5


@dataclass(frozen=True, eq=False)
class Boost:
    trees: Trees
    held_out: Floats


def boost(matrix: Floats, residual: Floats, cluster: Ints) -> Boost | None:
    """Cross-fitted boosting of `residual`, or None where it does not help."""
    if matrix.shape[1] == 0:
        return None
    import lightgbm  # slow to import, and needed only while fitting

    data = lightgbm.Dataset(matrix, residual, params=_SETTINGS)
    held_out = np.zeros(len(residual))
    for fold in range(_FOLDS):
        test = cluster % _FOLDS == fold
        model = lightgbm.train(_SETTINGS, data.subset(np.flatnonzero(~test).tolist()), _ROUNDS)
        held_out[test] = np.asarray(model.predict(matrix[test], num_threads=1))
    gain = np.bincount(cluster, residual**2 - (residual - held_out) ** 2)
    if gain.sum() <= _CONVINCING * gain.std() * np.sqrt(len(gain)):
        return None
    dumped = lightgbm.train(_SETTINGS, data, _ROUNDS).dump_model()["tree_info"]
    return Boost(Trees.joined(_as_arrays(tree["tree_structure"]) for tree in dumped), held_out)


def _as_arrays(root: dict[str, Any]) -> tuple[Ints, Floats, Ints, Ints, Floats]:
    nodes, rows = [root], []
    for node in nodes:  # grows as children are met
        if "leaf_value" in node:
            rows.append((0, 0.0, -1, -1, node["leaf_value"]))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), len(nodes) + 1, 0.0))
            nodes += [node["left_child"], node["right_child"]]
    feature, threshold, left, right, value = map(np.array, zip(*rows, strict=True))
    return feature, threshold, left, right, value
