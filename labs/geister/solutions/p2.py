"""Problem 2: a baseline classifier, and an honest way to measure one.

A row is (x, is_bad): a piece's vector and its kind. A game is a list of rows.

fit_prototypes(rows) returns a model, of any type you like, that holds the mean good vector
and the mean bad vector. The rows always include both kinds.

badness(model, x) is d_good / (d_good + d_bad), where each d is the Euclidean distance from x
to that mean. If both distances are 0, it is 0.5.

cross_validate(fit, games) returns ten accuracies, one for each fold. Game number i, counting
from 0, is in fold i % 10. For each fold in turn, call fit(rows) once with the rows of all the
other folds. It returns a function from a vector to its badness. A piece is called bad if its
badness is above 0.5. The fold's accuracy is the share of its rows that are called rightly.

Try it:  python p2.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

# BEGIN SOLUTION
import math

# END SOLUTION
from collections.abc import Callable, Sequence
from typing import Any

import grader

Vector = Sequence[float]
Row = tuple[Vector, bool]
Fit = Callable[[list[Row]], Callable[[Vector], float]]

FOLDS = 10


# BEGIN SOLUTION
def mean_vector(vectors: list[Vector]) -> Vector:
    return [sum(column) / len(vectors) for column in zip(*vectors)]


# END SOLUTION
def fit_prototypes(rows: list[Row]) -> Any:
    # BEGIN SOLUTION
    good = mean_vector([x for x, is_bad in rows if not is_bad])
    bad = mean_vector([x for x, is_bad in rows if is_bad])
    return good, bad
    # END SOLUTION


def badness(model: Any, x: Vector) -> float:
    # BEGIN SOLUTION
    good, bad = model
    d_good, d_bad = math.dist(x, good), math.dist(x, bad)
    return d_good / (d_good + d_bad) if d_good + d_bad else 0.5
    # END SOLUTION


def cross_validate(fit: Fit, games: list[list[Row]]) -> list[float]:
    # BEGIN SOLUTION
    # Whole games are held out: a game's pieces are not independent, and in play the game is new.
    accuracies = []
    for fold in range(FOLDS):
        training = [row for i, game in enumerate(games) if i % FOLDS != fold for row in game]
        held_out = [row for i, game in enumerate(games) if i % FOLDS == fold for row in game]
        badness_of = fit(training)
        right = sum((badness_of(x) > 0.5) == is_bad for x, is_bad in held_out)
        accuracies.append(right / len(held_out))
    return accuracies
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
