"""A scene as lines of text."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import Any

from grader.student.watch import screen
from grader.student.watch.scene import COLOURS, SHAPES, Cell, Frame, Look
from grader.student.watch.scene_recording import read_frames

_ARROWS = {"E": ">", "N": "^", "S": "v", "W": "<"}
_USUAL_SCREEN = (80, 24)
_NARROW_BOARD = 8  # columns; there is then room for a space after a label of two characters
_LEAST_HEAT = 1 / 16  # a terminal has no faint shades, and every trace of heat would fill it


def replay(recording: dict[str, Any], start: int | None, speed: float, step: bool) -> None:
    sides = {"expected": "expected", "yours": "actual"} if "expected" in recording else {"": "actual"}
    games = {name: (recording[side], read_frames(recording, side)) for name, side in sides.items()}
    scene = recording["scene"]

    def draw(turn: int, size: tuple[int, int] | None, colour: bool) -> list[str]:
        columns = []
        for name, (game, frames) in games.items():
            frame = frames.get(min(turn, game["turns"]))
            lines = _lines(scene, frame, size, len(games), colour) if frame else ["(not kept)"]
            heading = f"{name} {scene['unit']} {min(turn, game['turns'])}".strip()
            ending = [screen.printable(game["ending"])] if turn >= game["turns"] and game["ending"] else []
            columns.append([heading, *lines, *ending])
        return screen.side_by_side(columns, size)

    kept = sorted({turn for _, frames in games.values() for turn in frames})
    difference = (recording["turn"], recording["difference"]) if "difference" in recording else None
    screen.play(draw, range(kept[0], kept[-1] + 1), difference, start, speed, step)


def _lines(
    scene: dict[str, Any], frame: Frame, size: tuple[int, int] | None, games: int, colour: bool
) -> list[str]:
    shown = {layer["name"]: layer["colour"] for layer in scene["layers"] if layer["shown"]}
    columns = max(map(len, frame.tiles))
    width = 3 if columns <= _NARROW_BOARD else screen.cell_width(columns, games, size) if size else 2
    marks = _marks(scene, frame, shown)
    floor = ("." if scene["style"] == "grid" else " ", "grey")
    board = [
        "".join(_paint(*marks.get((row, column), floor), width, colour) for column in range(columns))
        for row in range(len(frame.tiles))
    ]
    if size:
        board = board[
            screen.rows_round(int(frame.pieces[0].cell[0]) if frame.pieces else 0, len(board), size)
        ]
    status = "  ".join(f"{name} {value}" for name, value in frame.status.items())
    notes = [
        f"{piece.name} {text}" for piece in frame.pieces for on, text in piece.notes.items() if on in shown
    ]
    room = screen.room(games, size or _USUAL_SCREEN)
    below = [line for text in (status, ", ".join(notes)) for line in textwrap.wrap(text, room)]
    return [screen.printable(frame.caption), *board, *map(screen.printable, below)]


def _marks(scene: dict[str, Any], frame: Frame, shown: dict[str, str]) -> dict[Cell, tuple[str, str]]:
    """The mark and colour of each cell that is not bare floor."""
    tiles = {tile: _mark(Look(**look)) for tile, look in scene["tiles"].items()}
    marks = {
        (row, column): tiles[tile]
        for row, text in enumerate(frame.tiles)
        for column, tile in enumerate(text)
        if tile in tiles
    }
    for layer, cells in frame.shading.items():
        if layer in shown and isinstance(cells, Mapping):
            marks.update({cell: (":", shown[layer]) for cell, heat in cells.items() if heat >= _LEAST_HEAT})
    pieces = [piece for piece in frame.pieces if not piece.layer or piece.layer in shown]
    for piece in pieces:
        mark, colour = _mark(piece.look)
        marks.update(dict.fromkeys(piece.trail, (mark.lower(), colour)))
    for piece in pieces:
        marks[int(piece.cell[0]), int(piece.cell[1])] = _mark(piece.look, piece.facing)
    return marks


def _mark(look: Look, facing: str = "") -> tuple[str, str]:
    if look.shape == "arrow":
        return _ARROWS[facing or look.facing or "E"], look.colour
    mark = screen.printable(look.label) or SHAPES[look.shape]
    return mark.lower() if look.shape == "scared" else mark, look.colour


def _paint(mark: str, colour: str, width: int, in_colour: bool) -> str:
    text = (mark * width if mark == SHAPES["wall"] else mark.ljust(width))[:width]
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m" if in_colour else text
