"""The rules of two-player snake.

The board is 10 by 10 and wraps round. Each turn both snakes move at once: forward, left or right.
Tails never move. A snake that enters a taken cell crashes, and loses. If both crash, or both enter
the same cell, the game is a draw. Snake A is player 0 and B is player 1: `me` faces `1 - me`.
"""

from __future__ import annotations

from random import Random
from typing import NamedTuple

Cell = tuple[int, int]  # (row, column), from the top left
Values = tuple[float, float]  # what something is worth to player 0, and to player 1

SIZE = 10
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}
BACK = {"E": "W", "N": "S", "S": "N", "W": "E"}
CELLS = [(row, column) for row in range(SIZE) for column in range(SIZE)]
NEXT = {  # NEXT[cell][move] is where the move leads
    (row, column): {
        move: ((row + down) % SIZE, (column + right) % SIZE) for move, (down, right) in STEPS.items()
    }
    for row, column in CELLS
}
_WAYS = {  # _WAYS[cell][heading] lists each legal move with the cell that it enters
    cell: {heading: [way for way in NEXT[cell].items() if way[0] != BACK[heading]] for heading in STEPS}
    for cell in CELLS
}

NAMES = "AB"
WINS = ((1.0, 0.0), (0.0, 1.0))  # WINS[player] is the result when that player wins
DRAW = (0.5, 0.5)


class State(NamedTuple):
    heads: tuple[Cell, Cell]
    headings: tuple[str, str]  # each snake's last move
    taken: frozenset[Cell]  # both snakes, heads included
    result: Values | None = None  # WINS[0], WINS[1] or DRAW, once the game is over


class Problem(NamedTuple):
    """One game for problem 1 to play."""

    start: State
    seed: int


def legal_moves(state: State, player: int) -> list[str]:
    """Forward, left and right, in the order E, N, S, W."""
    return [move for move in STEPS if move != BACK[state.headings[player]]]


def safe_moves(state: State, player: int) -> list[str]:
    """The legal moves that enter a free cell, in the order E, N, S, W."""
    ways = _WAYS[state.heads[player]][state.headings[player]]
    return [move for move, cell in ways if cell not in state.taken]


def choices(state: State, player: int) -> list[str]:
    """The moves worth considering: the safe ones, or just forward for a snake that is trapped."""
    return safe_moves(state, player) or [state.headings[player]]


def step(state: State, moves: tuple[str, ...]) -> State:
    """The state after player 0 makes moves[0] and player 1 makes moves[1]."""
    move_0, move_1 = moves
    heads = NEXT[state.heads[0]][move_0], NEXT[state.heads[1]][move_1]
    crashed_0, crashed_1 = heads[0] in state.taken, heads[1] in state.taken
    result = DRAW if heads[0] == heads[1] else _result(crashed_0, crashed_1)
    return State(heads, (move_0, move_1), state.taken.union(heads), result)


def _result(crashed_0: bool, crashed_1: bool) -> Values | None:
    if crashed_0:
        return DRAW if crashed_1 else WINS[1]
    return WINS[0] if crashed_1 else None


def random_playout(state: State, rng: Random) -> Values:
    """The result when both snakes make random safe moves to the end. A finished game keeps its own."""
    if state.result:
        return state.result
    # A search spends most of its time here, so this changes one set and builds no states.
    taken = set(state.taken)
    (head_0, head_1), (heading_0, heading_1) = state.heads, state.headings
    while True:
        safe_0 = [way for way in _WAYS[head_0][heading_0] if way[1] not in taken]
        safe_1 = [way for way in _WAYS[head_1][heading_1] if way[1] not in taken]
        if not safe_0:
            return WINS[1] if safe_1 else DRAW
        if not safe_1:
            return WINS[0]
        (heading_0, head_0), (heading_1, head_1) = rng.choice(safe_0), rng.choice(safe_1)
        if head_0 == head_1:
            return DRAW
        taken.add(head_0)
        taken.add(head_1)


def random_start(rng: Random) -> State:
    """Heads an even distance apart, and at least 4. At an odd distance they could never meet."""
    while True:
        a, b = rng.sample(CELLS, 2)
        if distance(a, b) >= 4 and distance(a, b) % 2 == 0:
            return State((a, b), (rng.choice(list(STEPS)), rng.choice(list(STEPS))), frozenset((a, b)))


def distance(a: Cell, b: Cell) -> int:
    """The fewest moves from one cell to the other on an empty board."""
    return sum(min((x - y) % SIZE, (y - x) % SIZE) for x, y in zip(a, b))
