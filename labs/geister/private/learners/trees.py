"""The learners that are one tree, or a list of rules cut from trees."""

import math
from statistics import NormalDist

import numpy as np

from labs.geister.private.learners.builder import Builder, Node, gain_ratio
from labs.geister.private.learners.data import Classifier
from labs.geister.solutions.p2 import Row, Vector

CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - CONFIDENCE)


def cart(rows: list[Row]) -> Classifier:
    return Builder(rows).grow().badness


def j48(rows: list[Row]) -> Classifier:
    return pruned(Builder(rows).grow(merit=gain_ratio)).badness


def part(rows: list[Row]) -> Classifier:
    """A rule is a tree and one of its leaves: it covers the vectors that reach that leaf."""
    builder = Builder(rows)
    rules, uncovered = [], builder.all_rows
    while len(uncovered):
        tree = pruned(builder.grow(uncovered, merit=gain_ratio))
        largest = max(tree.leaves(), key=lambda leaf: len(leaf.rows))
        rules.append((tree, largest))
        uncovered = np.setdiff1d(uncovered, largest.rows, assume_unique=True)

    def badness(x: Vector) -> float:
        # The last tree is a single leaf, so some rule always applies.
        return next(leaf.badness(x) for tree, leaf in rules if tree.leaf_of(x) is leaf)

    return badness


def pruned(node: Node) -> Node:
    """From the leaves up, drop each split that is not expected to save errors."""
    if not node.split:
        return node
    split = node.split._replace(left=pruned(node.split.left), right=pruned(node.split.right))
    kept = node._replace(split=split)
    helps = sum(map(pessimistic_errors, kept.leaves())) < pessimistic_errors(node)
    return kept if helps else node._replace(split=None)


def pessimistic_errors(leaf: Node) -> float:
    """The upper confidence limit (Wilson's) of the errors that the node would make as a leaf."""
    size = len(leaf.rows)
    errors = min(leaf.bad, size - leaf.bad)
    margin = _Z * math.sqrt(errors * (1 - errors / size) + _Z**2 / 4)
    return (errors + _Z**2 / 2 + margin) / (1 + _Z**2 / size)
