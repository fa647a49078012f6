"""The paper's two players that do not learn."""

from __future__ import annotations

from random import Random

from labs.arcade import Maze, State
from labs.fuzzy.actions import Persistence


class RandomActions:
    """Takes any available action."""

    def __init__(self, maze: Maze, rng: Random) -> None:
        self.rng = rng
        self.persistence = Persistence(rng)

    def choose(self, actions: list[str]) -> str:
        return self.rng.choice(actions)

    def act(self, obs: State, training: bool) -> str:
        return self.persistence.move(obs, self.choose)

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None:
        pass


class Shy(RandomActions):
    """Chases when she can, and otherwise avoids."""

    def choose(self, actions: list[str]) -> str:
        return "chase" if "chase" in actions else "avoid"
