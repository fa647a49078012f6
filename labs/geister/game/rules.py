"""A game of Geister, which knows every piece's kind, and a player's view of it, which does not."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from labs.geister.game.board import EXITS, FORWARD, MOVES, NEIGHBOURS, PIECES, START, Board, Move, owner

MOST_PLIES = 100  # a ply is one player's move
EACH_KIND = 4  # good pieces a side, and bad ones


class View(NamedTuple):
    """All that one player knows."""

    me: int
    moves: tuple[Move, ...]  # every ply so far
    board: Board
    is_bad: dict[int, bool]  # for my own pieces, and the enemies that I have captured

    @property
    def hidden(self) -> list[int]:
        """The enemies still on the board."""
        return self.board.pieces_of(1 - self.me)

    @property
    def bad_left(self) -> int:
        """How many of those are bad."""
        return EACH_KIND - sum(self.is_bad.get(piece, False) for piece in PIECES[1 - self.me])

    def legal_moves(self) -> list[Move]:
        """By piece, then in the order E, N, S, W; any move that leaves the board comes last."""
        mine = {piece: self.board.squares[piece] for piece in self.board.pieces_of(self.me)}
        blocked = set(mine.values())
        steps = [
            MOVES[piece][direction]
            for piece, square in mine.items()
            for direction, target in NEIGHBOURS[square].items()
            if target not in blocked
        ]
        return steps + self.leaving_moves()

    def leaving_moves(self) -> list[Move]:
        """The moves that take a good piece off the board, and so win."""
        at_exits = [self.board.occupants.get(square) for square in EXITS[self.me]]
        return [
            Move(piece, FORWARD[self.me])
            for piece in at_exits
            if piece is not None and owner(piece) == self.me and not self.is_bad[piece]
        ]


class Game(NamedTuple):
    """A game in progress or, once it is over, a replay."""

    players: tuple[str, str]
    bad: frozenset[int]  # the eight bad pieces
    moves: tuple[Move, ...] = ()
    board: Board = START
    winner: int | None = None

    @property
    def mover(self) -> int:
        return len(self.moves) % 2

    @property
    def over(self) -> bool:
        return self.winner is not None or len(self.moves) >= MOST_PLIES

    def view(self, player: int) -> View:
        gone = [piece for piece in PIECES[1 - player] if piece not in self.board.squares]
        is_bad = {piece: piece in self.bad for piece in (*PIECES[player], *gone)}
        return View(player, self.moves, self.board, is_bad)

    def after(self, move: Move) -> Game:
        """The game after a legal move."""
        board = self.board.after(move)
        return Game(self.players, self.bad, (*self.moves, move), board, self._winner(move, board))

    def after_all(self, moves: Iterable[Move]) -> Game:
        game = self
        for move in moves:
            game = game.after(move)
        return game

    def until(self, plies: int) -> Game:
        """The game as it stood after so many plies."""
        return Game(self.players, self.bad).after_all(self.moves[:plies])

    def _winner(self, move: Move, after: Board) -> int | None:
        if len(after.squares) == len(self.board.squares):
            return None
        victim = self.board.victim(move)
        if victim is None:
            return self.mover  # the piece has left the board
        was_bad = victim in self.bad
        if any((piece in self.bad) == was_bad for piece in after.pieces_of(owner(victim))):
            return None
        return owner(victim) if was_bad else self.mover
