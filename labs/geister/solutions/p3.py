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

# BEGIN SOLUTION
from collections import Counter

# END SOLUTION
from collections.abc import Sequence
from typing import Any

# BEGIN SOLUTION
from typing import NamedTuple

# END SOLUTION
import grader

Vector = Sequence[float]
Row = tuple[Vector, bool]


# BEGIN SOLUTION
class Branch(NamedTuple):
    feature: int
    threshold: float
    left: Branch | float  # a leaf is just its share of bad rows
    right: Branch | float


def gini(size: int, bad: int) -> float:
    share = bad / size
    return 2 * share * (1 - share)


def best_split(rows: list[Row], min_leaf: int) -> tuple[int, float] | None:
    """The feature and threshold, or None if no split helps."""
    bad_vectors = [x for x, is_bad in rows if is_bad]
    size, bad = len(rows), len(bad_vectors)
    best, lowest = None, round(gini(size, bad), 12)
    for feature in range(len(rows[0][0])):
        # Count once, then sweep the threshold upwards: no need to sort the rows out for each.
        rows_at = Counter(x[feature] for x, _ in rows)
        bad_at = Counter(x[feature] for x in bad_vectors)
        values = sorted(rows_at)
        left = left_bad = 0
        for value, next_value in zip(values, values[1:]):
            left, left_bad = left + rows_at[value], left_bad + bad_at[value]
            right, right_bad = size - left, bad - left_bad
            if min(left, right) < min_leaf:
                continue
            impurity = round((left * gini(left, left_bad) + right * gini(right, right_bad)) / size, 12)
            if impurity < lowest:
                best, lowest = (feature, (value + next_value) / 2), impurity
    return best


# END SOLUTION
def fit_tree(rows: list[Row], depth: int, min_leaf: int) -> Any:
    # BEGIN SOLUTION
    split = best_split(rows, min_leaf) if depth > 0 else None
    if split is None:
        return sum(is_bad for _, is_bad in rows) / len(rows)
    feature, threshold = split
    left = [(x, is_bad) for x, is_bad in rows if x[feature] <= threshold]
    right = [(x, is_bad) for x, is_bad in rows if x[feature] > threshold]
    return Branch(feature, threshold, *(fit_tree(side, depth - 1, min_leaf) for side in (left, right)))
    # END SOLUTION


def predict(tree: Any, x: Vector) -> float:
    # BEGIN SOLUTION
    while isinstance(tree, Branch):
        tree = tree.left if x[tree.feature] <= tree.threshold else tree.right
    return float(tree)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
