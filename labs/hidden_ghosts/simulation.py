"""The game as Pac-Man imagines it, and the budget for imagining it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from labs.arcade import Maze, Observation, State, advance
from labs.hidden_ghosts.game import RULES
from labs.hidden_ghosts.memory import Memory

ITERATIONS = 30  # Per tick. This stands for the competition's 40 ms.

# Nothing is left to chance, and there is no extra life: with one life, the first death ends a simulation.
IMAGINED_RULES = replace(RULES, reversal_chance=0, extra_life_at=0)


class Weights(NamedTuple):
    score: float = 1
    time: float = 1
    level: float = 1000


class Settings(NamedTuple):
    """What the thesis varies in its experiments."""

    tree_depth: int = 8
    playout_depth: int = 62  # Counted from the root.
    weights: Weights = Weights()


THESIS = Settings()


def simulate(state: State, move: str, rng: Random) -> None:
    """Play one imagined tick, in place. The ghosts know where she is: they chase her, or flee if edible."""
    advance(state, move, _chase_or_flee, rng)


def _chase_or_flee(state: State, index: int, rng: Random) -> str:
    ghost = state.ghosts[index]
    return _best_turn(state.maze, ghost.cell, ghost.heading, state.pacman, ghost.edible > 0)


@cache
def _best_turn(maze: Maze, cell: int, heading: str, pacman: int, fleeing: bool) -> str:
    choose = maze.away_from if fleeing else maze.towards
    return choose(cell, pacman, maze.onward[cell][heading])


class OverBudget(Exception):
    """More samples were asked for than one tick allows."""


class Model:
    """One tick's game for the tree search. Pac-Man is player 0, and the ghosts are part of the world.

    A search also needs `actions` and `playout`. Those are the agent's to choose.
    """

    def __init__(
        self, obs: Observation, memory: Memory, determinise: Callable[[Observation, Memory, Random], State]
    ) -> None:
        self.obs, self.memory = obs, memory
        self._determinise = determinise
        self._samples_left = ITERATIONS

    def sample(self, rng: Random) -> State:
        """A fresh guess at the whole state, drawn from the memory as it is now."""
        if not self._samples_left:
            raise OverBudget(f"model.sample may be called {ITERATIONS} times in one tick.")
        self._samples_left -= 1
        return self._determinise(self.obs, self.memory, rng)

    def players(self, state: State) -> tuple[int, ...]:
        return () if state.over else (0,)

    def step(self, state: State, joint: tuple[str, ...], rng: Random) -> State:
        """Changes the state and returns it. No copy is needed, because every iteration has its own sample."""
        simulate(state, joint[0], rng)
        return state
