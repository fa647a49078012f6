"""The cases of problems 1 to 3."""

from collections.abc import Iterator
from random import Random
from typing import Any

from labs.arcade import advance
from labs.fuzzy.actions import ACTIONS
from labs.fuzzy.game import MAZE, died, new_game
from labs.fuzzy.glue import Case
from labs.fuzzy.private.paper import PaperLearner
from labs.fuzzy.senses import Inputs
from labs.fuzzy.solutions import p1, p2

_STEPS_ROUND_A_DEATH = 12

# Public games with what is rare, so that no hidden game is the first to show it: a hunter at the door while
# an earlier ghost is in the lair; a defender on its centre; a power pill that would tip the choice of area.
RARE_GAMES = [{"maze": "small", "seed": 18, "ticks": 100}, {"maze": MAZE, "seed": 3, "ticks": 300}]


def memberships(rng: Random) -> Iterator[Case]:
    for _ in range(3):
        a, b, c = peaks = _peaks(rng)
        between = [round(rng.uniform(low, high), 2) for low, high in ((0, a), (a, b), (b, c), (c, 2 * c))]
        for x in (*between, rng.choice(peaks), None):
            yield {"x": x, "peaks": peaks}


def active_states(rng: Random) -> Iterator[Case]:
    for number in range(18):
        peaks = _peaks(rng)
        distances: list[int | None] = [rng.randint(peaks[0], peaks[2]) for _ in range(3)]
        if number % 3 == 0:
            distances[rng.randrange(3)] = rng.choice([None, 0, 60])
        yield {"distances": distances, "peaks": peaks}


def _peaks(rng: Random) -> tuple[int, int, int]:
    a = rng.randint(1, 8)
    b = a + rng.randint(3, 12)
    return a, b, b + rng.randint(3, 15)


def ghost_inputs(rng: Random) -> Iterator[Case]:
    """As many for each behaviour, so that no constant answer does well, and a few edible ghosts."""
    for behaviour in ("hunt", "shy", "defend", "random") * 20:
        while p2.ghost_behaviour(inputs := _inputs(rng, edible=False)) != behaviour:
            pass
        yield inputs._asdict()
    for _ in range(4):
        yield _inputs(rng, edible=True)._asdict()


def _inputs(rng: Random, edible: bool) -> Inputs:
    # Mostly even numbers, whose memberships often tie.
    mate = rng.choice([None, *range(14)])
    return Inputs(rng.randrange(6, 34, 2), mate, rng.randrange(0, 70, 2), rng.randrange(8), edible)


def ghost_games(rng: Random) -> Iterator[Case]:
    for maze, ticks in [("small", 40)] * 3 + [(MAZE, 150)] * 9:
        yield {"maze": maze, "seed": rng.randrange(10**6), "ticks": ticks}


def q_values(rng: Random) -> Iterator[Case]:
    for case in active_states(rng):
        active, a = p1.active_states(case["distances"], case["peaks"]), rng.choice(ACTIONS)
        yield {"q": {(state, a): rng.randint(-500, 500) for state in active}, "active": active, "a": a}


def recorded_steps(rng: Random) -> Iterator[Case]:
    for number in range(8):
        yield {"initial q": rng.choice([500, -200]) if number % 2 else 0, "steps": _steps_round_a_death(rng)}


def _steps_round_a_death(rng: Random) -> list[Any]:
    """What the paper's learner met with, just before and after she first lost a life."""
    state = new_game()
    learner, steps, deaths = PaperLearner(state.maze, rng), [], []
    while not state.over:
        before = state.copy()
        advance(state, learner.act(before, training=True), p2.ghost_move, rng)
        steps.append(learner.transition(before, state))
        if died(state):
            deaths.append(state.tick)
    middle = deaths[0] if deaths else state.tick
    return steps[max(0, middle - _STEPS_ROUND_A_DEATH) : middle + _STEPS_ROUND_A_DEATH // 2]
