"""The paper's four actions. An action is a plan, such as "go for a pill", that gives a move each tick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from labs.arcade import State
from labs.fuzzy.game import best, died, head_for, nearest_ghost

ACTIONS = ("pill", "power", "chase", "avoid")
PERSISTENCE_TICKS = 5
ALARM_STEPS = 2  # A ghost this close ends an action, and lets her step back.
AVOIDED_STEPS = 8  # Weighing farther ghosts too made the paper's Pac-Man hide in corners.


def filled_table(value: float) -> dict[tuple[int, str], float]:
    """An entry for each of the paper's 27 states and each action."""
    return {(state, action): value for state in range(1, 28) for action in ACTIONS}


def available(state: State) -> list[str]:
    """The actions that she may take. The last is always "chase" or "avoid"."""
    meals = [action for action, left in (("pill", state.pills), ("power", state.power_pills)) if left]
    return [*meals, "chase" if any(ghost.edible for ghost in state.ghosts) else "avoid"]


def move_for(state: State, action: str, rng: Random) -> str:
    moves = _allowed_moves(state)
    if action == "avoid":
        return head_for(state, state.power_pills or state.pills, _least_threatened(state, moves), rng)
    if action == "chase":
        ghost = nearest_ghost(state)
        return head_for(state, [ghost.cell] if ghost else [], moves, rng)
    return head_for(state, {"pill": state.pills, "power": state.power_pills}[action], moves, rng)


class Persistence:
    """Keeps to one action for five ticks, unless a ghost comes close or the action becomes impossible."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.action = ""  # The action behind the last move.
        self._ticks_left = 0

    def move(self, state: State, choose: Callable[[list[str]], str]) -> str:
        """Her next move. `choose(actions)` is called when it is time for a new action."""
        actions = available(state)
        if not self._ticks_left or self.action not in actions or _alarmed(state) or _just_placed(state):
            self.action, self._ticks_left = choose(actions), PERSISTENCE_TICKS
        self._ticks_left -= 1
        return move_for(state, self.action, self.rng)


def _alarmed(state: State) -> bool:
    steps = state.maze.distance[state.pacman]
    return any(steps[ghost.cell] <= ALARM_STEPS and not ghost.lair for ghost in state.ghosts)


def _just_placed(state: State) -> bool:
    return state.tick == state.level_began or died(state)


def _allowed_moves(state: State) -> Sequence[str]:
    if _alarmed(state) or _just_placed(state):
        return state.legal_moves()
    return state.maze.onward[state.pacman][state.heading]


def _least_threatened(state: State, moves: Sequence[str]) -> list[str]:
    """The moves that lower the threat from nearby ghosts or, if none does, those that raise it least."""
    distance, ends = state.maze.distance, state.maze.neighbours[state.pacman]
    near = [
        ghost.cell
        for ghost in state.ghosts
        if ghost.dangerous and distance[state.pacman][ghost.cell] <= AVOIDED_STEPS
    ]

    def threat(cell: int) -> float:
        return round(sum(1 / (distance[cell][ghost] + 0.5) for ghost in near), 12)

    now = threat(state.pacman)
    return [move for move in moves if threat(ends[move]) < now] or best(
        moves, lambda move: -threat(ends[move])
    )
