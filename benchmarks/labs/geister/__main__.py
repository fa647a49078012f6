"""python -m benchmarks.labs.geister [--quick] [learners] [play] [secrets] [marks]"""

import random
import sys

from benchmarks.labs.figures import is_quick, print_bars, print_markings
from benchmarks.labs.geister import experiment, matches
from benchmarks.labs.geister.answers import player
from grader.lab.trying import edited, mistakes, model_answer, starters
from labs.geister.game.bots import corpus
from labs.geister.private.learners import LEARNERS

QUICK = is_quick()


def learners() -> None:
    games = corpus(random.Random(0))
    experiment.compare_learners(
        experiment.fixed_sample(games, 20 if QUICK else 100), [*LEARNERS], per_bot=False
    )
    results = experiment.compare_learners(games, ["CART"] if QUICK else [*LEARNERS], per_bot=True)
    print_bars(experiment.accuracy_bars(games, results))
    experiment.print_strangers(games)


def play() -> None:
    print_bars(matches.win_bars(48 if QUICK else 400))
    matches.print_guesses(48 if QUICK else 800)


def secrets() -> None:
    matches.print_secrets(*((2, 48) if QUICK else (16, 800)))


def marks() -> None:
    model = model_answer("geister")
    wrong = {code: mistake.edits for code, mistake in mistakes("geister").items()}
    players = ["pooled tree", "learns the public bots", "runner", "wants the bad pieces"][
        : 1 if QUICK else None
    ]
    answers = {
        "model answer": model,
        "starters": starters("geister"),
        **{code: edited(model, *edits) for code, edits in wrong.items()},
        **{name: player(name) for name in players},
    }
    only = {code: [edits[0].file.removesuffix(".py")] for code, edits in wrong.items()}
    print_markings("geister", answers, 48 if QUICK else None, only | {name: ["p4"] for name in players})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (learners, play, secrets, marks)}
    asked = [word for word in sys.argv[1:] if word != "--quick"]
    if not set(asked) <= parts.keys():
        sys.exit(f"usage: {__doc__}")
    for name in asked or parts:
        parts[name]()
