"""What both players can see: where the sixteen pieces stand. A board knows no piece's kind.

Player 0 starts at the bottom and moves first. A piece is numbered by its starting square: home
row first, from its owner's left.

    row 0    . 11 10  9  8  .       player 0 leaves by these corners
    row 1    . 15 14 13 12  .
    row 2    .  .  .  .  .  .
    row 3    .  .  .  .  .  .
    row 4    .  4  5  6  7  .
    row 5    .  0  1  2  3  .       player 1 leaves by these
"""

from __future__ import annotations

from typing import NamedTuple

Square = tuple[int, int]  # row, column

SIZE = 6
PIECES = (range(8), range(8, 16))  # of each player
FORWARD = ("N", "S")
BACKWARD = ("S", "N")
EXITS = (((0, 0), (0, 5)), ((5, 0), (5, 5)))
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}

_SQUARES = [(row, column) for row in range(SIZE) for column in range(SIZE)]
NEIGHBOURS: dict[Square, dict[str, Square]] = {
    (row, column): {
        direction: (row + down, column + right)
        for direction, (down, right) in STEPS.items()
        if (row + down, column + right) in _SQUARES
    }
    for row, column in _SQUARES
}
_BESIDE = {square: set(ways.values()) for square, ways in NEIGHBOURS.items()}


class Move(NamedTuple):
    piece: int
    direction: str  # "E", "N", "S" or "W"; a piece leaves by moving forward from an exit


# Made once: a corpus holds 50,000 moves, and its bots weigh a million.
MOVES = [{direction: Move(piece, direction) for direction in STEPS} for piece in range(16)]


def owner(piece: int) -> int:
    return piece // 8


class Board(NamedTuple):
    squares: dict[int, Square]  # piece -> square, for the pieces still on the board
    occupants: dict[Square, int]  # the same, the other way round

    def target(self, move: Move) -> Square | None:
        """Where the piece would land, or None if that is off the board."""
        return NEIGHBOURS[self.squares[move.piece]].get(move.direction)

    def victim(self, move: Move) -> int | None:
        """The piece that a legal move would capture, if any."""
        target = self.target(move)
        return self.occupants.get(target) if target else None

    def pieces_of(self, player: int) -> list[int]:
        return [piece for piece in PIECES[player] if piece in self.squares]

    def contact_squares(self, player: int) -> set[Square]:
        """The squares on which a piece of this player's is in contact: next to an enemy."""
        contact: set[Square] = set()
        for enemy in PIECES[1 - player]:
            if enemy in self.squares:
                contact |= _BESIDE[self.squares[enemy]]
        return contact

    def after(self, move: Move) -> Board:
        """The board after a legal move. This one is left as it was."""
        squares, occupants = dict(self.squares), dict(self.occupants)
        del occupants[squares.pop(move.piece)]
        if target := self.target(move):
            if target in occupants:
                del squares[occupants[target]]
            squares[move.piece], occupants[target] = target, move.piece
        return Board(squares, occupants)


def board_with(squares: dict[int, Square]) -> Board:
    return Board(squares, {square: piece for piece, square in squares.items()})


_BOTTOM = [(row, column) for row in (5, 4) for column in (1, 2, 3, 4)]
_TOP = [(SIZE - 1 - row, SIZE - 1 - column) for row, column in _BOTTOM]
START = board_with(dict(enumerate(_BOTTOM + _TOP)))
