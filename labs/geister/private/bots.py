"""The bots that a class is marked against, which the course secret makes from the public ones."""

import random

from labs.geister.game.bots import BOTS, Bot, Habits, corpus
from labs.geister.referee import READABLE, League

# It is the new names that spoil numbers copied from the kit. Larger changes of weight would make some
# secrets harder than others: at 0.5, a player's share of right captures has an SD of up to 6%.
HABIT_CHANGE = 0.1
ARRANGEMENT_CHANGE = 0.05


def altered_bots(rng: random.Random) -> dict[str, Bot]:
    """The altered bots, by their public names.

    Each answers to another's name, so that only the corpus can tell a player what to expect.
    """

    def nudged(habits: Habits) -> Habits:
        return Habits(*(weight + rng.uniform(-HABIT_CHANGE, HABIT_CHANGE) for weight in habits))

    models = list(BOTS)
    while any(model is bot for model, bot in zip(models, BOTS, strict=True)):
        rng.shuffle(models)
    return {
        model.name: model._replace(
            name=bot.name,
            good=nudged(model.good),
            bad=nudged(model.bad),
            bad_in_front=model.bad_in_front + rng.uniform(-ARRANGEMENT_CHANGE, ARRANGEMENT_CHANGE),
        )
        for model, bot in zip(models, BOTS, strict=True)
    }


def altered_league(rng: random.Random) -> League:
    altered = altered_bots(rng)
    bots = list(altered.values())
    return League(bots, corpus(rng, bots), [altered[name] for name in READABLE])
