"""Compact versions of the ten Weka learners that the paper compares.

Each takes rows and returns a function from a vector to its badness, as `cross_validate` expects.
"""

from labs.geister.private.learners import ensembles, logistic, neighbours, trees
from labs.geister.solutions.p2 import Fit

LEARNERS: dict[str, Fit] = {
    "CART": trees.cart,
    "J48": trees.j48,
    "PART": trees.part,
    "Bagging": ensembles.bagging,
    "Random subspace": ensembles.random_subspace,
    "Random committee": ensembles.random_committee,
    "Random forest": ensembles.random_forest,
    "LMT": logistic.lmt,
    "IBk": neighbours.ibk,
    "K*": neighbours.k_star,
}
