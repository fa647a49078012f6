"""Your beliefs, for play.py. This runs beside your code."""

from __future__ import annotations

from random import Random
from typing import Any

from labs.arcade import Observation
from labs.hidden_ghosts.game import load_mazes
from labs.hidden_ghosts.memory import Memory, heat


class Beliefs:
    def __init__(self, student: Any, rng: Random) -> None:
        self._memory = Memory(load_mazes(), student.p1.update_belief)

    def after(self, obs: Observation) -> list[dict[int, float]]:
        self._memory.update(obs)
        return [heat(ghost) for ghost in self._memory.belief]
