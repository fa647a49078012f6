"""Problem 4's games. The state and the ghosts' rng stay on this side: the agent is sent observations."""

from __future__ import annotations

from contextlib import suppress

from grader.student.lab import Game
from grader.student.lab.link import Stop
from labs.arcade import Observation, State, observe
from labs.hidden_ghosts.escapes import play_escape
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.pictures import record_escape, record_game


def whole_game(game: Game) -> float:
    states: list[State] = []
    game.replay = lambda: record_game(states, _beliefs_along(game, states)) if states else None
    player = game.seat()

    def choose(obs: Observation) -> str:
        return player.choose(states[-1].legal_moves(), "move", obs)

    for state in play(load_mazes(), choose, game.rng):
        states.append(state)
    return states[-1].score


def _beliefs_along(game: Game, states: list[State]) -> list[object]:
    """For the replay alone. Beliefs are slow to send, so the agent is shown the game again to get them."""
    beliefs = []
    with suppress(Stop):
        player = game.seat(True)  # for a replay, so it prints nothing
        for state in states[:-1]:
            beliefs.append(player.call("heat_after", observe(state)))
    return beliefs


def escape(game: Game) -> float:
    """1 if she gets out of a tight spot."""
    states: list[State] = []
    game.replay = lambda: record_escape(states) if states else None
    player = game.seat()
    spot = game.setup[game.number % len(game.setup)]
    for state in play_escape(spot, lambda obs: player.choose(states[-1].legal_moves(), "move", obs)):
        states.append(state)
    return float(not states[-1].over)
