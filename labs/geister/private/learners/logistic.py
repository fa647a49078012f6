"""The logistic model tree: a shallow tree with a logistic regression in each leaf."""

import numpy as np

from labs.geister.private.learners.builder import Builder
from labs.geister.private.learners.data import Array, Classifier
from labs.geister.solutions.p2 import Row

DEPTH = 2
_MOST_STEPS = 50


def lmt(rows: list[Row]) -> Classifier:
    builder = Builder(rows)
    tree = builder.grow(depth=DEPTH)
    models = {
        id(leaf): regression(builder.vectors[leaf.rows], builder.is_bad[leaf.rows]) for leaf in tree.leaves()
    }
    return lambda x: models[id(tree.leaf_of(x))](x)


def regression(vectors: Array, is_bad: Array) -> Classifier:
    """By Newton's method. A penalty of half the squared weights keeps them finite; the intercept is free."""
    if is_bad.all() or not is_bad.any():
        return lambda x: float(is_bad[0])
    inputs = np.column_stack([np.ones(len(vectors)), vectors])
    penalty = np.diag([0.0] + [1.0] * vectors.shape[1])
    weights = np.zeros(inputs.shape[1])
    for _ in range(_MOST_STEPS):
        chance = _sigmoid(inputs @ weights)
        slope = inputs.T @ (chance - is_bad) + penalty @ weights
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + penalty
        step = np.linalg.solve(curvature, slope)
        weights -= step
        if np.abs(step).max() < 1e-8:
            break
    return lambda x: float(_sigmoid(weights[0] + weights[1:] @ np.asarray(x)))


def _sigmoid(score: Array) -> Array:
    return np.asarray((1 + np.tanh(score / 2)) / 2)  # this form cannot overflow
