"""The learners that keep their rows, and let the ones near a vector vote."""

from collections.abc import Callable
from functools import cache

import numpy as np

from labs.geister.private.learners.data import Array, Classifier, as_arrays
from labs.geister.solutions.p2 import Row

BLEND = 0.2


def ibk(rows: list[Row]) -> Classifier:
    """The nearest row decides. Vectors repeat a great deal, so all that are equally near share the vote."""

    def distances(column: Array, counts: Array, value: float) -> Array:
        return np.asarray(((column - value) / (np.ptp(column) or 1)) ** 2)

    return _voting(rows, distances, weights=lambda excess: excess < 1e-12)


def k_star(rows: list[Row]) -> Classifier:
    """Every row votes, with a weight of exp(-|difference| / x0) multiplied over the features."""

    def distances(column: Array, counts: Array, value: float) -> Array:
        differences = np.abs(column - value)
        return np.asarray(differences / blend_scale(differences, counts))

    return _voting(rows, distances, weights=lambda excess: np.exp(-excess))


def blend_scale(differences: Array, counts: Array) -> float:
    """The x0 at which the effective number of voters is BLEND of the way from the nearest rows to all."""
    gaps, which = np.unique(differences - differences.min(), return_inverse=True)
    rows_at = np.bincount(which, counts)
    wanted = rows_at[0] + BLEND * (rows_at.sum() - rows_at[0])
    low, high = 1e-6, 1e6
    while high / low > 1 + 1e-6:
        scale = (low * high) ** 0.5
        weights = np.exp(-gaps / scale)
        if (rows_at @ weights) ** 2 / (rows_at @ weights**2) < wanted:
            low = scale
        else:
            high = scale
    return high


def _voting(
    rows: list[Row], distances: Callable[[Array, Array, float], Array], weights: Callable[[Array], Array]
) -> Classifier:
    """`distances` is one feature's part of the distance. `weights` gets each distance less the least."""
    vectors, is_bad = as_arrays(rows)
    distinct, which = np.unique(vectors, axis=0, return_inverse=True)
    counts, bad_counts = np.bincount(which.ravel()).astype(float), np.bincount(which.ravel(), is_bad)

    @cache  # features take few values
    def along(feature: int, value: float) -> Array:
        return distances(distinct[:, feature], counts, value)

    @cache
    def badness(x: tuple[float, ...]) -> float:
        distance = np.sum([along(feature, value) for feature, value in enumerate(x)], axis=0)
        votes = weights(distance - distance.min())
        return float(votes @ bad_counts / (votes @ counts))

    return lambda x: badness(tuple(x))
