"""Check the moves in a transcript against the rules. The winner comes from the moves alone.

Boards, scores, numbering and the WIN line are not read: honest transcripts often get them wrong.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import STAY, Cell


@dataclass(frozen=True)
class RuleBreak:
    turn: int
    cause: str
    board: str  # before that turn


@dataclass(frozen=True)
class CheckedGame:
    moves: tuple[str, ...]  # the legal ones, one per turn; '' for a stuck ghost
    winner: str | None  # None if the moves stop before the game ends
    rule_break: RuleBreak | None
    cells: tuple[Cell, ...]  # where everyone stands after the legal moves, in turn order
    food: frozenset[Cell]


def check_moves(layout: Layout, transcript: str | Sequence[str]) -> CheckedGame:
    """Check a transcript, or a list of the moves alone, each of which is then by whoever is due."""
    names = layout.actors
    pacman, ghosts = names[0], names[1:]
    cells = dict(zip(names, (layout.pacman, *layout.ghosts)))
    food = set(layout.food)
    moves: list[str] = []
    winner = None

    def open_moves(name: str) -> list[str]:
        taken = [] if name == pacman else [cells[ghost] for ghost in ghosts]
        return [move for move, cell in layout.exits[cells[name]].items() if cell not in taken]

    def result(winner: str | None, rule_break: RuleBreak | None = None) -> CheckedGame:
        return CheckedGame(tuple(moves), winner, rule_break, tuple(cells.values()), frozenset(food))

    def broken(cause: str) -> CheckedGame:
        board = layout.draw(cells[pacman], [cells[ghost] for ghost in ghosts], food)
        return result(winner, RuleBreak(len(moves) + 1, cause, board))

    variant = layout.variant
    if isinstance(transcript, str):
        written = variant.read_moves(transcript)
    else:
        written = (("", move) for move in map(variant.read_move, transcript) if move)
    for actor, move in written:
        if winner:  # what follows a win is ignored, so this is a loss
            return broken(f"{actor or 'Someone'} moved, but Pac-Man had been caught and the game was over.")
        due = names[len(moves) % len(names)]
        while actor != due and not open_moves(due):  # a stuck ghost's line is often left out
            moves.append(STAY)
            due = names[len(moves) % len(names)]
        if actor and actor != due:
            return broken(f"it was {due}'s turn, but {actor} moved. The order is {', '.join(names)}.")
        target = layout.exits[cells[due]].get(move)
        is_taken = target in cells.values()
        if not target or is_taken:
            options = open_moves(due)
            if move not in (options or [STAY]):
                deed = _describe_illegal(move, blocked_by_wall=not target)
                return broken(f"{due} {deed} Its legal moves were: {', '.join(options) or 'none'}.")
        moves.append(move)
        cells[due] = target or cells[due]
        if is_taken:  # and the move is legal, so Pac-Man and a ghost have met
            winner = "Ghost"
            continue
        food.discard(cells[pacman])
        if not food:
            return result("Pacman")
    return result(winner)


def _describe_illegal(move: str, blocked_by_wall: bool) -> str:
    if not move:
        return "did not move. Nobody may wait."
    if blocked_by_wall:
        return f"moved {move} into a wall."
    return f"moved {move} onto another ghost. Ghosts cannot share a cell."
