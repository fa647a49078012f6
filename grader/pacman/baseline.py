"""The player that the pass lines are set by. It is frozen: any change to it moves every line."""

import random

from grader.pacman.rules import State, Strategy
from grader.student.pacman.layout import manhattan
from grader.student.pacman.variant import Cell


def baseline_player(rng: random.Random) -> Strategy:
    """Keep out of the ghosts' reach; then head for the nearest food, ignoring walls; then toss a coin."""

    def choose(state: State) -> str:
        def drawback(cell: Cell) -> tuple[int, int]:
            nearest_ghost = min(manhattan(cell, ghost) for ghost in state.ghosts)
            return -min(nearest_ghost, 2), min(manhattan(cell, food) for food in state.food)

        drawbacks = {move: drawback(cell) for move, cell in state.layout.exits[state.pacman].items()}
        least = min(drawbacks.values())
        return rng.choice([move for move in drawbacks if drawbacks[move] == least])

    return choose
