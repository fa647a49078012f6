"""The best that any Pac-Man can do on a layout, with no limit on rounds. See docs/evidence.md."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from grader.pacman.solver.iteration import best_win_probability, forced_wins
from grader.pacman.solver.space import StateSpace, count_states, region_of
from grader.student.pacman.layout import Layout

__all__ = ["MAX_STATES", "Solution", "TooLarge", "count_states", "solve"]

MAX_STATES = 10_000_000  # 80 MB an array, and the iteration holds about eight at a time


class TooLarge(ValueError):
    """A layout with more than MAX_STATES states. Put `except TooLarge:` round a call of `solve`."""


@dataclass(frozen=True)
class Solution:
    """How well a layout can possibly be played. `solve(layout).can_force_win` reads one field."""

    win_probability: float  # against random ghosts: right to 1e-6, and to two decimals as a percentage
    can_force_win: bool  # against perfect ghosts
    states: int


def solve(layout: Layout, progress: Callable[[float], None] | None = None) -> Solution:
    """Work out the best possible play on a layout. Raises TooLarge before doing any work.

    For example, `solve(read_layout("test_cases/p2/2.prob")).win_probability` is about 0.942.
    `progress` is told fractions that never fall, from 0 to 1.
    """
    states = count_states(layout)
    if states > MAX_STATES:
        raise TooLarge(f"the layout has {_readable(states)} states; the solver's limit is {MAX_STATES:,}")
    report = progress or (lambda _: None)
    report(0.0)
    win_probability, can_force_win = _best_play(layout, report)
    report(1.0)
    return Solution(win_probability, can_force_win, states)


def _best_play(layout: Layout, report: Callable[[float], None]) -> tuple[float, bool]:
    cells, ghosts = region_of(layout)
    if not layout.food.issubset(cells):
        return 0.0, False
    if not ghosts:
        return 1.0, True
    space = StateSpace(layout)
    forced = forced_wins(space)
    if forced[space.start]:
        return 1.0, True
    return best_win_probability(space, forced, report), False


def _readable(count: int) -> str:
    """Write a count of states for a message. Each food doubles it, so it can be too large for a float."""
    return f"{count:,}" if count < 10**15 else f"about {Decimal(count):.1e}"
