"""Your ghosts, for play.py. This runs beside your code."""

from __future__ import annotations

from random import Random
from typing import Any

from labs.arcade import State, load_maze
from labs.fuzzy.game import MAZE, RULES
from labs.fuzzy.senses import ghost_inputs


class Ghosts:
    def __init__(self, student: Any, rng: Random) -> None:
        self._p2, self._rng = student.p2, rng
        self._mazes = [load_maze(MAZE)]
        self._behaviours: dict[int, str] = {}

    def move(self, data: dict[str, Any], i: int) -> object:
        state = State.from_data(data, self._mazes, RULES)
        self._behaviours[i] = str(self._p2.ghost_behaviour(ghost_inputs(state, i)))[:12]
        return self._p2.ghost_move(state, i, self._rng)

    def behaviours(self) -> dict[int, str]:
        """Those chosen since this was last asked, by ghost."""
        chosen, self._behaviours = self._behaviours, {}
        return chosen
