"""The referee of the check that a learner learns. Two copies of it are trained on opposite prices.

They start alike and meet the same drills, so only the rewards can set them apart. The signs of the prices
are drawn by a coin, so code that makes no use of the rewards wins at most half of its games.
"""

from __future__ import annotations

from random import Random

from grader.student.lab import Game
from grader.student.lab.link import Stop
from labs.arcade import State
from labs.arcade.replay import record
from labs.fuzzy.drills import Prices, draw_prices, play_drills


def play(game: Game) -> float:
    """1 if, at the prices drawn, the twin who was trained on them earns more in the tests than the other."""
    prices, seed = draw_prices(game.rng), game.rng.getrandbits(64)
    taught, misled = (_tests(game, each, seed) for each in (prices, prices.opposite()))
    earned, rival = _earnings(taught, prices), _earnings(misled, prices)
    worth = "Pills {:+}, power pills {:+}, ghosts {:+}".format(*prices)
    title = f"Twins ({worth}. Her tests earned {earned:,}, her twin's {rival:,})"
    game.replay = lambda: record(taught[0], title=title)
    if taught == misled:
        raise Stop(
            "learned-nothing",
            "Twins trained on opposite prices made the very same moves in their tests. "
            "What act() does must depend on the rewards that learn() was given.",
        )
    return earned > rival


def _tests(game: Game, prices: Prices, seed: int) -> list[list[State]]:
    """Train a new learner on these prices, and play its test drills."""
    twin = game.seat()
    twin.call("train", tuple(prices))

    def show(state: State, training: bool) -> str:
        return "" if state.over else twin.choose(state.legal_moves(), "move", state.to_data())

    return list(play_drills(show, Random(seed)))


def _earnings(drills: list[list[State]], prices: Prices) -> int:
    return sum(prices.earned(state) for states in drills for state in states)
