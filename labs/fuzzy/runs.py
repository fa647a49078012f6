"""A run: one learner plays its training games, then its test games."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple, Protocol

from labs.arcade import GhostPolicy, State, advance
from labs.fuzzy.game import new_game, reward

TRAINING_GAMES = 60
TEST_GAMES = 10


class Learner(Protocol):
    def act(self, obs: State, training: bool) -> str: ...

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None: ...


class Played(NamedTuple):
    """One game. The ghosts' seed and her moves are enough to play it again."""

    training: bool
    seed: int
    moves: str
    score: int


class Coach:
    """Shows a learner each state of a game in turn, and tells it in training what its last move earned."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self._last: tuple[State, str] | None = None

    def show(self, obs: State, training: bool) -> str:
        """The learner's move, or "" when the game is over."""
        if self._last:
            before, move = self._last
            self.learner.learn(before, move, reward(before, obs), obs)
        move = "" if obs.over else self.learner.act(obs, training)
        self._last = (obs, move) if training and not obs.over else None
        return move


def play_run(
    show: Callable[[State, bool], str],
    ghost_move: GhostPolicy,
    rng: Random,
    training_games: int = TRAINING_GAMES,
    test_games: int = TEST_GAMES,
) -> Iterator[Played]:
    """`show` is a coach's, and is given copies. It may be in another process."""
    for number in range(training_games + test_games):
        training, seed = number < training_games, rng.getrandbits(64)
        state, ghosts_rng, moves = new_game(), Random(seed), []
        while not state.over:
            moves.append(show(state.copy(), training))
            advance(state, moves[-1], ghost_move, ghosts_rng)
        show(state.copy(), training)
        yield Played(training, seed, "".join(moves), state.score)


def run_score(games: Iterable[Played]) -> float:
    """The mean score of the test games."""
    return fmean(game.score for game in games if not game.training)
