"""Find and show the first turn at which two transcripts differ."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest

from grader.student.core.finding import Part, picture, words
from grader.student.pacman.variant import CLASSIC, Variant

_WIDEST_LINE = 60
_WIDEST_TABLE = 100
_MOST_ROWS = 20
_NOTHING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    turn: int  # 0 is the opening: the seed line, `0` and the first board
    part: str  # header, move, board, score, result or ending
    expected: list[str]  # the lines of that turn
    actual: list[str]
    line: int  # the first of them that differs
    board_before: list[str]
    score_before: int
    variant: Variant
    start: int  # how many lines come before that turn

    @property
    def wrong_lines(self) -> tuple[str | None, str | None]:
        """The first expected line that differs, and the actual one. None is past the end of a transcript."""
        wanted = self.expected[self.line] if self.line < len(self.expected) else None
        return wanted, self.actual[self.line] if self.line < len(self.actual) else None

    def headline(self) -> str:
        if self.part == "ending":
            extra = "a final newline" if self.actual[self.line :] == [""] else "more text"
            last = self.variant.result_word
            return f"The game is right, but your transcript has {extra} after the {last} line."
        if self.turn == 0 and self.actual == [""]:
            return "Your transcript is empty."
        if not self.turn:
            return "The first difference is in the lines before turn 1."
        return f"The first difference is at turn {self.turn}, in the {self.part}."

    def explain(self) -> list[Part]:
        """The headline, then the board before the turn, the expected turn and the actual one."""
        expected, actual = [*map(_visible, self.expected)], [*map(_visible, self.actual)]
        columns = [["expected", *expected], ["yours", *actual]]
        if self.line >= min(len(expected), len(actual)):
            min(columns, key=len).append(_NOTHING)
        if self.board_before:
            columns.insert(0, ["before", "", *self.board_before])
        rows = side_by_side(columns)
        if max(map(len, rows)) > _WIDEST_TABLE and self.board_before:
            rows = side_by_side(columns[1:])
        marked = [("> " if number == self.line + 1 else "  ") + row for number, row in enumerate(rows)]
        marked = _shorten(marked, keep=self.line + 1)
        parts = [words(self.headline()), picture("\n".join(row.rstrip() for row in marked))]
        has_spaces = "~" in "".join(expected + actual)
        return [*parts, words("(~ stands for a space at the end of a line)")] if has_spaces else parts


def first_difference(expected: str, actual: str, variant: Variant = CLASSIC) -> Difference:
    """Find where any other text, `actual`, first departs from a correct transcript."""
    wanted = expected.split("\n")
    given = actual.split("\n", len(wanted) + 1)
    wrong = next(i for i, (a, b) in enumerate(zip_longest(wanted, given)) if a != b)
    turn_start = variant.turn_start
    starts = [0, *(i for i, line in enumerate(wanted) if turn_start.match(line))]
    turn = sum(start <= wrong for start in starts) - 1
    begin = starts[turn]
    end = starts[turn + 1] if turn + 1 < len(starts) else len(wanted) + 1
    before = wanted[starts[turn - 1] : begin] if turn else []
    board_before = before[2:] if turn == 1 else before[1:-1]
    part = _part_at(wanted, wrong, variant)
    score_before = (variant.read_score(before[-1]) or 0) if before else 0
    lines = wanted[begin:end], given[begin:end]
    return Difference(turn, part, *lines, wrong - begin, board_before, score_before, variant, begin)


def side_by_side(columns: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) + 4 for column in columns]
    return [
        "".join(text.ljust(width) for text, width in zip(row, widths)).rstrip()
        for row in zip_longest(*columns, fillvalue="")
    ]


def _shorten(rows: list[str], keep: int) -> list[str]:
    """Cut a tall board down to the headings, the move line, and the rows round the one to keep."""
    if len(rows) <= _MOST_ROWS:
        return rows
    window = _MOST_ROWS - 4
    begin = max(2, min(keep - window // 2, len(rows) - window))
    end = begin + window
    above, below = (["  ..."] if hidden else [] for hidden in (rows[2:begin], rows[end:]))
    return [*rows[:2], *above, *rows[begin:end], *below]


def _part_at(lines: list[str], index: int, variant: Variant) -> str:
    if index < 2:
        return "header"
    if index >= len(lines):
        return "ending"
    if variant.turn_start.match(lines[index]):
        return "move"
    by_word = {variant.score_word: "score", variant.result_word: "result"}
    return by_word.get(lines[index].split(":")[0], "board")


def _visible(line: str) -> str:
    """Make odd characters and trailing spaces show, in ASCII, which any console can print."""
    text = line[:_WIDEST_LINE].encode("unicode_escape").decode("ascii")
    if len(line) > _WIDEST_LINE:
        return text + "..."
    return text.rstrip(" ").ljust(len(text), "~") or "(empty line)"
