"""The referee of the check that a learner learns. Two copies of it are trained on opposite prices.

They start alike and meet the same drills, so only the rewards can set them apart. The signs of the prices
are drawn by a coin, so code that makes no use of the rewards wins at most half of its games.

A switch between two fixed policies would pass that. So more copies, the twins' sisters, are then trained on
prices with a twin's signs but other sizes, until one plays like neither twin. Two policies cannot give
three ways to play, whatever switches them. Nor can any number of policies that are picked by the signs.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from grader.student.lab import Game, Illegal, Player
from grader.student.lab.link import Stop
from labs.arcade import State
from labs.arcade.replay import record
from labs.fuzzy.drills import QUIZ_POSITIONS, Prices, draw_prices, play_drills

# Each makes some foods matter far more than the rest. Those that tell most learners apart come first.
SISTERS_PRICES = (
    Prices(-2000, 5, 5),
    Prices(2, -2000, -2000),
    Prices(-2, 20, 2000),
    Prices(-2, 2000, 20),
    Prices(2, -20, -2000),
    Prices(2, -2000, -20),
    Prices(2000, -5, -5),
    Prices(-2, 2, 2000),
    Prices(-2, 2000, 2),
    Prices(-2000, 2000, 2),
)
# In a position of the quiz, one learner must choose some move this many more times than another to differ
# from it. Two that toss a coin there do so 3 times in 10,000.
CLEAR_GAP = 9

Answers = tuple[tuple[str, ...], ...]  # The moves that a learner chose in each position of the quiz.


class Twin(NamedTuple):
    answers: Answers
    tests: list[list[State]]


def play(game: Game) -> float:
    """1 if, at the prices drawn, the twin who was trained on them earns more in the tests than the other."""
    prices = draw_prices(game.rng)
    training_seed, quiz_seed, test_seed = (game.rng.getrandbits(64) for _ in range(3))

    def twin(prices: Prices) -> Twin:
        learner = _trained(game, prices, training_seed)
        return Twin(_answers(learner, quiz_seed), _tests(learner, test_seed))

    taught, misled = twin(prices), twin(prices.opposite())
    earned, rival = _earnings(taught.tests, prices), _earnings(misled.tests, prices)
    worth = "Pills {:+}, power pills {:+}, ghosts {:+}".format(*prices)
    title = f"Twins ({worth}. Her tests earned {earned:,}, her twin's {rival:,})"
    game.replay = lambda: record(taught.tests[0], title=title)
    if taught.tests == misled.tests:
        raise Stop(
            "learned-nothing",
            "We trained two learners on opposite prices. They made the same moves in their tests. "
            "What act() does must depend on the rewards that learn() was given.",
        )
    if earned <= rival:
        return 0
    if not any(
        differ(her, taught.answers) and differ(her, misled.answers) for her in _sisters(game, quiz_seed)
    ):
        raise Stop(
            "only-two-ways",
            f"Your learner was trained on {len(SISTERS_PRICES)} more sets of prices, large and small. "
            "Each time it played just like one of the twins. It must learn how much each choice is worth. "
            "A switch between fixed ways to play is not enough.",
        )
    return 1


def differ(one: Answers, other: Answers) -> bool:
    """Whether two learners chose differently somewhere in the quiz, by more than chance."""
    return any(
        abs(hers.count(move) - theirs.count(move)) >= CLEAR_GAP
        for hers, theirs in zip(one, other)
        for move in "ENSW"
    )


def _sisters(game: Game, quiz_seed: int) -> Iterator[Answers]:
    """Each has drills of her own, so that a learner that keeps only the signs of its rewards differs too."""
    for prices in SISTERS_PRICES:
        yield _answers(_trained(game, prices, game.rng.getrandbits(64)), quiz_seed)


def _trained(game: Game, prices: Prices, seed: int) -> Player:
    learner = game.seat()
    learner.call("train", tuple(prices), seed)
    return learner


def _answers(learner: Player, seed: int) -> Answers:
    answers = learner.call("quiz", seed)
    if not (
        isinstance(answers, tuple)
        and len(answers) == QUIZ_POSITIONS
        and all(isinstance(moves, tuple) for moves in answers)
    ):
        raise Illegal("The quiz gave no moves. Does your code change the modules in labs?")
    return answers


def _tests(learner: Player, seed: int) -> list[list[State]]:
    def show(state: State, training: bool) -> str:
        return "" if state.over else learner.choose(state.legal_moves(), "move", state.to_data())

    return list(play_drills(show, Random(seed)))


def _earnings(drills: list[list[State]], prices: Prices) -> int:
    return sum(prices.earned(state) for states in drills for state in states)
