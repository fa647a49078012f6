"""The model that problem 4 is given: the real game, for the search of problem 2."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from labs.snake import game
from labs.snake.game import State, Values

ITERATIONS = 100  # the budget for one move


class OverBudget(Exception):
    """A search asked for more iterations than one move allows."""


class SnakeModel:
    """Both snakes choose at once, and playouts are random. Each call of `sample` spends an iteration."""

    def __init__(self, state: State, budget: int = ITERATIONS) -> None:
        self._state, self._budget, self._spent = state, budget, 0

    def sample(self, rng: Random) -> State:
        if self._spent == self._budget:
            raise OverBudget(f"one move may call model.sample() {self._budget} times, and no more")
        self._spent += 1
        return self._state

    def players(self, state: State) -> Sequence[int]:
        return () if state.result else (0, 1)

    def actions(self, state: State, player: int) -> Sequence[str]:
        return game.choices(state, player)

    def step(self, state: State, joint: tuple[str, ...], rng: Random) -> State:
        return game.step(state, joint)

    def playout(self, state: State, depth: int, rng: Random) -> Values:
        return game.random_playout(state, rng)
