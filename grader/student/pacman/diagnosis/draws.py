"""Explain wrong moves by asking which way of using `random` would have drawn exactly those moves.

The positions are read off the student's own boards, so no game is played here, and any case will do.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, permutations
from typing import NamedTuple

from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.layout import marks_on
from grader.student.pacman.variant import STAY, Variant

# A habit is named only if chance alone would fit one of that mistake's habits less often than this.
_COINCIDENCE = 1 / 100
_MOST_TURNS_READ = 200


@dataclass(frozen=True)
class Choice:
    """One turn of a transcript."""

    variant: Variant
    is_pacmans: bool
    beside: dict[str, str]  # for each direction, what was drawn there before the move
    move: str

    def open_moves(self, blocked_by: str = "") -> list[str]:
        """Those that lead neither into a wall nor onto one of these marks."""
        return [move for move, mark in self.beside.items() if mark not in self.variant.wall + blocked_by]

    @property
    def legal(self) -> list[str]:
        return self.open_moves("" if self.is_pacmans else self.variant.ghosts)


class RandomGame(NamedTuple):
    seed: int
    choices: list[Choice]

    @property
    def from_first_wrong(self) -> list[Choice]:
        """The moves before these are right, so they are no evidence for a wrong habit."""
        return self.choices[_Habit(None).turns_fitted(self) :]


def read_choices(transcript: str, variant: Variant) -> Iterator[Choice]:
    """Each turn, with what the student's own board showed. Stops at the first that cannot be read."""
    board: list[str] = []
    turn_start = variant.turn_start
    for line in transcript.split("\n"):
        if line.lstrip().startswith(variant.wall):
            board.append(line)
        elif turn := turn_start.match(line):
            marks = marks_on(board)
            cells = [cell for cell, mark in marks.items() if mark == turn["actor"]]
            if len(cells) != 1:
                return
            beside = {move: marks.get(at, variant.wall) for move, at in variant.neighbours(cells[0]).items()}
            move = line[turn.end() :].strip()
            yield Choice(variant, turn["actor"] == variant.pacman, beside, move if move in beside else STAY)
            board = []


def _pick(rng: random.Random, moves: Sequence[str]) -> str:
    return rng.choice(moves) if moves else STAY


@dataclass(frozen=True)
class _Habit:
    """A way of using `random`. The defaults are the right way."""

    mistake: Mistake | None
    draw: Callable[[random.Random, Choice], str] = lambda rng, choice: _pick(rng, choice.legal)
    seed: Callable[[int], int | str] = lambda seed: seed
    seeds_again: Callable[[Choice], bool] = lambda choice: False
    version: int = 1

    def fits(self, game: RandomGame) -> bool:
        return self.turns_fitted(game) == len(game.choices)

    def turns_fitted(self, game: RandomGame) -> int:
        rng = random.Random()
        for number, choice in enumerate(game.choices):
            if number == 0 or self.seeds_again(choice):
                rng.seed(self.seed(game.seed), self.version)
            if self.draw(rng, choice) != choice.move:
                return number
        return len(game.choices)


def game_from(transcript: object, seed: int, variant: Variant) -> RandomGame:
    return RandomGame(seed, list(islice(read_choices(str(transcript), variant), _MOST_TURNS_READ)))


def _in_order(order: Sequence[str]) -> _Habit:
    return _Habit(Mistake.NOT_SORTED, lambda rng, c: _pick(rng, sorted(c.legal, key=order.index)))


def _blocked(mistake: Mistake, pacman_by: str, ghosts_by: str) -> _Habit:
    return _Habit(mistake, lambda rng, c: _pick(rng, c.open_moves(pacman_by if c.is_pacmans else ghosts_by)))


def _draws_again(candidates: Callable[[Choice], list[str]]) -> _Habit:
    def draw(rng: random.Random, choice: Choice) -> str:
        move = ""
        while choice.legal and move not in choice.legal:
            move = rng.choice(candidates(choice))
        return move

    return _Habit(Mistake.DRAWS_UNTIL_LEGAL, draw)


@cache
def _habits(variant: Variant) -> list[_Habit]:
    moves, ghosts, everyone = tuple(variant.steps), variant.ghosts, variant.actors
    flipped = {move: move for move in moves} | {variant.north: variant.south, variant.south: variant.north}
    texts = "{}", " {}", "{}\n", " {}\n"
    return [
        *(_in_order(order) for order in permutations(moves) if order != moves),
        *(_Habit(Mistake.SEED_IS_TEXT, seed=text.format, version=each) for text in texts for each in (1, 2)),
        _Habit(Mistake.SEEDED_EACH_TURN, seeds_again=lambda choice: True),
        _Habit(Mistake.SEEDED_EACH_TURN, seeds_again=lambda choice: choice.is_pacmans),
        _Habit(Mistake.SEED_MISREAD, seed=lambda seed: int(str(abs(seed))[0])),
        _Habit(Mistake.SEED_MISREAD, seed=lambda seed: abs(seed) % 10),
        _Habit(
            Mistake.NO_DRAW_WHEN_FORCED, lambda r, c: c.legal[0] if len(c.legal) == 1 else _pick(r, c.legal)
        ),
        _Habit(Mistake.DRAW_WHEN_STUCK, lambda rng, c: rng.choice(c.legal or [STAY])),
        _Habit(Mistake.OTHER_RANDOM_FUNCTION, lambda rng, c: rng.choices(c.legal)[0] if c.legal else STAY),
        _Habit(Mistake.UPSIDE_DOWN, lambda rng, c: _pick(rng, sorted(flipped[move] for move in c.legal))),
        _draws_again(lambda choice: list(moves)),
        _draws_again(Choice.open_moves),
        _blocked(Mistake.GHOSTS_OVERLAP, "", ""),
        _blocked(Mistake.FOOD_BLOCKS_GHOST, "", ghosts + variant.food),
        _blocked(Mistake.MEETING_FORBIDDEN, ghosts, ghosts),
        _blocked(Mistake.MEETING_FORBIDDEN, "", everyone),
        _blocked(Mistake.MEETING_FORBIDDEN, ghosts, everyone),
    ]


@cache
def _pairs_of_habits(variant: Variant) -> list[_Habit]:
    """A wrong way to seed, with a wrong way to draw. The second is named once the first is mended."""
    habits = _habits(variant)
    seeding = [habit for habit in habits if habit.draw is _Habit.draw]
    return [replace(one, draw=other.draw) for one in seeding for other in habits if other not in seeding]


def explain_draws(games: Sequence[RandomGame], variant: Variant) -> Mistake | None:
    """The one mistake that accounts for every move of all these games, if chance could hardly do so."""
    for habits in (_habits(variant), _pairs_of_habits(variant)):
        if fitting := {habit.mistake for habit in habits if all(map(habit.fits, games))}:
            break
    if len(fitting) != 1:
        return None
    (mistake,) = fitting
    tries = sum(habit.mistake == mistake for habit in habits)
    chance = math.prod(1 / max(1, len(choice.legal)) for game in games for choice in game.from_first_wrong)
    return mistake if tries * chance <= _COINCIDENCE else None
