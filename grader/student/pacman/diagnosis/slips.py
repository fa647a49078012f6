"""Mistakes that the first wrong turn shows by itself: in the text, the board, the score or the ending."""

from __future__ import annotations

from grader.student.pacman.diagnosis.mistakes import TranscriptMistake
from grader.student.pacman.difference import Difference
from grader.student.pacman.variant import Cell

Board = dict[Cell, str]


def explain_slip(difference: Difference) -> TranscriptMistake | None:
    wanted, given = difference.wrong_lines
    if given is not None and given.endswith("\r"):
        return TranscriptMistake.CARRIAGE_RETURN
    if difference.part == "ending":
        return (
            None if "".join(difference.actual[difference.line :]).strip() else TranscriptMistake.FINAL_NEWLINE
        )
    if wanted is None or difference.actual == [""]:
        return None
    by_part = {"move": _in_move, "board": _in_board, "score": _in_score, "result": _in_result}
    if slip := _in_spacing(difference, wanted, given):
        return slip
    if difference.part == "header":
        return (
            TranscriptMistake.OPENING if difference.actual[1:] else None
        )  # one line is no transcript at all
    return by_part[difference.part](difference, wanted, given or "")


def _is_stuck(difference: Difference, line: str) -> bool:
    return line.endswith(f" {difference.variant.move_word} ")


def _in_spacing(difference: Difference, wanted: str, given: str | None) -> TranscriptMistake | None:
    if given is None:
        return None
    if not given:
        return TranscriptMistake.EMPTY_LINE if difference.actual[difference.line + 1 :] else None
    following = difference.expected[difference.line + 1 :]
    if given.startswith(wanted + (following[0] if following else f"{difference.turn + 1}: ")):
        return TranscriptMistake.MISSING_NEWLINE
    if difference.part == "board":  # where a space is a cell
        return TranscriptMistake.SPACING if given.strip() == wanted.strip() else None
    if "".join(given.split()) == "".join(wanted.split()):
        return TranscriptMistake.STUCK_LINE if _is_stuck(difference, wanted) else TranscriptMistake.SPACING
    return None


def _in_move(difference: Difference, wanted: str, given: str) -> TranscriptMistake | None:
    variant = difference.variant
    right, theirs = variant.turn_start.match(wanted), variant.turn_start.match(given)
    if given == variant.result_line("Pacman") and variant.food not in "".join(difference.board_before):
        return TranscriptMistake.WINS_WITH_HIDDEN_FOOD
    if not (right and theirs):
        return None
    is_stuck = _is_stuck(difference, wanted)
    if theirs["actor"] != right["actor"]:
        if is_stuck:
            # In the first round, a wrong order would look the same.
            return TranscriptMistake.STUCK_TURN_SKIPPED if difference.turn > len(variant.actors) else None
        return (
            TranscriptMistake.GHOSTS_OUT_OF_ORDER
            if variant.pacman not in (theirs["actor"], right["actor"])
            else None
        )
    if theirs["number"] != right["number"]:
        return TranscriptMistake.NUMBERING
    if is_stuck and given[theirs.end() :].strip() not in variant.steps:
        return TranscriptMistake.STUCK_LINE
    return None


def _in_board(difference: Difference, wanted: str, given: str) -> TranscriptMistake | None:
    if not difference.turn:
        return None
    rows = slice(1, 1 + len(difference.board_before))
    before, right, theirs = map(
        _cells, (difference.board_before, difference.expected[rows], difference.actual[rows])
    )
    if theirs.keys() != right.keys():
        return None
    variant = difference.variant
    actor, move = next(variant.read_moves(difference.expected[0]))
    origin = next(cell for cell, mark in before.items() if mark == actor)
    opposite = {variant.north: variant.south, variant.south: variant.north}.get(move)
    if opposite and theirs.get(variant.neighbours(origin)[opposite]) == actor:
        return TranscriptMistake.UPSIDE_DOWN
    wrong = [cell for cell in right if right[cell] != theirs[cell]]
    if len(wrong) != 1:
        return TranscriptMistake.BOARD_BEFORE_MOVE if theirs == before else None
    (cell,) = wrong
    if cell == origin and theirs[cell] == actor:
        return TranscriptMistake.LEAVES_A_TRAIL
    if right[cell] in variant.ghosts:
        on_top = {
            variant.pacman: TranscriptMistake.PACMAN_OVER_GHOST,
            variant.food: TranscriptMistake.FOOD_OVER_GHOST,
        }
        return on_top.get(theirs[cell])
    if cell == origin and actor != variant.pacman and (right[cell], theirs[cell]) == (variant.food, " "):
        return TranscriptMistake.GHOST_EATS_FOOD
    return (
        TranscriptMistake.FOOD_NOT_REMOVED
        if actor == variant.pacman and theirs[cell] == variant.food
        else None
    )


def _in_score(difference: Difference, wanted: str, given: str) -> TranscriptMistake | None:
    variant = difference.variant
    right, theirs = variant.read_score(wanted), variant.read_score(given)
    if right is None or theirs is None:
        return None
    left_out, points = right - theirs, right - difference.score_before
    is_pacmans_turn = next(variant.read_moves(difference.expected[0]))[0] == variant.pacman
    is_won, is_lost = (difference.expected[-1] == variant.result_line(who) for who in ("Pacman", "Ghost"))
    is_plain_move = points == variant.moving_score
    has_eaten = is_won or points == variant.moving_score + variant.food_score
    shows_no_food = variant.food not in "".join(difference.expected) and not (is_won or is_lost)
    suspects = {
        TranscriptMistake.WINS_WITH_HIDDEN_FOOD: left_out == -variant.win_score and shows_no_food,
        TranscriptMistake.MOVE_IS_FREE: left_out == variant.moving_score and is_plain_move,
        TranscriptMistake.EVENTFUL_MOVE_IS_FREE: left_out == variant.moving_score and is_pacmans_turn,
        TranscriptMistake.GHOST_MOVE_CHARGED: left_out == -variant.moving_score and not is_pacmans_turn,
        TranscriptMistake.LAST_FOOD_NOT_SCORED: left_out == variant.food_score and is_won,
        TranscriptMistake.FOOD_NOT_SCORED: left_out == variant.food_score and has_eaten,
        TranscriptMistake.NO_WIN_BONUS: left_out == variant.win_score and is_won,
        TranscriptMistake.NO_CAPTURE_PENALTY: left_out == variant.eaten_score and is_lost,
        TranscriptMistake.SCORE_NOT_RUNNING: theirs == points,
    }
    return next((mistake for mistake, fits in suspects.items() if fits), None)


def _in_result(difference: Difference, wanted: str, given: str) -> TranscriptMistake | None:
    return (
        TranscriptMistake.PLAYS_ON
        if difference.variant.turn_start.match(given)
        else TranscriptMistake.WIN_LINE
    )


def _cells(rows: list[str]) -> Board:
    return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
