"""Fresh P1 and P3 cases, made so that each rule is put to the test several times."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

from grader.pacman.boards import populate, random_floor
from grader.pacman.rules import Turn, seeded_game, transcript
from grader.pacman.situations import AVOIDABLE_RULES, ENDINGS, Rule, hides_all_food, rules_in_game
from grader.student.layout import Layout

HIDDEN_CASES = 30
_EXAMPLES = 40

Goal = Callable[[list[Turn]], bool]


@dataclass(frozen=True)
class ExactCase:
    layout: Layout
    turns: list[Turn]

    @property
    def expected(self) -> str:
        return transcript(self.layout, self.turns)


def hidden_cases(rng: random.Random, most_ghosts: int, allowed: frozenset[Rule]) -> list[ExactCase]:
    """No case uses an avoidable rule that is not `allowed`. Their seeds differ from the examples'."""
    goals = [
        *_goals(allowed),
        lambda turns: len(turns) >= 60,
        lambda turns: len(turns[0].before.ghosts) == most_ghosts,
    ]
    return [
        _search(
            rng,
            goal,
            most_ghosts,
            allowed,
            seeds=range(1000, 1_000_000),
            cells=range(8, 31),
            turns=range(8, 200),
        )
        for goal in islice(cycle(goals), HIDDEN_CASES)
    ]


@cache
def example_cases(most_ghosts: int, allowed: frozenset[Rule]) -> list[ExactCase]:
    """Small cases, the same for every secret, on which feedback shows what a hidden case found."""
    rng = random.Random(most_ghosts)
    cases = [
        _search(rng, goal, most_ghosts, allowed, seeds=range(1000), cells=range(5, 10), turns=range(4, 17))
        for goal in islice(cycle(_goals(allowed)), _EXAMPLES)
    ]
    return sorted(cases, key=lambda case: len(case.turns))


def _goals(allowed: frozenset[Rule]) -> list[Goal]:
    def shows(rule: Rule) -> Goal:
        return lambda turns: rule in rules_in_game(turns)

    goals = [shows(rule) for rule in Rule if rule in allowed | ENDINGS | {Rule.EATING}]
    if Rule.GHOST_ON_FOOD in allowed:
        goals.append(lambda turns: any(map(hides_all_food, turns)))
    return goals


def _search(
    rng: random.Random,
    goal: Goal,
    most_ghosts: int,
    allowed: Iterable[Rule],
    seeds: range,
    cells: range,
    turns: range,
) -> ExactCase:
    forbidden = AVOIDABLE_RULES.difference(allowed) | {Rule.GHOST_GUARDS_FOOD}
    while True:
        floor = random_floor(rng, rng.choice(cells), (rng.randint(2, 6), rng.randint(2, 8)), rng.random())
        food = rng.randint(1, 1 + len(floor) // 4)
        layout = populate(rng, floor, rng.randint(1, most_ghosts), food, rng.choice(seeds))
        game = seeded_game(layout, max_rounds=turns.stop // 2) if layout else []
        is_usable = len(game) in turns and game[-1].after.winner and forbidden.isdisjoint(rules_in_game(game))
        if layout and is_usable and goal(game):
            return ExactCase(layout, game)
