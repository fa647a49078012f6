"""Fresh P1 and P3 cases, made so that each rule is put to the test several times."""

import random
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import count, cycle, islice

from grader.pacman.game.boards import populate, random_floor
from grader.pacman.game.rules import Turn, seeded_game, transcript
from grader.pacman.game.situations import AVOIDABLE_RULES, ENDINGS, Rule, hides_all_food, rules_in_game
from grader.student.pacman.checks.exact import ExactCase
from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import Variant

HIDDEN_CASES = 30
_EXAMPLES = 40
_LONG_GAME_TURNS = 40
_MOST_TRIES = 500  # then what is wanted is dropped: with few rules allowed it may be out of reach


class Trait(Enum):
    HIDES_ALL_FOOD = auto()
    LONG = auto()
    MOST_GHOSTS = auto()


Feature = Rule | Trait


@dataclass(frozen=True)
class PlayedCase(ExactCase):
    turns: list[Turn]

    @classmethod
    def of(cls, layout: Layout, turns: list[Turn]) -> "PlayedCase":
        return cls(layout, transcript(layout, turns), turns)


@dataclass(frozen=True)
class _Scale:
    seeds: range
    cells: range
    turns: range


# The seeds do not overlap, so no example is a hidden case.
_HIDDEN = _Scale(seeds=range(1000, 1_000_000), cells=range(8, 27), turns=range(8, 100))
_SMALL = _Scale(seeds=range(1000), cells=range(5, 10), turns=range(4, 17))


def hidden_cases(
    rng: random.Random, most_ghosts: int, allowed: frozenset[Rule], variant: Variant
) -> list[PlayedCase]:
    """Draw the hidden cases. None uses an avoidable rule that is not `allowed`.

    The rarer features come only in the cases made for them, so a slip costs much the same under any secret.
    """
    wishes = [*_features_to_show(allowed), Trait.LONG, Trait.MOST_GHOSTS]
    rare: set[Feature] = {Rule.STUCK_GHOST, Trait.HIDES_ALL_FOOD}
    return [
        _search(rng, _HIDDEN, variant, most_ghosts, wanted, unwanted=_forbidden(allowed) | rare - {wanted})
        for wanted in islice(cycle(wishes), HIDDEN_CASES)
    ]


@cache
def example_cases(most_ghosts: int, allowed: frozenset[Rule], variant: Variant) -> list[PlayedCase]:
    """Small cases, the same for every secret, on which feedback shows what a hidden case found."""
    rng = random.Random(most_ghosts)
    cases = [
        _search(rng, _SMALL, variant, most_ghosts, wanted, _forbidden(allowed))
        for wanted in islice(cycle(_features_to_show(allowed)), _EXAMPLES)
    ]
    return sorted(cases, key=lambda case: len(case.turns))


def _features_to_show(allowed: frozenset[Rule]) -> list[Feature]:
    rules: list[Feature] = [rule for rule in Rule if rule in allowed | ENDINGS | {Rule.EATING}]
    return [*rules, Trait.HIDES_ALL_FOOD] if Rule.GHOST_ON_FOOD in allowed else rules


def _forbidden(allowed: frozenset[Rule]) -> set[Feature]:
    return {*(AVOIDABLE_RULES - allowed), Rule.GHOST_GUARDS_FOOD}


def _search(
    rng: random.Random,
    scale: _Scale,
    variant: Variant,
    most_ghosts: int,
    wanted: Feature,
    unwanted: set[Feature],
) -> PlayedCase:
    tries = count()
    while True:
        insist = next(tries) < _MOST_TRIES
        floor = random_floor(
            rng, rng.choice(scale.cells), (rng.randint(2, 6), rng.randint(2, 8)), rng.random()
        )
        ghosts = most_ghosts if insist and wanted == Trait.MOST_GHOSTS else rng.randint(1, most_ghosts)
        layout = populate(rng, floor, ghosts, rng.randint(1, 1 + len(floor) // 4), rng.choice(scale.seeds))
        layout = layout and layout.under(variant)
        turns = seeded_game(layout, scale.turns.stop // (ghosts + 1)) if layout else []
        if layout and len(turns) in scale.turns and turns[-1].after.winner:
            features = _features(turns, most_ghosts)
            if (wanted in features or not insist) and features.isdisjoint(unwanted):
                return PlayedCase.of(layout, turns)


def _features(turns: list[Turn], most_ghosts: int) -> set[Feature]:
    traits = {
        Trait.HIDES_ALL_FOOD: any(map(hides_all_food, turns)),
        Trait.LONG: len(turns) >= _LONG_GAME_TURNS,
        Trait.MOST_GHOSTS: len(turns[0].before.ghosts) == most_ghosts,
    }
    return {*rules_in_game(turns), *(trait for trait, holds in traits.items() if holds)}
