"""A game in words, a line to a tick: "Pac-Man E, W hunt N, Y shy S". A ghost that stays is left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

from labs.arcade import GHOST_NAMES, State, advance, step
from labs.fuzzy.game import new_game
from labs.fuzzy.runs import Played
from labs.fuzzy.senses import Inputs, ghost_inputs


class Decision(NamedTuple):
    behaviour: str
    move: str
    inputs: Inputs


def transcribe(state: State, choose: Callable[[State], str], p2: Any, rng: Random) -> Iterator[str]:
    """Play on from `state`, changing it, against the ghosts of the module `p2`."""
    parts: list[str] = []

    def ghost_move(state: State, i: int, rng: Random) -> str:
        behaviour = p2.ghost_behaviour(ghost_inputs(state, i))
        move: str = p2.ghost_move(state.copy(), i, rng)
        parts.append(f"{GHOST_NAMES[i]} {behaviour} {move}")
        return move

    while not state.over:
        move = choose(state)
        parts[:] = [f"Pac-Man {move}"]
        advance(state, move, ghost_move, rng)
        yield ", ".join(parts)


def transcribe_again(game: Played, p2: Any) -> list[str]:
    return list(transcribe(new_game(), lambda state: game.moves[state.tick], p2, Random(game.seed)))


def follow(state: State, lines: Iterable[str]) -> Iterator[tuple[State, dict[int, Decision]]]:
    """The state after each line, and each ghost's decision in it. ValueError if it is not a legal game."""
    for line in lines:
        state, decisions = _follow_line(state, line)
        yield state, decisions


def _follow_line(state: State, line: str) -> tuple[State, dict[int, Decision]]:
    hers, *theirs = line.split(", ")
    remaining, decisions = iter(theirs), {}

    def ghost_move(state: State, i: int, rng: Random) -> str:
        _, behaviour, move = next(remaining, "").split()
        decisions[i] = Decision(behaviour, move, ghost_inputs(state, i))
        return move

    return step(state, hers.removeprefix("Pac-Man "), ghost_move, _NO_DRAWS), decisions


_NO_DRAWS = Random(0)  # Under this lab's rules only the ghosts draw, and these ones are scripted.
