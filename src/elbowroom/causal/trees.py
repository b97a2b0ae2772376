"""Decision trees as plain arrays, so that they save without pickle and predict without their library."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from elbowroom.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Trees:
    """All nodes of all trees in one numbering. A leaf's children are itself."""

    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    value: Floats

    def __post_init__(self) -> None:
        # Children come after their parents, so a damaged study file cannot send `leaves` round in a circle.
        nodes = np.arange(len(self.left))
        if ((self.left < nodes) | ((self.left > nodes) & (self.right <= nodes))).any():
            raise ValueError("These arrays do not describe trees.")

    @classmethod
    def joined(cls, trees: Iterable[tuple[Ints, Floats, Ints, Ints, Floats]]) -> Self:
        """From each tree's (feature, threshold, left, right, value), with negative children at its leaves."""
        feature, threshold, left, right, value = zip(*trees, strict=True)
        sizes = [len(nodes) for nodes in feature]
        roots = np.cumsum([0, *sizes[:-1]])
        offset, itself = np.repeat(roots, sizes), np.arange(sum(sizes))
        leaf = np.concatenate(left) < 0
        children = (np.where(leaf, itself, np.concatenate(side) + offset) for side in (left, right))
        splits = np.concatenate(feature).clip(min=0)
        return cls(roots, splits, np.concatenate(threshold), next(children), next(children), np.concatenate(value))

    def leaves(self, matrix: Floats) -> Ints:
        """The node that each row reaches in each tree."""
        node = np.tile(self.roots, len(matrix))
        row_start = np.repeat(np.arange(len(matrix)) * matrix.shape[1], len(self.roots))
        values, moving = matrix.ravel(), np.arange(len(node))
        while len(moving := moving[self.left[node[moving]] != node[moving]]):
            at = node[moving]
            goes_left = values[row_start[moving] + self.feature[at]] <= self.threshold[at]
            node[moving] = np.where(goes_left, self.left[at], self.right[at])
        return node.reshape(len(matrix), len(self.roots))

    def total(self, matrix: Floats) -> Floats:
        """The sum of the trees' values for each row."""
        chunks = np.array_split(matrix, len(matrix) // 2000 + 1)
        return np.concatenate([self.value[self.leaves(chunk)].sum(axis=1) for chunk in chunks])
