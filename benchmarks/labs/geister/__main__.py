"""python -m benchmarks.labs.geister [--quick] [learners] [play] [secrets] [marks]"""

import random

from benchmarks.labs.figures import is_quick, print_bars, print_marks, run_parts
from benchmarks.labs.geister import experiment, matches
from labs.geister.game.bots import corpus
from labs.geister.private.learners import LEARNERS
from tests.fixtures.geister_answers import PLAYERS

QUICK = is_quick()
OTHERS = (
    "moves without its guesses",
    "guesses well, and moves by the count",
    "a rule of thumb in place of learning",
    "runner",
    "pooled tree",
    "learns the public bots",
    "wants the bad pieces",
    "takes only what it is sure of",
    "hunter with a tree per bot",
)


def learners() -> bool:
    games = corpus(random.Random(0))
    experiment.compare_learners(
        experiment.fixed_sample(games, 20 if QUICK else 100), [*LEARNERS], per_bot=False
    )
    results = experiment.compare_learners(games, ["CART"] if QUICK else [*LEARNERS], per_bot=True)
    experiment.print_strangers(games)
    return print_bars(experiment.accuracy_bars(games, results))


def play() -> bool:
    matches.print_guesses(48 if QUICK else 800)
    return print_bars(matches.win_bars(48 if QUICK else 400))


def secrets() -> bool:
    return matches.print_secrets(*((2, 48) if QUICK else (10, 1600)))


def marks() -> None:
    print_marks("geister", {name: PLAYERS[name] for name in OTHERS[: 1 if QUICK else None]}, quick_games=48)


if __name__ == "__main__":
    run_parts(learners, play, secrets, marks)
