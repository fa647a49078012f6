"""Problem 4's games. The state and the ghosts' rng stay on this side: the agent is sent observations."""

from __future__ import annotations

from grader.student.lab import Game
from labs.arcade import Observation, State
from labs.hidden_ghosts.escapes import play_escape
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.pictures import record_escape, record_game


def marked_game(game: Game) -> float:
    return _referee(game, ask_for_beliefs=False)


def practice_game(game: Game) -> float:
    """Its replay also shows what the agent believes, which doubles the calls."""
    return _referee(game, ask_for_beliefs=True)


def _referee(game: Game, ask_for_beliefs: bool) -> float:
    states: list[State] = []
    beliefs: list[object] = []
    game.replay = lambda: record_game(states, beliefs) if states else None
    player = game.seat()

    def choose(obs: Observation) -> str:
        move = player.choose(states[-1].legal_moves(), "move", obs)
        if ask_for_beliefs:
            beliefs.append(player.call("heat"))
        return move

    for state in play(load_mazes(), choose, game.rng):
        states.append(state)
    return states[-1].score


def escape(game: Game) -> float:
    """1 if she gets out of a tight spot."""
    states: list[State] = []
    game.replay = lambda: record_escape(states) if states else None
    player = game.seat()
    spot = game.setup[game.number % len(game.setup)]
    for state in play_escape(spot, lambda obs: player.choose(states[-1].legal_moves(), "move", obs)):
        states.append(state)
    return float(not states[-1].over)
