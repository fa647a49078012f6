"""A position as text: `print(draw(state))`. The heads are A and B, and the tails are #."""

from __future__ import annotations

import re

from labs.snake.game import CELLS, NAMES, SIZE, Cell, State

_HEADINGS = re.compile(r"A heads ([ENSW]), B heads ([ENSW])")
_ROW = re.compile(rf"[.#AB]{{{SIZE}}}")


def draw(state: State) -> str:
    marks = dict.fromkeys(state.taken, "#") | dict(zip(state.heads, NAMES))
    rows = ["".join(marks.get((row, column), ".") for column in range(SIZE)) for row in range(SIZE)]
    return "\n".join([*rows, "A heads {}, B heads {}".format(*state.headings)])


def read(text: str) -> State:
    """The position that `draw` drew."""
    *rows, last = [line.strip() for line in text.strip().split("\n")]
    if len(rows) != SIZE or not all(map(_ROW.fullmatch, rows)):
        raise ValueError(f"a board is {SIZE} rows of {SIZE} characters (. # A B), then a line of headings")
    if not (headings := _HEADINGS.fullmatch(last)):
        raise ValueError(f"the last line should be like 'A heads E, B heads N', not {last!r}")
    taken = frozenset((row, column) for row, column in CELLS if rows[row][column] != ".")
    return State((_head(rows, "A"), _head(rows, "B")), (headings[1], headings[2]), taken)


def _head(rows: list[str], name: str) -> Cell:
    cells = [(row, column) for row, column in CELLS if rows[row][column] == name]
    if len(cells) != 1:
        raise ValueError(f"a board has one {name}, not {len(cells)}")
    return cells[0]
