"""Find and show the first turn at which two transcripts differ."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import zip_longest

_TURN_LINE = re.compile(r"\d+: [PWXYZ] moving")
_WIDEST_LINE = 60
_NOTHING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    turn: int  # 0 is the opening: the seed line, `0` and the first board
    part: str  # header, move, board, score, result or ending
    expected: list[str]  # the lines of that turn
    actual: list[str]
    line: int  # the first of them that differs
    board_before: list[str]

    def headline(self) -> str:
        if self.part == "ending":
            extra = "a final newline" if self.actual[self.line :] == [""] else "more text"
            return f"The game is right, but your transcript has {extra} after the WIN line."
        if self.turn == 0 and self.actual == [""]:
            return "Your transcript is empty."
        place = f"turn {self.turn}" if self.turn else "the opening, before turn 1"
        return f"The first difference is at {place}, in the {self.part}."

    def explain(self) -> str:
        """The headline, then the board before the turn, the expected turn and the actual one."""
        expected, actual = [*map(_visible, self.expected)], [*map(_visible, self.actual)]
        columns = [["expected", *expected], ["yours", *actual]]
        if self.line >= min(len(expected), len(actual)):
            min(columns, key=len).append(_NOTHING)
        if self.board_before:
            columns.insert(0, ["before", "", *self.board_before])
        rows = side_by_side(columns)
        marked = [("> " if number == self.line + 1 else "  ") + row for number, row in enumerate(rows)]
        key = ["(~ stands for a space at the end of a line)"] if "~" in "".join(expected + actual) else []
        return "\n".join([self.headline(), *(row.rstrip() for row in marked), *key])


def first_difference(expected: str, actual: str) -> Difference:
    """`expected` is a well-formed transcript, and `actual` is any text that differs from it."""
    wanted = expected.split("\n")
    given = actual.split("\n", len(wanted) + 1)
    wrong = next(i for i, (a, b) in enumerate(zip_longest(wanted, given)) if a != b)
    starts = [0, *(i for i, line in enumerate(wanted) if _TURN_LINE.match(line))]
    turn = sum(start <= wrong for start in starts) - 1
    begin = starts[turn]
    end = starts[turn + 1] if turn + 1 < len(starts) else len(wanted) + 1
    before = wanted[starts[turn - 1] : begin] if turn else []
    board_before = before[2:] if turn == 1 else before[1:-1]
    part = _part_at(wanted, wrong)
    return Difference(turn, part, wanted[begin:end], given[begin:end], wrong - begin, board_before)


def side_by_side(columns: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) + 4 for column in columns]
    return [
        "".join(text.ljust(width) for text, width in zip(row, widths)).rstrip()
        for row in zip_longest(*columns, fillvalue="")
    ]


def _part_at(lines: list[str], index: int) -> str:
    if index < 2:
        return "header"
    if index >= len(lines):
        return "ending"
    if _TURN_LINE.match(lines[index]):
        return "move"
    return {"score": "score", "WIN": "result"}.get(lines[index].split(":")[0], "board")


def _visible(line: str) -> str:
    """ASCII only, so that any console can print it."""
    text = line[:_WIDEST_LINE].encode("unicode_escape").decode("ascii")
    if len(line) > _WIDEST_LINE:
        return text + "..."
    return text.rstrip(" ").ljust(len(text), "~") or "(empty line)"
