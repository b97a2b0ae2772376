"""A small decision tree that tells the best quarter of wells from the worst. It shows association, not cause."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.causal.features import as_numbers
from elbowroom.errors import Refusal
from elbowroom.metrics import Confusion
from elbowroom.splits import group_folds

CLASSES = ("Bottom quarter", "Top quarter")
_FOLDS, _DEPTH, _LEAVES, _LEAST_LEAF_SHARE = 10, 3, 6, 0.04
_LEAST_WELLS, _MOST_LABELS = 10, 12


@dataclass(frozen=True)
class Rule:
    """Holds where `column` is at most `threshold` or, for text, is not `label`. Dates are in years since 1970.

    A blank number passes if `blanks_pass`; that is None where the column has no blanks.
    An infinite threshold asks only whether the value is known.
    """

    column: str
    label: str | None
    threshold: float
    blanks_pass: bool | None


@dataclass(frozen=True)
class Node:
    """Counts of wells. A node with a `rule` has two `branches`: where it holds, and where it does not."""

    bottom: int
    top: int
    rule: Rule | None = None
    branches: tuple["Node", ...] = ()

    @property
    def go(self) -> bool:
        return self.top > self.bottom

    @property
    def leaves(self) -> list["Node"]:
        return [leaf for branch in self.branches for leaf in branch.leaves] or [self]


@dataclass(frozen=True, eq=False)
class Screen:
    """`confusion` is cross-validated by cluster, with a tree grown afresh for each fold."""

    root: Node
    lower_quartile: float
    upper_quartile: float
    confusion: Confusion


def screen(table: pd.DataFrame, outcome: Floats, cluster: Ints, seed: int) -> Screen:
    """Every column of `table` may be split on. The middle half of the wells takes no part."""
    lower, upper = np.quantile(outcome, [0.25, 0.75]).tolist()
    used = (outcome <= lower) | (outcome >= upper)
    table, top = table[used], outcome[used] >= upper
    if lower == upper or min(top.sum(), (~top).sum()) < _LEAST_WELLS:
        raise Refusal("The best and worst quarters of these wells are too few, or too alike, to tell apart.")
    called = np.zeros(len(top), bool)
    for split in group_folds(cluster[used], _FOLDS, seed):
        terms = _terms(table[split.train])
        tree = _grown(_matrix(table[split.train], terms), top[split.train], seed)
        called[split.test] = tree.predict(_matrix(table[split.test], terms))
    terms = _terms(table)
    matrix = _matrix(table, terms)
    return Screen(_node(_grown(matrix, top, seed).tree_, 0, terms, matrix), lower, upper, Confusion.of(top, called))


def _terms(table: pd.DataFrame) -> list[tuple[str, str | None]]:
    """Each numeric column, and the commonest labels of each other one."""
    numeric = table.select_dtypes(["number", "datetime"]).columns
    terms: list[tuple[str, str | None]] = [(name, None) for name in numeric if table[name].notna().any()]
    for name in table.columns.drop(numeric):
        terms += [(name, label) for label in table[name].astype("str").value_counts().index[:_MOST_LABELS]]
    if not terms:
        raise Refusal("There is no column for the tree to split on.")
    return terms


def _matrix(table: pd.DataFrame, terms: list[tuple[str, str | None]]) -> Floats:
    columns = [
        as_numbers(table[name]) if label is None else table[name].astype("str") == label for name, label in terms
    ]
    matrix = np.column_stack(columns).astype(float)
    return np.where(np.abs(matrix) < np.finfo(np.float32).max, matrix, np.nan)  # the tree is single-precision


def _grown(matrix: Floats, top: Flags, seed: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier  # slow to import

    limits = {"max_depth": _DEPTH, "max_leaf_nodes": _LEAVES, "min_samples_leaf": _LEAST_LEAF_SHARE}
    return DecisionTreeClassifier(**limits, random_state=seed).fit(matrix, top)


def _node(tree: Any, number: int, terms: list[tuple[str, str | None]], matrix: Floats) -> Node:
    bottom, top = np.rint(tree.value[number, 0] * tree.n_node_samples[number]).astype(int).tolist()
    if tree.children_left[number] < 0:
        return Node(bottom, top)
    term = tree.feature[number]
    blanks_pass = bool(tree.missing_go_to_left[number]) if np.isnan(matrix[:, term]).any() else None
    branches = tuple(_node(tree, side[number], terms, matrix) for side in (tree.children_left, tree.children_right))
    column, label = terms[term]
    return Node(bottom, top, Rule(column, label, float(tree.threshold[number]), blanks_pass), branches)
