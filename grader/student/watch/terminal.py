"""Replay in the terminal: in place on a screen, one turn after another in a pipe."""

from __future__ import annotations

import os
import shutil
import sys
import time
from itertools import zip_longest

from grader.student.watch.frames import Frame, Game, read_game
from grader.student.watch.recording import describe_difference

_LEAD_IN_TURNS = 8
_GAP = 4
_CAPTION_WIDTH = 20
_OTHER_LINES = 8  # name, heading, score and ending; three for a difference; one for the prompt
_COLOURS = {"%": "34;44", "P": "1;30;103", "W": "1;97;41", "X": "1;30;105", "Y": "1;30;106", "Z": "1;30;43"}
_CLEAR, _HOME, _CLEAR_RIGHT, _CLEAR_BELOW = "\x1b[2J", "\x1b[H", "\x1b[K", "\x1b[J"


def replay(actual: str, expected: str | None, start: int | None, speed: float, step: bool) -> None:
    """With no `start`, a game that differs from the expected one runs up to the first difference."""
    games = {"": read_game(actual)}
    first, last, closing = 0, games[""].turns, []
    if expected is not None and expected != actual:
        games = {"expected": read_game(expected), "yours": games[""]}
        turn, lines = describe_difference(expected, actual)
        first, last = max(0, turn - _LEAD_IN_TURNS), max(game.turns for game in games.values())
        last = turn if start is None and not step else last
        closing = [lines["headline"], f"  expected  {lines['expected']}", f"  yours     {lines['actual']}"]
    first = first if start is None else min(start, last)
    try:
        _play(games, range(first, last + 1), speed, step)
    except (KeyboardInterrupt, EOFError):
        print()
    for line in closing:
        print(line)


def _play(games: dict[str, Game], turns: range, speed: float, step: bool) -> None:
    on_screen = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if on_screen and os.name == "nt":
        os.system("")  # turns on escape sequences in the Windows console
    print(_CLEAR if on_screen else "", end="")
    for turn in turns:
        if on_screen:
            lines = draw(games, turn, shutil.get_terminal_size(), colour=not os.environ.get("NO_COLOR"))
            print(_HOME + "".join(f"{line}{_CLEAR_RIGHT}\n" for line in lines) + _CLEAR_BELOW, end="")
        else:
            print(*draw(games, turn), "", sep="\n")
        if turn == turns[-1]:
            break
        if step and input("Enter for the next turn, q to stop: ").strip().lower() == "q":
            break
        if on_screen and not step:
            print(f"Turn {turn} of {turns[-1]}. Ctrl-C stops.", end="", flush=True)
            time.sleep(1 / speed)


def draw(
    games: dict[str, Game], turn: int, screen: tuple[int, int] | None = None, colour: bool = False
) -> list[str]:
    """The games side by side. On a screen, cells are square if there is room, and tall boards scroll."""
    frames = [game.frames[min(turn, game.turns)] for game in games.values()]
    boards = [frame.board.split("\n") if frame.board else [] for frame in frames]
    widest = max((len(row) for board in boards for row in board), default=0)
    cell_width = 2 if screen and len(games) * (2 * widest + _GAP) <= screen[0] else 1
    width = max(cell_width * widest, _CAPTION_WIDTH) + _GAP
    if screen:
        window = _rows_in_view(list(games.values())[-1], turn, screen[1] - _OTHER_LINES)
        boards = [board[window] for board in boards]
    columns = []
    for (name, game), frame, board in zip(games.items(), frames, boards):
        above, below = _captions(name, game, frame, turn)
        rows = [_paint(row, cell_width, colour) + " " * (width - cell_width * len(row)) for row in board]
        columns.append([text.ljust(width) for text in [*above, *(rows or ["(no board)"]), *below]])
    return ["".join(row).rstrip() for row in zip_longest(*columns, fillvalue=" " * width)]


def _captions(name: str, game: Game, frame: Frame, turn: int) -> tuple[list[str], list[str]]:
    heading = f"(ended at turn {game.turns})" if turn > game.turns else frame.heading or f"{turn}"
    score = f"score: {frame.score}" if frame.score else ""
    return [*filter(None, [name]), heading], [score, *filter(None, [game.ending] * (turn >= game.turns))]


def _rows_in_view(game: Game, turn: int, height: int) -> slice:
    """Round the row in which Pac-Man was last seen: once he is caught, he is not drawn."""
    height = max(height, 3)
    board = next((frame.board for frame in game.frames[turn::-1] if "P" in frame.board), "")
    row, rows = board.partition("P")[0].count("\n"), board.count("\n") + 1
    top = max(0, min(row - height // 2, rows - height))
    return slice(top, top + height)


def _paint(row: str, cell_width: int, colour: bool) -> str:
    cells = ((mark, mark * cell_width if mark == "%" else mark.ljust(cell_width)) for mark in row)
    return "".join(
        f"\x1b[{_COLOURS[mark]}m{cell}\x1b[0m" if colour and mark in _COLOURS else cell
        for mark, cell in cells
    )
