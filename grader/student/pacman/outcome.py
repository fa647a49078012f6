"""What really happened in a game, from what the student's function returned."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from grader.student.core.answer import Answer
from grader.student.core.finding import Finding, Part, Place, picture, words
from grader.student.core.tracebacks import describe_value
from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.moves import REMEDIES, WINNING, CheckedGame, check_moves, name_of
from grader.student.text import printable

# Plays a case again with a plan for runner/following.py, and gives the lines found, by their names there.
Watch = Callable[[Mapping[str, object]], Mapping[str, Place]]

ONE_MOVE_GAME = layout_of(["%%%%%%%", "%.P  W%", "%%%%%%%"])  # to find out whether a function is written
_LINES_SHOWN = 12
_WINNERS = ("Pacman", "Ghost", "Draw")


class Ending(Enum):
    WON = auto()
    LOST = auto()
    CUT_SHORT = auto()  # legal as far as it goes: a draw, or the student's own move limit
    BROKE_RULE = auto()
    TIMED_OUT = auto()
    FAILED = auto()  # crashed, or returned nothing that can be replayed


@dataclass(frozen=True)
class Outcome:
    layout: Layout
    ending: Ending
    trouble: Finding | None = None
    moves: tuple[str, ...] = ()  # the legal ones
    transcript: str = ""
    advice: tuple[Finding, ...] = ()  # it costs nothing
    answer: Answer | None = None  # if it came over a link
    again: tuple[Part, ...] = ()  # the command that plays it again
    watch: Watch | None = None  # plays it again, to find the lines behind its transcript

    @property
    def lists_no_moves(self) -> bool:
        """Whether the function returned, but with nothing that can be replayed."""
        return self.ending == Ending.FAILED and bool(self.answer and self.answer.returned)

    @property
    def is_spoiled(self) -> bool:
        return self.ending in (Ending.BROKE_RULE, Ending.FAILED)


def judge_game(layout: Layout, returned: object) -> Outcome:
    text, claim = _unpack(returned)
    if text is None:
        message = f"Your function returned {describe_value(returned)}, not (transcript, winner)."
        return Outcome(layout, Ending.FAILED, Finding("wrong-return", message))
    game = check_moves(layout, text)
    ending, trouble = _ending(layout, game, text, claim)
    advice = []
    if not (isinstance(returned, (tuple, list)) and list(returned) == [text, claim]):
        message = "Return a pair: the transcript as one string, then the winner."
        advice.append(Finding("return-value", message))
    if not trouble and claim != game.winner:
        advice.append(_wrong_winner(layout, game, claim))
    return Outcome(layout, ending, trouble, tuple(game.moves), text, tuple(advice))


def _wrong_winner(layout: Layout, game: CheckedGame, claim: object) -> Finding:
    said = repr(claim) if claim in ("", None, *_WINNERS) else "something else"
    seen = f"Your function returned {said} as the winner, but the moves show that it was '{game.winner}'."
    seen += " We use the moves."
    if claim not in _WINNERS:
        return Finding("wrong-winner", seen)
    turn = len(game.moves)
    last = f"{name_of(layout.actors[(turn - 1) % len(layout.actors)], layout.variant)} moved {game.moves[-1]}"
    details = (
        words(f"Turn {turn}: {last}, which ended the game. The board before that turn:"),
        picture(check_moves(layout, game.moves[:-1]).draw(layout)),
        Part("rule", game.ending_rule),
    )
    return Finding("wrong-winner", seen, details=details)


def judge_opening(layout: Layout, log: object) -> Outcome:
    """Judge a game that was stopped on purpose, from its log: text, or a list of the moves alone."""
    text = log if isinstance(log, str) else ""
    game = check_moves(layout, list(map(str, log)) if isinstance(log, tuple) else text)
    is_over = game.rule_break or game.winner
    ending, trouble = _ending(layout, game, text, None) if is_over else (Ending.CUT_SHORT, None)
    return Outcome(layout, ending, trouble, tuple(game.moves), text)


def _unpack(returned: object) -> tuple[str | None, object]:
    """The transcript and the claimed winner, from anything near enough to that pair."""
    if isinstance(returned, str):
        return returned, returned
    if not isinstance(returned, (tuple, list)) or len(returned) < 2:
        return None, None
    first, second = returned[:2]
    if len(returned) == 2 and first in _WINNERS and isinstance(second, str) and len(second) > len("Pacman"):
        return second, first
    if isinstance(first, str) and len(returned) <= 3:
        return first, second
    if isinstance(first, (tuple, list)) and all(isinstance(line, str) for line in first):
        return "\n".join(first), second
    return None, None


def _rule_broken(seen: str, board: str, rule: str) -> tuple[Ending, Finding]:
    details = picture(board), Part("rule", rule), Part("remedy", REMEDIES[rule])
    return Ending.BROKE_RULE, Finding("rule-broken", seen, details=details)


def _ending(layout: Layout, game: CheckedGame, text: str, claim: object) -> tuple[Ending, Finding | None]:
    if broken := game.rule_break:
        seen = f"Turn {broken.turn}: {broken.cause} The board before that turn:"
        return _rule_broken(seen, game.draw(layout), broken.rule)
    if game.winner:
        return (Ending.WON if game.winner == "Pacman" else Ending.LOST), None
    if not text and not claim:
        message = "This function returns no transcript and no winner."
        return Ending.FAILED, Finding("not-written", message)
    if not game.moves:
        example = layout.variant.move_line(1, layout.variant.pacman, layout.variant.east)
        message = f"Your transcript has no move lines, such as `{example}`. So we cannot check the game."
        question = "Does the code really play, though its transcript has no moves?"
        lines = "\n".join(printable(line[:80]) for line in text[:2000].splitlines()[:_LINES_SHOWN])
        start = (words("It starts like this:"), picture(lines)) if text else (words("It is empty."),)
        return Ending.FAILED, Finding("could-not-verify", message, details=start, question=question)
    if claim == "Pacman":
        hidden = " A ghost stands on food." if game.food.intersection(game.cells[1:]) else ""
        seen = f"Turn {len(game.moves)}: your code says that Pac-Man won, with {len(game.food)} food left."
        return _rule_broken(f"{seen}{hidden} The board after that turn:", game.draw(layout), WINNING)
    message = f"Your game stops at turn {len(game.moves)}, with no winner. That is allowed, but it is no win."
    return Ending.CUT_SHORT, Finding("cut-short", message, title="Game not finished")
