"""The paper's agent, put together from the answers to problems 2 and 3."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from labs.snake.game import CELLS, State, choices
from labs.snake.model import ITERATIONS

Player = Callable[[State, int, Random], str]  # (state, me, rng) -> move

EXPLORATION = math.sqrt(2)
NO_DEPTH_LIMIT = len(CELLS)  # every step takes a cell


@dataclass(frozen=True)
class PaperAgent:
    search: Callable[..., Any]
    make_model: Callable[..., Any]
    kind: str = "alternating"
    iterations: int = ITERATIONS

    def __call__(self, state: State, me: int, rng: Random) -> str:
        moves = choices(state, me)
        if len(moves) == 1:
            return moves[0]
        model = self.make_model(state, me, self.kind)
        table = self.search(model, self.iterations, rng, EXPLORATION, NO_DEPTH_LIMIT)[me]
        action: str = max(sorted(table), key=lambda action: table[action][0])
        return action[0]  # an action of the joint tree is our move, then the opponent's
