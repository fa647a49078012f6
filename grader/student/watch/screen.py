"""Play pictures made of text: in place on a screen, one after another in a pipe."""

from __future__ import annotations

import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from itertools import zip_longest
from typing import Optional

Draw = Callable[[int, Optional[tuple[int, int]], bool], list[str]]  # turn, screen size, in colour?

ESCAPE_CODE = re.compile("\x1b\\[[0-9;?]*[A-Za-z]")
_LEAD_IN_TURNS = 8
_GAP = 4
_CAPTION_WIDTH = 20
_OTHER_LINES = 8  # four round the board; three for a difference; one for the prompt
_CLEAR, _HOME, _CLEAR_RIGHT, _CLEAR_BELOW = "\x1b[2J", "\x1b[H", "\x1b[K", "\x1b[J"


def play(
    draw: Draw,
    turns: range,
    difference: tuple[int, dict[str, str]] | None,
    start: int | None,
    speed: float,
    step: bool,
) -> None:
    """With no `start`, a game that differs from the expected one runs up to the first difference."""
    first, last, closing = turns[0], turns[-1], []
    if difference:
        turn, lines = difference
        first = turn - _LEAD_IN_TURNS
        last = turn if start is None and not step else last
        closing = [lines["headline"], f"  expected  {lines['expected']}", f"  yours     {lines['actual']}"]
    first = max(turns[0], first if start is None else min(start, last))
    try:
        _play(draw, range(first, last + 1), speed, step)
    except (KeyboardInterrupt, EOFError):
        print()
    for line in closing:
        print(printable(line))


def _play(draw: Draw, turns: range, speed: float, step: bool) -> None:
    on_screen = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if on_screen and os.name == "nt":
        os.system("")  # turns on escape sequences in the Windows console
    print(_CLEAR if on_screen else "", end="")
    for turn in turns:
        if on_screen:
            lines = draw(turn, shutil.get_terminal_size(), not os.environ.get("NO_COLOR"))
            print(_HOME + "".join(f"{line}{_CLEAR_RIGHT}\n" for line in lines) + _CLEAR_BELOW, end="")
        else:
            print(*draw(turn, None, False), "", sep="\n")
        if turn == turns[-1]:
            break
        if step and input("Enter for the next turn, q to stop: ").strip().lower() == "q":
            break
        if on_screen and not step:
            print(f"Turn {turn} of {turns[-1]}. Ctrl-C stops.", end="", flush=True)
            time.sleep(1 / speed)


def side_by_side(columns: list[list[str]], size: tuple[int, int] | None) -> list[str]:
    """On a screen, a line of words is cut where it would run into the next column or wrap."""
    if size:
        most = room(len(columns), size)
        columns = [[line if "\x1b" in line else line[:most] for line in column] for column in columns]
    width = max(_CAPTION_WIDTH, *(_length(line) for column in columns for line in column)) + _GAP
    rows = zip_longest(*columns, fillvalue="")
    return ["".join(line + " " * (width - _length(line)) for line in row).rstrip() for row in rows]


def room(games: int, size: tuple[int, int]) -> int:
    """The characters that one game may take in a line."""
    return max(1, size[0] // games - _GAP)


def cell_width(columns: int, games: int, size: tuple[int, int]) -> int:
    """Cells are square if there is room."""
    return 2 if 2 * columns <= room(games, size) else 1


def rows_round(row: int, rows: int, size: tuple[int, int]) -> slice:
    """The part of a tall board that fits."""
    height = max(size[1] - _OTHER_LINES, 3)
    top = max(0, min(row - height // 2, rows - height))
    return slice(top, top + height)


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _length(line: str) -> int:
    return len(ESCAPE_CODE.sub("", line))
