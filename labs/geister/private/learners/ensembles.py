"""The learners that average ten trees, each made different by chance."""

from functools import partial

import numpy as np

from labs.geister.private.learners.builder import Builder
from labs.geister.private.learners.data import Array, Classifier
from labs.geister.solutions.p2 import Row

TREES = 10


def ensemble(
    rows: list[Row],
    *,
    bootstrap: bool = False,
    features_a_tree: int | None = None,
    features_a_split: int | None = None,
    trees: int = TREES,
    seed: int = 0,
) -> Classifier:
    builder, rng = Builder(rows), np.random.default_rng(seed)

    def some(features: Array, count: int | None) -> Array:
        return rng.permutation(features)[:count]

    grown = [
        builder.grow(
            rng.integers(len(rows), size=len(rows)) if bootstrap else None,
            features=partial(some, some(builder.all_features, features_a_tree), features_a_split),
        )
        for _ in range(trees)
    ]
    return lambda x: sum(tree.badness(x) for tree in grown) / trees


bagging = partial(ensemble, bootstrap=True)
random_subspace = partial(ensemble, features_a_tree=9)
random_committee = partial(ensemble, features_a_split=5)
random_forest = partial(random_committee, bootstrap=True)
