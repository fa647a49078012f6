"""The paper's learner: problems 1 and 3 over the paper's four actions."""

from dataclasses import dataclass
from functools import cache
from random import Random

from labs.arcade import Maze, State
from labs.fuzzy import game
from labs.fuzzy.actions import Persistence, available, filled_table
from labs.fuzzy.solutions import p1, p3

Step = tuple[p3.Active, str, float, p3.Active, list[str]]  # What `update` takes, after the tables.

_active_states = cache(p1.active_states)


@dataclass(frozen=True)
class Settings:
    epsilon: float = 0.1  # The chance of a random action in training.
    initial_q: float = 0
    peaks: tuple[float, float, float] = (5, 12, 25)
    points_factor: float = 1
    each_tick: bool = False  # Update every tick, and not once for each action. The paper does not say.


EPSILON_GREEDY = Settings()
OPTIMISTIC = Settings(initial_q=500)


class PaperLearner:
    def __init__(self, maze: Maze, rng: Random, settings: Settings = EPSILON_GREEDY) -> None:
        self.rng, self.settings = rng, settings
        self.q, self.counts = filled_table(settings.initial_q), filled_table(0)
        self.persistence = Persistence(rng)
        self._step_began: State | None = None

    def act(self, obs: State, training: bool) -> str:
        def choose(actions: list[str]) -> str:
            self._end_step(obs)
            if training and self.rng.random() < self.settings.epsilon:
                return self.rng.choice(actions)
            active = self._active(obs)
            return game.best(actions, lambda action: p3.q_value(self.q, active, action))[0]

        return self.persistence.move(obs, choose)

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None:
        self._step_began = self._step_began or obs
        if self.settings.each_tick or game.died(next_obs) or next_obs.over:
            self._end_step(next_obs)

    def _end_step(self, obs: State) -> None:
        if self._step_began:
            self.update(self.transition(self._step_began, obs))
            self._step_began = None

    def update(self, step: Step) -> None:
        p3.update(self.q, self.counts, *step)

    def transition(self, obs: State, next_obs: State) -> Step:
        """The step that the last action took, over one tick or several."""
        return (
            self._active(obs),
            self.persistence.action,
            game.reward(obs, next_obs, self.settings.points_factor),
            self._active(next_obs),
            [] if game.died(next_obs) else available(next_obs),
        )

    def _active(self, obs: State) -> dict[int, float]:
        return _active_states(game.distances(obs), self.settings.peaks)
