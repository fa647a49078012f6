"""Mistakes that the first wrong turn shows by itself: in the text, the board, the score or the ending."""

from __future__ import annotations

import re

from grader.student.diagnosis.mistakes import Mistake
from grader.student.difference import TURN_LINE, Difference
from grader.student.layout import ACTORS, Cell, step

_GHOSTS = frozenset(ACTORS[1:])
_SCORE_LINE = re.compile(r"score: (-?[0-9]{1,9})")
_STUCK_LINE_END = " moving "
# How far the student's score is above the right one, for each thing that they may have left out.
_WITHOUT_MOVE, _WITHOUT_FOOD, _WITHOUT_WIN, _WITHOUT_CAPTURE = 1, -10, -500, 500

Board = dict[Cell, str]


def explain_slip(difference: Difference) -> Mistake | None:
    wanted, given = difference.wrong_lines
    if given is not None and given.endswith("\r"):
        return Mistake.CARRIAGE_RETURN
    if difference.part == "ending":
        return None if "".join(difference.actual[difference.line :]).strip() else Mistake.FINAL_NEWLINE
    if wanted is None or difference.actual == [""]:
        return None
    by_part = {"move": _in_move, "board": _in_board, "score": _in_score, "result": _in_result}
    if slip := _in_spacing(difference, wanted, given):
        return slip
    if difference.part == "header":
        return Mistake.OPENING if difference.actual[1:] else None  # one line is no transcript at all
    return by_part[difference.part](difference, wanted, given or "")


def _in_spacing(difference: Difference, wanted: str, given: str | None) -> Mistake | None:
    if given is None:
        return None
    if not given:
        return Mistake.EMPTY_LINE if difference.actual[difference.line + 1 :] else None
    following = difference.expected[difference.line + 1 :]
    if given.startswith(wanted + (following[0] if following else f"{difference.turn + 1}: ")):
        return Mistake.MISSING_NEWLINE
    if difference.part == "board":  # where a space is a cell
        return Mistake.SPACING if given.strip() == wanted.strip() else None
    if "".join(given.split()) == "".join(wanted.split()):
        return Mistake.STUCK_LINE if wanted.endswith(_STUCK_LINE_END) else Mistake.SPACING
    return None


def _in_move(difference: Difference, wanted: str, given: str) -> Mistake | None:
    right, theirs = TURN_LINE.match(wanted), TURN_LINE.match(given)
    if given == "WIN: Pacman" and "." not in "".join(difference.board_before):
        return Mistake.WINS_WITH_HIDDEN_FOOD
    if not (right and theirs):
        return None
    is_stuck = wanted.endswith(_STUCK_LINE_END)
    if theirs["actor"] != right["actor"]:
        if is_stuck:
            # In the first round, a wrong order would look the same.
            return Mistake.STUCK_TURN_SKIPPED if difference.turn > len(ACTORS) else None
        return Mistake.GHOSTS_OUT_OF_ORDER if {theirs["actor"], right["actor"]} <= _GHOSTS else None
    if theirs["number"] != right["number"]:
        return Mistake.NUMBERING
    if is_stuck and given[theirs.end() :].strip() not in ("E", "N", "S", "W"):
        return Mistake.STUCK_LINE
    return None


def _in_board(difference: Difference, wanted: str, given: str) -> Mistake | None:
    if not difference.turn:
        return None
    rows = slice(1, 1 + len(difference.board_before))
    before, right, theirs = map(
        _cells, (difference.board_before, difference.expected[rows], difference.actual[rows])
    )
    if theirs.keys() != right.keys():
        return None
    _, actor, _, move = difference.expected[0].split(" ")
    origin = next(cell for cell, mark in before.items() if mark == actor)
    if move in ("N", "S") and theirs.get(step(origin, "S" if move == "N" else "N")) == actor:
        return Mistake.UPSIDE_DOWN
    wrong = [cell for cell in right if right[cell] != theirs[cell]]
    if len(wrong) != 1:
        return Mistake.BOARD_BEFORE_MOVE if theirs == before else None
    (cell,) = wrong
    if cell == origin and theirs[cell] == actor:
        return Mistake.LEAVES_A_TRAIL
    if right[cell] in _GHOSTS:
        return {"P": Mistake.PACMAN_OVER_GHOST, ".": Mistake.FOOD_OVER_GHOST}.get(theirs[cell])
    if cell == origin and actor != "P" and (right[cell], theirs[cell]) == (".", " "):
        return Mistake.GHOST_EATS_FOOD
    return Mistake.FOOD_NOT_REMOVED if actor == "P" and theirs[cell] == "." else None


def _in_score(difference: Difference, wanted: str, given: str) -> Mistake | None:
    right, theirs = _SCORE_LINE.fullmatch(wanted), _SCORE_LINE.fullmatch(given)
    if not (right and theirs):
        return None
    excess, points = int(theirs[1]) - int(right[1]), int(right[1]) - difference.score_before
    is_pacmans_turn = ": P " in difference.expected[0]
    ending = difference.expected[-1]
    is_plain_move = points == -_WITHOUT_MOVE
    has_eaten = points > 0
    suspects = {
        Mistake.WINS_WITH_HIDDEN_FOOD: excess == -_WITHOUT_WIN
        and not ending.startswith("WIN")
        and "." not in "".join(difference.expected),
        Mistake.MOVE_IS_FREE: excess == _WITHOUT_MOVE and is_plain_move,
        Mistake.EVENTFUL_MOVE_IS_FREE: excess == _WITHOUT_MOVE and is_pacmans_turn and not is_plain_move,
        Mistake.GHOST_MOVE_CHARGED: excess == -_WITHOUT_MOVE and not is_pacmans_turn,
        Mistake.LAST_FOOD_NOT_SCORED: excess == _WITHOUT_FOOD and ending == "WIN: Pacman",
        Mistake.FOOD_NOT_SCORED: excess == _WITHOUT_FOOD and has_eaten,
        Mistake.NO_WIN_BONUS: excess == _WITHOUT_WIN and ending == "WIN: Pacman",
        Mistake.NO_CAPTURE_PENALTY: excess == _WITHOUT_CAPTURE and ending == "WIN: Ghost",
        Mistake.SCORE_NOT_RUNNING: int(theirs[1]) == points,
    }
    return next((mistake for mistake, fits in suspects.items() if fits), None)


def _in_result(difference: Difference, wanted: str, given: str) -> Mistake | None:
    return Mistake.PLAYS_ON if TURN_LINE.match(given) else Mistake.WIN_LINE


def _cells(rows: list[str]) -> Board:
    return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
