"""Draw a recording as lines of text, and play it in the terminal."""

from __future__ import annotations

import os
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from grader.student.watch.scene import COLOURS, SHAPES, Cell, Frame, Look
from grader.student.watch.scene_recording import full_title, read_frames

Size = tuple[int, int]  # of the screen: columns, lines
Mark = tuple[str, str]  # the characters for a cell, and the code of their colour

ESCAPE_CODE = re.compile("\x1b\\[[0-9;?]*[A-Za-z]")
_CLEAR, _HOME, _CLEAR_RIGHT, _CLEAR_BELOW = "\x1b[2J", "\x1b[H", "\x1b[K", "\x1b[J"
_AS_BACKGROUND = 10  # added to a colour's code
_ARROWS = {"E": ">", "N": "^", "S": "v", "W": "<"}
_SIDE_BY_SIDE = {"expected": "expected", "actual": "yours"}
_LEAST_HEAT = 1 / 16  # a terminal has no faint shades, and every trace of heat would fill it
_LEAD_IN_TURNS = 8
_USUAL_SCREEN = (80, 24)
_NARROW_BOARD = 8  # columns; there is then room for a space after a label of two characters
_GAP = 4
_CAPTION_WIDTH = 20
_OTHER_LINES = 8  # four round the board; three for a difference; one for the prompt


def replay(recording: dict[str, Any], start: int | None, speed: float, step: bool, title: str = "") -> None:
    """Play a recording. With no `start` and no stepping, it stops at the first difference."""
    painter = Painter(recording)
    first, last, closing = 0, painter.turns[-1], []
    if words := recording.get("difference"):
        first = recording["turn"] - _LEAD_IN_TURNS
        last = recording["turn"] if start is None and not step else last
        closing = [words["headline"], f"  expected  {words['expected']}", f"  yours     {words['actual']}"]
    first = first if start is None else min(start, last)
    heading = [full_title(recording, title), *painter.legend()] if recording["scene"].get("title") else []
    try:
        _play(painter, heading, [turn for turn in painter.turns if first <= turn <= last], speed, step)
    except (KeyboardInterrupt, EOFError):
        print()
    for line in closing:
        print(_masked(line))


def _play(painter: Painter, heading: list[str], turns: list[int], speed: float, step: bool) -> None:
    """Draw the turns: in place on a screen, one after another in a pipe."""
    on_screen = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if on_screen and os.name == "nt":
        os.system("")  # turns on escape sequences in the Windows console
    columns, height = shutil.get_terminal_size() if on_screen else _USUAL_SCREEN
    heading = [part for line in heading for part in textwrap.wrap(_masked(line), columns - 1)]
    print(_CLEAR if on_screen else "".join(f"{line}\n" for line in heading), end="")
    for turn in turns:
        if on_screen:
            columns, height = shutil.get_terminal_size()
            room = columns, height - len(heading)
            lines = heading + painter.draw(turn, room, not os.environ.get("NO_COLOR"))
            print(_HOME + "".join(f"{line}{_CLEAR_RIGHT}\n" for line in lines) + _CLEAR_BELOW, end="")
        else:
            print(*painter.draw(turn), "", sep="\n")
        if turn == turns[-1]:
            break
        if step and input("Enter for the next turn, q to stop: ").strip().lower() == "q":
            break
        if on_screen and not step:
            print(f"Turn {turn} of {turns[-1]}. Ctrl-C stops.", end="", flush=True)
            time.sleep(1 / speed)


