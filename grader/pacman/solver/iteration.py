"""Value iteration from below and from above, and when to stop it. docs/evidence.md has the argument."""

import math
from collections.abc import Callable

import numpy as np

from grader.pacman.solver.space import StateSpace, Values

TOLERANCE = 1e-6  # the widest gap between the bounds that counts as an answer
ROUNDING = 1e-15  # a few units in the last place of a probability: a gain this small may be rounding alone


def forced_wins(space: StateSpace) -> Values:
    """1 where Pac-Man wins whatever the ghosts do, else 0: a mean of 0s and 1s is 1 only if all are."""
    return _spread_wins(space, np.floor)


def possible_wins(space: StateSpace) -> Values:
    """1 where Pac-Man wins if the ghosts help, else 0: a mean of 0s and 1s is above 0 if any is."""
    return _spread_wins(space, np.ceil)


def _spread_wins(space: StateSpace, to_zero_or_one: Callable[[Values], Values]) -> Values:
    """Sweep until no more states are won. It starts from none, so an endless game never counts as a win."""
    wins = np.zeros(space.shape)
    while not np.array_equal(more := to_zero_or_one(space.sweep(wins)), wins):
        wins = more
    return wins


def best_win_probability(space: StateSpace, lower: Values, report: Callable[[float], None]) -> float:
    """Find the best chance against random ghosts. `lower` is any lower bound that a sweep does not reduce."""
    upper = possible_wins(space)
    done = 0.0
    while True:
        previous, lower, upper = lower, space.sweep(lower), space.sweep(upper)
        low, high = float(lower[space.start]), float(upper[space.start])
        gain = float((lower - previous).max())
        # Where Pac-Man can dawdle safely for ever, the upper bound never comes down. But the true values
        # are the sweep's least fixed point, so a lower bound that is a fixed point has reached them.
        if _bounds_agree(low, high) or gain <= ROUNDING:
            return round(low, 12)  # so that a value on a tie, such as 9.375 %, prints as the exact one would
        done = max(done, _fraction_done(high - low, TOLERANCE), _fraction_done(gain, ROUNDING))
        report(done)


def _bounds_agree(low: float, high: float) -> bool:
    return high - low <= TOLERANCE and f"{100 * low:.2f}" == f"{100 * high:.2f}"


def _fraction_done(error: float, target: float) -> float:
    """Estimate progress by the digits gained, which is fair since errors shrink geometrically."""
    return min(math.log(max(error, target), target), 0.99)
