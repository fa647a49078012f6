"""The cases of problems 1 to 3. Public and hidden ones are made alike, from different random streams."""

import math
from collections.abc import Callable, Iterator
from random import Random

from labs.snake import board, game
from labs.snake.game import Cell, State
from labs.snake.glue import Case

Situation = Callable[[State, int], bool]  # whether a position, seen by one player, tests some rule


def _entered(state: State, player: int) -> set[Cell]:
    return {game.NEXT[state.heads[player]][move] for move in game.choices(state, player)}


def _room(state: State, player: int) -> int:
    return len(game.safe_moves(state, player))


def open_play(state: State, me: int) -> bool:
    return _room(state, me) == 3 and _room(state, 1 - me) == 2


def blocked(state: State, me: int) -> bool:
    return _room(state, me) == 2 and state.headings[me] not in game.safe_moves(state, me)


def contested(state: State, me: int) -> bool:
    return min(_room(state, 0), _room(state, 1)) >= 2 and bool(_entered(state, 0) & _entered(state, 1))


def last_way_out(state: State, me: int) -> bool:
    """I can take the opponent's only safe cell, which is straight ahead of it."""
    them = 1 - me
    return game.safe_moves(state, them) == [state.headings[them]] and _entered(state, them) < _entered(
        state, me
    )


def trapped(state: State, me: int) -> bool:
    return not _room(state, me) and _room(state, 1 - me) > 0


def both_trapped(state: State, me: int) -> bool:
    return not _room(state, 0) and not _room(state, 1)


def find(situation: Situation, me: int, rng: Random) -> State:
    """A position from random play. The rarest situation comes up about once in 60 games."""
    state = game.random_start(rng)
    while not situation(state, me):
        state = game.step(state, tuple(rng.choice(game.choices(state, player)) for player in (0, 1)))
        if state.result:
            state = game.random_start(rng)
    return state


def _case(state: State, rng: Random) -> Case:
    return {"board": board.draw(state).split("\n"), "seed": _seed(rng)}


def _seed(rng: Random) -> int:
    return rng.randrange(1_000_000)


def simple_positions(rng: Random) -> Iterator[Case]:
    for situation in (open_play, blocked, contested, trapped):
        for me in (0, 1):
            yield _case(find(situation, me, rng), rng)


def starts(rng: Random) -> Iterator[Case]:
    for _ in range(8):
        yield _case(game.random_start(rng), rng)


def positions(kind: str, rng: Random) -> Iterator[Case]:
    for situation in (open_play, contested, last_way_out, trapped, both_trapped):
        for me in (0, 1):
            yield {**_case(find(situation, me, rng), rng), "me": me, "kind": kind}


def _settings(toy: str, number: int, rng: Random) -> Case:
    if toy == "Dice":
        return {"target": rng.randint(6, 10)}
    if toy == "Nim":
        return {"stones": rng.randint(5, 11), "first": number % 2}
    return {"rounds": 3, "pay": {a + x: (rng.randrange(5), rng.randrange(5)) for a in "ab" for x in "xyz"}}


def searches(toy: str, rng: Random) -> Iterator[Case]:
    """Short searches come first, because they can be followed by hand."""
    sizes = ((8, 9), (20, 1), (40, 2), (40, 9), (60, 9), (80, 3))
    for number, (iterations, max_depth) in enumerate(sizes):
        yield {
            "toy": toy,
            "settings": _settings(toy, number, rng),
            "iterations": iterations,
            "c": rng.choice([0.5, 0.8, math.sqrt(2)]),
            "max_depth": max_depth,
            "seed": _seed(rng),
        }
