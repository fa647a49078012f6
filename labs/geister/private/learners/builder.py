"""The one tree builder. With its defaults it grows the tree of Problem 3."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from labs.geister.private.learners.data import Array, as_arrays
from labs.geister.solutions.p2 import Row, Vector

DEPTH = 8
MIN_LEAF = 20


class Split(NamedTuple):
    feature: int
    threshold: float
    left: "Node"
    right: "Node"


class Node(NamedTuple):
    rows: Array  # the numbers of the training rows that reach it
    bad: int
    split: Split | None = None

    def leaf_of(self, x: Vector) -> "Node":
        node = self
        while split := node.split:
            node = split.left if x[split.feature] <= split.threshold else split.right
        return node

    def badness(self, x: Vector) -> float:
        leaf = self.leaf_of(x)
        return leaf.bad / len(leaf.rows)

    def leaves(self) -> list["Node"]:
        return self.split.left.leaves() + self.split.right.leaves() if self.split else [self]


class Candidates(NamedTuple):
    """The splits to choose from at one node: how many rows, and bad rows, each sends left."""

    left: Array
    left_bad: Array
    size: int
    bad: int

    def fall_in(self, impurity: Callable[[Array], Array]) -> Array:
        right, right_bad = self.size - self.left, self.bad - self.left_bad
        after = self.left * impurity(self.left_bad / self.left) + right * impurity(right_bad / right)
        return np.asarray(impurity(np.array(self.bad / self.size)) - after / self.size)


def gini_gain(splits: Candidates) -> Array:
    return splits.fall_in(lambda share: 2 * share * (1 - share))


def gain_ratio(splits: Candidates) -> Array:
    return np.asarray(splits.fall_in(_entropy) / _entropy(splits.left / splits.size))


def _entropy(share: Array) -> Array:
    both = np.stack([share, 1 - share])
    return np.asarray(-(both * np.log2(np.where(both > 0, both, 1))).sum(axis=0))


class Builder:
    """Grows trees on any part of one set of rows.

    Each value of each feature has a bin, so that one count at a node scores all of its splits.
    """

    def __init__(self, rows: list[Row]) -> None:
        self.vectors, self.is_bad = as_arrays(rows)
        self.all_rows, self.all_features = map(np.arange, self.vectors.shape)
        values, ranks = zip(
            *(np.unique(column, return_inverse=True) for column in self.vectors.T), strict=True
        )
        self._bin_value = np.concatenate(values)
        self._bin_feature = np.repeat(self.all_features, list(map(len, values)))
        self._bins = np.stack(ranks, axis=1) + np.searchsorted(self._bin_feature, self.all_features)

    def grow(
        self,
        rows: Array | None = None,
        depth: int = DEPTH,
        min_leaf: int = MIN_LEAF,
        merit: Callable[[Candidates], Array] = gini_gain,
        features: Callable[[], Array] | None = None,
    ) -> Node:
        """`rows` may repeat. `features` is asked at each node which features may split it."""
        rows = self.all_rows if rows is None else rows
        leaf = Node(rows, int(self.is_bad[rows].sum()))
        if depth == 0 or len(rows) < 2 * min_leaf:
            return leaf
        best = self._best_split(leaf, min_leaf, merit, features() if features else self.all_features)
        if best is None:
            return leaf
        feature, threshold = best
        goes_left = self.vectors[rows, feature] <= threshold
        sides = (
            self.grow(rows[side], depth - 1, min_leaf, merit, features) for side in (goes_left, ~goes_left)
        )
        return leaf._replace(split=Split(feature, threshold, *sides))

    def _best_split(
        self, node: Node, min_leaf: int, merit: Callable[[Candidates], Array], features: Array
    ) -> tuple[int, float] | None:
        size = len(node.rows)
        left = self._rows_up_to_each_bin(node.rows)
        left_bad = self._rows_up_to_each_bin(node.rows[self.is_bad[node.rows]])
        allowed = np.isin(self._bin_feature, features, kind="table")
        bins = np.flatnonzero(allowed & (left >= min_leaf) & (size - left >= min_leaf))
        merits = merit(Candidates(left[bins], left_bad[bins], size, node.bad)).round(12)
        if not merits.any():
            return None
        best = bins[merits.argmax()]  # the first of equals, so never a bin that is empty here
        next_filled = best + np.argmax(left[best:] > left[best])
        return int(self._bin_feature[best]), float(self._bin_value[[best, next_filled]].mean())

    def _rows_up_to_each_bin(self, rows: Array) -> Array:
        counts = np.bincount(self._bins[rows].ravel(), minlength=len(self._bin_value))
        return np.asarray(counts.cumsum() - len(rows) * self._bin_feature)  # each feature counts every row
