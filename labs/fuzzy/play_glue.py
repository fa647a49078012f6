"""Your ghosts, for play.py. This runs beside your code."""

from __future__ import annotations

from random import Random
from typing import Any

from labs.arcade import State, load_maze
from labs.fuzzy.game import MAZE, RULES
from labs.fuzzy.transcript import transcribe


class Ghosts:
    def __init__(self, student: Any, rng: Random) -> None:
        self._p2, self._rng = student.p2, rng
        self._mazes = [load_maze(MAZE)]

    def reply(self, data: dict[str, Any], her_move: str) -> str:
        """One tick, as a line of a transcript."""
        state = State.from_data(data, self._mazes, RULES)
        return next(transcribe(state, lambda _: her_move, self._p2, self._rng))
