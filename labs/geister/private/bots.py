"""The bots that a class is marked against, which the course secret makes from the public ones."""

import random

from labs.geister.game.bots import BOTS, Bot, Habits, corpus
from labs.geister.referee import League

# Enough to spoil numbers copied from the kit; little enough that every secret is about as hard.
HABIT_CHANGE = 0.5
ARRANGEMENT_CHANGE = 0.25


def altered_bots(rng: random.Random) -> list[Bot]:
    """Each answers to another's name, so that only the corpus can tell a player what to expect."""

    def nudged(habits: Habits) -> Habits:
        return Habits(*(weight + rng.uniform(-HABIT_CHANGE, HABIT_CHANGE) for weight in habits))

    models = list(BOTS)
    while any(model is bot for model, bot in zip(models, BOTS, strict=True)):
        rng.shuffle(models)
    return [
        model._replace(
            name=bot.name,
            good=nudged(model.good),
            bad=nudged(model.bad),
            bad_in_front=model.bad_in_front + rng.uniform(-ARRANGEMENT_CHANGE, ARRANGEMENT_CHANGE),
        )
        for model, bot in zip(models, BOTS, strict=True)
    ]


def altered_league(rng: random.Random) -> League:
    bots = altered_bots(rng)
    return League(bots, corpus(rng, bots))
