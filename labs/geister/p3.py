"""Problem 3: a decision tree (CART).

fit_tree(rows, depth, min_leaf) returns a tree, of any type you like. A row is (x, is_bad).
predict(tree, x) returns the share of bad rows in the leaf that x reaches.

A split is a feature and a threshold; x goes left if x[feature] <= threshold. The thresholds
to try lie halfway between neighbouring values of the feature, among the rows at that node.
A split must leave at least min_leaf rows on each side.

The Gini impurity of some rows, a share p of them bad, is 2 * p * (1 - p). A split's impurity
is the mean of its two sides', weighted by their numbers of rows. Take the split with the
lowest, and round impurities to 12 decimals before you compare them. Ties go to the lowest
feature, then the lowest threshold. A node is a leaf if no split has a lower impurity than
the node's own, or if `depth` splits lie above it: a tree of depth 0 is one leaf.

Try it:  python p3.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import grader

Vector = Sequence[float]
Row = tuple[Vector, bool]


def fit_tree(rows: list[Row], depth: int, min_leaf: int) -> Any:
    raise NotImplementedError


def predict(tree: Any, x: Vector) -> float:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
