"""Describe a game on a grid for the replay page and the terminal. Cells are (row, column)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Union

# Each with its mark or its colour code in a terminal. web/shapes.js draws the same names.
SHAPES = {
    "wall": "%", "door": "-", "dot": ".", "ball": "o", "pacman": "P", "ghost": "G", "scared": "g",
    "snake": "S", "disc": "O", "ring": "0", "square": "#", "arrow": ">", "cross": "X", "text": " ",
}  # fmt: skip
COLOURS = {
    "yellow": 93, "red": 91, "pink": 95, "cyan": 96, "orange": 33, "blue": 94, "green": 92, "purple": 35,
    "white": 97, "grey": 90, "peach": 37,
}  # fmt: skip
_FACINGS = ("E", "N", "S", "W")
_STYLES = ("grid", "maze", "text")

Cell = tuple[int, int]
Shading = Union[Mapping[Cell, float], Collection[Cell]]  # heat from 0 to 1, or one flat tint


@dataclass(frozen=True)
class Look:
    """How a tile or a piece is drawn: `Look("disc", "orange", "C")`."""

    shape: str
    colour: str = "white"
    label: str = ""  # a character or two, written on it
    facing: str = ""  # for a tile or the legend; a piece can turn
    base: str = ""  # the colour of a disc under it, to say whose it is

    def __post_init__(self) -> None:
        _require_known("shape", [self.shape], SHAPES)
        _require_known("colour", [self.colour, self.base or self.colour], COLOURS)
        _require_known("facing", filter(None, [self.facing]), _FACINGS)


@dataclass(frozen=True)
class Layer:
    """An overlay with a switch, to which shading, notes and pieces can belong: `Layer("Scent", "green")`."""

    name: str
    colour: str = "white"
    shown: bool = True

    def __post_init__(self) -> None:
        _require_known("colour", [self.colour], COLOURS)


class Piece(NamedTuple):
    """Something that stands on the tiles and can move: `Piece("cat", (1, 4), CAT)`."""

    name: str  # the same from frame to frame, so that it glides
    cell: tuple[float, float]
    look: Look
    facing: str = ""
    trail: Sequence[Cell] = ()  # the cells behind it, nearest first
    faint: bool = False
    notes: Mapping[str, str] = {}  # by layer
    layer: str = ""  # drawn only while this is on


class Frame(NamedTuple):
    """The whole picture at one moment: `Frame(["%%%", "% %"], [cat], {"Score": 3})`."""

    tiles: Sequence[str]  # a string for each row
    pieces: Sequence[Piece] = ()  # later ones are on top
    status: Mapping[str, object] = {}
    caption: str = ""
    shading: Mapping[str, Shading] = {}  # by layer


@dataclass(frozen=True)
class Scene:
    """What stays the same throughout a game: `Scene({"%": Look("wall", "blue")}, title="A chase")`."""

    tiles: Mapping[str, Look] = field(default_factory=dict)  # any other is floor; in the text style, itself
    style: str = "grid"
    wraps: bool = False
    unit: str = "turn"
    layers: Sequence[Layer] = ()
    legend: Mapping[str, Look] = field(default_factory=dict)
    movers: str = ""  # the tiles that glide and turn as pieces do
    title: str = ""  # the game's name

    def __post_init__(self) -> None:
        _require_known("style", [self.style], _STYLES)
        _require_known("tile", self.movers, self.tiles)
        _require_distinct("layers", [layer.name for layer in self.layers])
        for mark in self.tiles:
            if len(mark) != 1:
                raise ValueError(f"A tile is one character, and {mark!r} is not.")

    def check(self, frame: Frame) -> None:
        """Raise ValueError if the frame cannot be drawn."""
        if isinstance(frame.tiles, str) or not any(frame.tiles):
            raise ValueError("A frame's tiles must be a list of strings, one for each row.")
        _require_distinct("pieces", [piece.name for piece in frame.pieces])
        _require_known("facing", (piece.facing for piece in frame.pieces if piece.facing), _FACINGS)
        used = [name for piece in frame.pieces for name in (*piece.notes, piece.layer) if name]
        _require_known("layer", [*frame.shading, *used], [layer.name for layer in self.layers])
        rows, columns = len(frame.tiles), max(map(len, frame.tiles))
        for piece in frame.pieces:
            for row, column in (piece.cell, *piece.trail):
                if not (0 <= row <= rows - 1 and 0 <= column <= columns - 1):
                    board = f"a board of {rows} rows and {columns} columns"
                    raise ValueError(f"{piece.name} is at row {row}, column {column}, off {board}.")


def _require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"There is no {kind} {name!r}. The choices are: {', '.join(known) or 'none'}.")


def _require_distinct(kind: str, names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise ValueError(f"Two {kind} have the name {max(names, key=names.count)!r}.")
