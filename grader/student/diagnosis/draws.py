"""Explain wrong moves by asking which way of using `random` would have drawn exactly those moves.

The positions are read off the student's own boards, so no game is played here, and any case will do.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from grader.student.diagnosis.mistakes import Mistake
from grader.student.difference import TURN_LINE
from grader.student.layout import ACTORS, STEPS, step

# A habit is named only if chance alone would fit one of that mistake's habits less often than this.
_COINCIDENCE = 1 / 100
_FLIP = str.maketrans("NS", "SN")


@dataclass(frozen=True)
class Choice:
    """One turn of a transcript."""

    actor: str
    beside: dict[str, str]  # for each direction, what was drawn there before the move
    move: str

    def open_moves(self, blocked_by: str) -> list[str]:
        return [move for move, mark in self.beside.items() if mark not in blocked_by]

    @property
    def legal(self) -> list[str]:
        return self.open_moves("%" if self.actor == "P" else "%WXYZ")


@dataclass(frozen=True)
class Game:
    seed: int
    choices: list[Choice]
    first_wrong_turn: int


def read_choices(transcript: str) -> Iterator[Choice]:
    """Stops at the first turn that cannot be read."""
    board: list[str] = []
    for line in transcript.split("\n"):
        if line.lstrip().startswith("%"):
            board.append(line)
        elif turn := TURN_LINE.match(line):
            marks = {(r, c): mark for r, row in enumerate(board) for c, mark in enumerate(row)}
            cells = [cell for cell, mark in marks.items() if mark == turn["actor"]]
            if len(cells) != 1:
                return
            beside = {move: marks.get(step(cells[0], move), "%") for move in STEPS}
            move = line[turn.end() :].strip()
            yield Choice(turn["actor"], beside, move if move in STEPS else "")
            board = []


def _pick(rng: random.Random, moves: Sequence[str]) -> str:
    return rng.choice(moves) if moves else ""


@dataclass(frozen=True)
class _Habit:
    """A way of using `random`. The defaults are the right way."""

    mistake: Mistake
    draw: Callable[[random.Random, Choice], str] = lambda rng, choice: _pick(rng, choice.legal)
    seed: Callable[[int], int | str] = lambda seed: seed
    seed_again_for: str = ""  # these actors' turns
    version: int = 1

    def fits(self, game: Game) -> bool:
        rng = random.Random()
        for number, choice in enumerate(game.choices):
            if number == 0 or choice.actor in self.seed_again_for:
                rng.seed(self.seed(game.seed), self.version)
            if self.draw(rng, choice) != choice.move:
                return False
        return True


def _in_order(order: Sequence[str]) -> _Habit:
    return _Habit(Mistake.NOT_SORTED, lambda rng, choice: _pick(rng, sorted(choice.legal, key=order.index)))


def _seeded_with(form: str, version: int) -> _Habit:
    return _Habit(Mistake.SEED_IS_TEXT, seed=form.format, version=version)


def _blocked(mistake: Mistake, pacman_by: str, ghosts_by: str) -> _Habit:
    return _Habit(
        mistake, lambda rng, c: _pick(rng, c.open_moves(pacman_by if c.actor == "P" else ghosts_by))
    )


def _draws_again(candidates: Callable[[Choice], list[str]]) -> _Habit:
    def draw(rng: random.Random, choice: Choice) -> str:
        move = ""
        while choice.legal and move not in choice.legal:
            move = rng.choice(candidates(choice))
        return move

    return _Habit(Mistake.DRAWS_UNTIL_LEGAL, draw)


_HABITS = (
    *(_in_order(order) for order in permutations(STEPS) if order != tuple(STEPS)),
    *(_seeded_with(form, version) for form in ("{}", " {}", "{}\n", " {}\n") for version in (1, 2)),
    _Habit(Mistake.SEEDED_EACH_TURN, seed_again_for=ACTORS),
    _Habit(Mistake.SEEDED_EACH_TURN, seed_again_for="P"),
    _Habit(Mistake.SEED_MISREAD, seed=lambda seed: int(str(abs(seed))[0])),
    _Habit(Mistake.SEED_MISREAD, seed=lambda seed: abs(seed) % 10),
    _Habit(
        Mistake.NO_DRAW_WHEN_FORCED, lambda rng, c: rng.choice(c.legal) if c.legal[1:] else "".join(c.legal)
    ),
    _Habit(Mistake.DRAW_WHEN_STUCK, lambda rng, c: rng.choice(c.legal or [""])),
    _Habit(Mistake.OTHER_RANDOM_FUNCTION, lambda rng, c: rng.choices(c.legal)[0] if c.legal else ""),
    _Habit(Mistake.UPSIDE_DOWN, lambda rng, c: _pick(rng, sorted("".join(c.legal).translate(_FLIP)))),
    _draws_again(lambda choice: list(STEPS)),
    _draws_again(lambda choice: choice.open_moves("%")),
    _blocked(Mistake.GHOSTS_OVERLAP, "%", "%"),
    _blocked(Mistake.FOOD_BLOCKS_GHOST, "%", "%WXYZ."),
    _blocked(Mistake.MEETING_FORBIDDEN, "%WXYZ", "%WXYZ"),
    _blocked(Mistake.MEETING_FORBIDDEN, "%", "%PWXYZ"),
    _blocked(Mistake.MEETING_FORBIDDEN, "%WXYZ", "%PWXYZ"),
)


def explain_draws(games: Sequence[Game]) -> Mistake | None:
    """The one mistake that accounts for every move of all these games, if chance could hardly do so."""
    fitting = {habit.mistake for habit in _HABITS if all(map(habit.fits, games))}
    if len(fitting) != 1:
        return None
    (mistake,) = fitting
    tries = sum(habit.mistake == mistake for habit in _HABITS)
    return mistake if tries * math.prod(map(_chance_of_fitting, games)) <= _COINCIDENCE else None


def _chance_of_fitting(game: Game) -> float:
    """The moves before the first wrong one are right, so they are no evidence for a wrong habit."""
    choices = game.choices[game.first_wrong_turn - 1 :]
    return math.prod(1 / max(1, len(choice.legal)) for choice in choices)
