"""Drills: short, safe games in which what each food is worth can be found out only from the rewards."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from labs.arcade import PILL, POWER_PILL, Ghost, State, ate, step
from labs.fuzzy import game

TRAINING_DRILLS = 60
TEST_DRILLS = 10
TICKS = 30
PILLS = 15
QUIZ_POSITIONS = 60
QUIZ_ROUNDS = 12
NEARBY_CELLS = 150  # The food lies among this many cells round her.
# No ghost leaves the lair before the drill is over, so she cannot die.
RULES = replace(game.RULES, game_ticks=TICKS, lair_ticks=(TICKS + 1,) * 4, eaten_ticks=TICKS + 1)


class Prices(NamedTuple):
    pill: int
    power_pill: int
    ghost: int

    def opposite(self) -> Prices:
        return Prices(*(-price for price in self))

    def earned(self, state: State) -> int:
        """By the tick that led to this state."""
        if not state.events:
            return 0
        ghosts = {ate(i): self.ghost for i in range(len(state.ghosts))}
        foods = {PILL: self.pill, POWER_PILL: self.power_pill, **ghosts}
        return sum(foods.get(event, 0) for event in state.events)


def draw_prices(rng: Random) -> Prices:
    """Either pills pay, and power pills and ghosts cost, or the other way round."""
    prices = Prices(rng.randint(150, 250), -rng.randint(400, 800), -rng.randint(400, 800))
    return rng.choice((prices, prices.opposite()))


def new_drill(rng: Random, with_ghosts: bool) -> State:
    state = replace(game.new_game(), rules=RULES)
    nearby = game.cells_by_distance(state.maze, state.pacman)[1:NEARBY_CELLS]
    food = rng.sample([cell for cell in nearby if cell in state.pills], PILLS + len(state.power_pills))
    state.pills, state.power_pills = frozenset(food[:PILLS]), frozenset(food[PILLS:])
    state.ghosts = [
        Ghost(rng.choice(nearby), edible=RULES.edible_ticks)
        if with_ghosts
        else Ghost(state.maze.door, lair=wait)
        for wait in RULES.lair_ticks
    ]
    return state


def play_drills(
    show: Callable[[State, bool], str], rng: Random, prices: Prices | None = None
) -> Iterator[list[State]]:
    """Each drill's states. With prices they are training drills, whose score goes by those prices.

    Without, they are test drills, which show the usual score and so give nothing away.
    """
    training = prices is not None
    for number in range(TRAINING_DRILLS if training else TEST_DRILLS):
        drill_rng = Random(rng.getrandbits(64))  # How she plays one drill does not change the next.
        states = [state := new_drill(drill_rng, with_ghosts=number % 2 == 1)]
        while not state.over:
            state = step(state, show(state.copy(), training), _drift, drill_rng)
            if prices:
                state.score = states[-1].score + prices.earned(state)
            states.append(state)
        show(state.copy(), training)
        yield states


def quiz(show: Callable[[State, bool], str], rng: Random) -> list[list[str]]:
    """Her answers in each of many positions. She is asked several times, since she may choose by chance."""
    positions = [_quiz_position(rng, with_ghosts=number % 2 == 1) for number in range(QUIZ_POSITIONS)]
    rounds = [[show(state.copy(), False) for state in positions] for _ in range(QUIZ_ROUNDS)]
    return [list(answers) for answers in zip(*rounds)]


def _quiz_position(rng: Random, with_ghosts: bool) -> State:
    """The start of a drill, with her on an empty cell somewhere among the food."""
    state = new_drill(rng, with_ghosts)
    taken = {*state.pills, *state.power_pills, *(ghost.cell for ghost in state.ghosts)}
    state.heading, state.pacman = rng.choice(
        [
            (move, end)
            for cell in game.cells_by_distance(state.maze, state.pacman)[:NEARBY_CELLS]
            for move, end in state.maze.neighbours[cell].items()
            if end not in taken
        ]
    )
    return state


def _drift(state: State, i: int, rng: Random) -> str:
    return rng.choice(state.ghost_moves(i))
