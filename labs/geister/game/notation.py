"""Games and boards as text."""

from __future__ import annotations

from labs.geister.game.board import SIZE, Board, Move


def write_moves(moves: tuple[Move, ...]) -> str:
    """For example "4N 12S 4E"."""
    return " ".join(f"{piece}{direction}" for piece, direction in moves)


def read_moves(text: str) -> list[Move]:
    return [Move(int(word[:-1]), word[-1]) for word in text.split()]


def draw(board: Board) -> str:
    return "\n".join(
        "".join(f"{board.occupants.get((row, column), '.'):>3}" for column in range(SIZE))
        for row in range(SIZE)
    )