class Painter:
    """Draws any turn of a recording. In the text style, rows are printed as they are."""

    def __init__(self, recording: dict[str, Any]) -> None:
        self._recording, self._scene = recording, recording["scene"]
        self._names = _SIDE_BY_SIDE if "expected" in recording else {"actual": ""}
        self._frames = {side: read_frames(recording, side) for side in self._names}
        self._shown = {layer["name"]: layer["colour"] for layer in self._scene["layers"] if layer["shown"]}
        self._is_text, self._movers = self._scene["style"] == "text", self._scene.get("movers", "")
        self._tiles = {tile: self._tile_mark(tile, Look(**it)) for tile, it in self._scene["tiles"].items()}
        self.turns = sorted({turn for frames in self._frames.values() for turn in frames})

    def draw(self, turn: int, size: Size | None = None, colour: bool = False) -> list[str]:
        """Draw the games side by side. On a screen, tall boards scroll and long lines of words are cut."""
        columns = [self._column(side, turn, size, colour) for side in self._names]
        width = max(_CAPTION_WIDTH, *(_length(line) for column in columns for line in column)) + _GAP
        rows = zip_longest(*columns, fillvalue="")
        return ["".join(line + " " * (width - _length(line)) for line in row).rstrip() for row in rows]

    def legend(self) -> list[str]:
        """The legend as a line or none, with the first meaning of each mark that this game draws."""
        looks = {piece.look for frame in self._frames["actual"].values() for piece in frame.pieces}
        drawn = {mark for mark, _ in (*map(_mark, looks), *self._tiles.values())}
        meanings: dict[str, str] = {}
        for text, look in self._scene["legend"]:
            if (mark := _mark(Look(**look))[0]) in drawn:
                meanings.setdefault(mark, text)
        return [" | ".join(f"{mark} {text}" for mark, text in meanings.items())] if meanings else []

    def _room(self, size: Size | None) -> int:
        """Return how many characters one game may take in a line."""
        return max(1, (size or _USUAL_SCREEN)[0] // len(self._names) - _GAP)

    def _column(self, side: str, turn: int, size: Size | None, colour: bool) -> list[str]:
        game, name, unit = self._recording[side], self._names[side], self._scene["unit"]
        last = game["turns"]
        frame = self._frames[side].get(min(turn, last), Frame([], caption="(not kept)"))
        if self._is_text:
            caption = f"(ended at {unit} {last})" if turn > last else frame.caption or str(turn)
            above = [name, caption] if name else [caption]
        else:
            above = [f"{name} {unit} {min(turn, last)}".strip(), frame.caption]
        board = self._board(frame, size, colour) or ["(no board)"]
        if size:
            height = max(size[1] - _OTHER_LINES, 3)
            top = max(0, min(self._row_to_follow(turn) - height // 2, len(board) - height))
            board = board[top : top + height]
        below = self._status(frame, self._room(size))
        if turn >= last and game["ending"]:
            below.append(game["ending"])
        lines = [*map(_masked, above), *board, *map(_masked, below)]
        return [line[: self._room(size)] if size and "\x1b" not in line else line for line in lines]

    def _row_to_follow(self, turn: int) -> int:
        """Find the row in which the actual game's first piece, or else its first mover, was last seen."""
        for frame in filter(None, map(self._frames["actual"].get, range(turn, -1, -1))):
            if frame.pieces or not self._movers:
                return int(frame.pieces[0].cell[0]) if frame.pieces else 0
            for row, text in enumerate(frame.tiles):
                if self._movers[0] in text:
                    return row
        return 0

    def _status(self, frame: Frame, room: int) -> list[str]:
        """Write the status, and the notes of the layers that are on."""
        between = ": " if self._is_text else " "
        status = [f"{name}{between}{value}" for name, value in frame.status.items()]
        notes = [f"{p.name} {p.notes[on]}" for p in frame.pieces for on in p.notes if on in self._shown]
        return [*_wrapped(status, "  ", room), *_wrapped(notes, ", ", room)]

    def _board(self, frame: Frame, size: Size | None, colour: bool) -> list[str]:
        columns = max(map(len, frame.tiles), default=0)
        if columns <= _NARROW_BOARD and not self._is_text:
            width = 3
        elif size:
            width = 2 if 2 * columns <= self._room(size) else 1  # square, if there is room
        else:
            width = 1 if self._is_text else 2
        marks = self._marks_over_tiles(frame)
        return [
            "".join(
                _paint(marks.get((row, column)) or self._tiles.get(tile) or self._floor(tile), width, colour)
                for column, tile in enumerate(text.ljust(columns))
            )
            for row, text in enumerate(frame.tiles)
        ]

    def _tile_mark(self, tile: str, look: Look) -> Mark:
        mark, code = _mark(look)
        if not self._is_text:
            return mark, code
        background = COLOURS[look.colour] + _AS_BACKGROUND
        if look.shape == "wall":
            return _masked(tile) * 2, f"{code};{background}"
        return _masked(tile), f"1;30;{background}" if tile in self._movers else code

    def _floor(self, tile: str) -> Mark:
        if self._is_text:
            return _masked(tile), "0"
        return "." if self._scene["style"] == "grid" else " ", str(COLOURS["grey"])

    def _marks_over_tiles(self, frame: Frame) -> dict[Cell, Mark]:
        marks: dict[Cell, Mark] = {}
        for layer, cells in frame.shading.items():
            if layer in self._shown and isinstance(cells, Mapping):
                shade = ":", str(COLOURS[self._shown[layer]])
                marks.update({cell: shade for cell, heat in cells.items() if heat >= _LEAST_HEAT})
        pieces = [piece for piece in frame.pieces if not piece.layer or piece.layer in self._shown]
        for piece in pieces:
            mark, code = _mark(piece.look)
            marks.update(dict.fromkeys(piece.trail, (mark.lower(), code)))
        for piece in pieces:
            marks[int(piece.cell[0]), int(piece.cell[1])] = _mark(piece.look, piece.facing)
        return marks


def _wrapped(items: list[str], between: str, room: int) -> list[str]:
    """Lines end between the items, whose own spaces are meanwhile no-break ones."""
    text = between.join(item.replace(" ", "\xa0") for item in items)
    return [line.replace("\xa0", " ") for line in textwrap.wrap(text, room)]


def _mark(look: Look, facing: str = "") -> Mark:
    mark = _masked(look.label) or SHAPES[look.shape]
    if look.shape == "arrow":
        mark = _ARROWS[facing or look.facing or "E"]
    return mark.lower() if look.shape == "scared" else mark, str(COLOURS[look.colour])


def _paint(mark: Mark, width: int, colour: bool) -> str:
    characters, code = mark
    text = (characters * width if characters == SHAPES["wall"] else characters.ljust(width))[:width]
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text


def _masked(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _length(line: str) -> int:
    return len(ESCAPE_CODE.sub("", line))
