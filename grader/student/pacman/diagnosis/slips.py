"""Mistakes that the first wrong turn shows by itself: in the text, the board, the score or the ending."""

from __future__ import annotations

from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.difference import Difference
from grader.student.pacman.layout import marks_on


def explain_slip(difference: Difference) -> Mistake | None:
    wanted, given = difference.wrong_lines
    if given and given.endswith("\r"):
        return Mistake.CARRIAGE_RETURN
    if wanted is None:
        return None if "".join(difference.actual[difference.line :]).strip() else Mistake.FINAL_NEWLINE
    if given is not None and (slip := _in_spacing(difference, wanted, given)):
        return slip
    if not difference.turn:  # One line is no transcript at all.
        return Mistake.OPENING if difference.part == "header" and len(difference.actual) > 1 else None
    if difference.part == "result":
        return Mistake.PLAYS_ON if difference.variant.turn_start.match(given or "") else Mistake.WIN_LINE
    if difference.part == "board":
        return _in_board(difference)
    return (_in_move if difference.part == "move" else _in_score)(difference, wanted, given or "")


def _is_stuck(difference: Difference, line: str) -> bool:
    return line.endswith(f" {difference.variant.move_word} ")


def _in_spacing(difference: Difference, wanted: str, given: str) -> Mistake | None:
    if not given:
        return Mistake.EMPTY_LINE if difference.actual[difference.line + 1 :] else None
    following = difference.expected[difference.line + 1 :]
    if given.startswith(wanted + (following[0] if following else f"{difference.turn + 1}: ")):
        return Mistake.MISSING_NEWLINE
    if difference.part == "board":  # where a space is a cell
        return Mistake.SPACING if given.strip() == wanted.strip() else None
    if "".join(given.split()) == "".join(wanted.split()):
        return Mistake.STUCK_LINE if _is_stuck(difference, wanted) else Mistake.SPACING
    return None


def _in_move(difference: Difference, wanted: str, given: str) -> Mistake | None:
    variant = difference.variant
    right, theirs = variant.turn_start.match(wanted), variant.turn_start.match(given)
    if given == variant.result_line("Pacman") and variant.food not in "".join(difference.board_before):
        return Mistake.WINS_WITH_HIDDEN_FOOD
    if not (right and theirs):
        return None
    is_stuck = _is_stuck(difference, wanted)
    if theirs["actor"] != right["actor"] and is_stuck:  # In the first round, a wrong order looks the same.
        return Mistake.STUCK_TURN_SKIPPED if difference.turn > len(variant.actors) else None
    if theirs["actor"] != right["actor"]:
        return None if variant.pacman in (theirs["actor"], right["actor"]) else Mistake.GHOSTS_OUT_OF_ORDER
    if theirs["number"] != right["number"]:
        return Mistake.NUMBERING
    if is_stuck and given[theirs.end() :].strip() not in variant.steps:
        return Mistake.STUCK_LINE
    return None


def _in_board(difference: Difference) -> Mistake | None:
    before, rows = marks_on(difference.board_before), slice(1, 1 + len(difference.board_before))
    right, theirs = marks_on(difference.expected[rows]), marks_on(difference.actual[rows])
    if theirs.keys() != right.keys():
        return None
    variant = difference.variant
    actor, move = next(variant.read_moves(difference.expected[0]))
    origin = next(cell for cell, mark in before.items() if mark == actor)
    opposite = {variant.north: variant.south, variant.south: variant.north}.get(move)
    if opposite and theirs.get(variant.neighbours(origin)[opposite]) == actor:
        return Mistake.UPSIDE_DOWN
    wrong = [cell for cell in right if right[cell] != theirs[cell]]
    if len(wrong) != 1:
        return Mistake.BOARD_BEFORE_MOVE if theirs == before else None
    (cell,) = wrong
    if cell == origin and theirs[cell] == actor:
        return Mistake.LEAVES_A_TRAIL
    if right[cell] in variant.ghosts:
        on_top = {variant.pacman: Mistake.PACMAN_OVER_GHOST, variant.food: Mistake.FOOD_OVER_GHOST}
        return on_top.get(theirs[cell])
    if cell == origin and actor != variant.pacman and (right[cell], theirs[cell]) == (variant.food, " "):
        return Mistake.GHOST_EATS_FOOD
    return Mistake.FOOD_NOT_REMOVED if actor == variant.pacman and theirs[cell] == variant.food else None


def _in_score(difference: Difference, wanted: str, given: str) -> Mistake | None:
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
        Mistake.WINS_WITH_HIDDEN_FOOD: left_out == -variant.win_score and shows_no_food,
        Mistake.MOVE_IS_FREE: left_out == variant.moving_score and is_plain_move,
        Mistake.EVENTFUL_MOVE_IS_FREE: left_out == variant.moving_score and is_pacmans_turn,
        Mistake.GHOST_MOVE_CHARGED: left_out == -variant.moving_score and not is_pacmans_turn,
        Mistake.LAST_FOOD_NOT_SCORED: left_out == variant.food_score and is_won,
        Mistake.FOOD_NOT_SCORED: left_out == variant.food_score and has_eaten,
        Mistake.NO_WIN_BONUS: left_out == variant.win_score and is_won,
        Mistake.NO_CAPTURE_PENALTY: left_out == variant.eaten_score and is_lost,
        Mistake.SCORE_NOT_RUNNING: theirs == points,
    }
    return next((mistake for mistake, fits in suspects.items() if fits), None)
