"""Check the moves in a transcript against the rules. The winner comes from the moves alone.

Boards, scores, numbering and the WIN line are not read: honest transcripts often get them wrong.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.student.layout import ACTORS, STEPS, Cell, Layout

# `7: P moving E`, and the near misses that students write: `Pacman moves East`, `Ghost X moved N`.
# It starts with a set of single letters because `re` can then skip the boards quickly.
MOVE_PATTERN = (
    r"([PWXYZpGg])(?<![A-Za-z].)(?i:ac-?man|host)?[ \t]{0,9}(?i:mov(?:ing|es|ed|e))"
    r"[ \t:(\[']{0,9}(?:to )?([A-Za-z]{0,9})"
)
_ACTORS = {**{name: name for name in ACTORS}, "p": "P", "G": "W", "g": "W"}
_DIRECTIONS = {word: word[0] for word in (*STEPS, "EAST", "NORTH", "SOUTH", "WEST")}


@dataclass(frozen=True)
class RuleBreak:
    turn: int
    cause: str
    board: str  # before that turn

    def explain(self) -> str:
        return f"Turn {self.turn}: {self.cause} The board before that turn:\n{self.board}"


@dataclass(frozen=True)
class CheckedGame:
    moves: tuple[str, ...]  # the legal ones, one per turn; '' for a stuck ghost
    winner: str | None  # None if the moves stop before the game ends
    rule_break: RuleBreak | None
    cells: tuple[Cell, ...]  # where everyone stands after the legal moves, in turn order
    food: frozenset[Cell]


def read_moves(transcript: str) -> Iterator[tuple[str, str]]:
    """(actor, move) for each move line. The move is '' if the line names no direction."""
    for match in re.finditer(MOVE_PATTERN, transcript):
        yield _ACTORS[match[1]], _DIRECTIONS.get(match[2].upper(), "")


def check_moves(layout: Layout, transcript: str) -> CheckedGame:
    names = ACTORS[: len(layout.ghosts) + 1]
    cells = dict(zip(names, (layout.pacman, *layout.ghosts)))
    food = set(layout.food)
    moves: list[str] = []
    winner = None

    def open_moves(name: str) -> list[str]:
        taken = [] if name == "P" else [cells[ghost] for ghost in names[1:]]
        return [move for move, cell in layout.exits[cells[name]].items() if cell not in taken]

    def result(winner: str | None, rule_break: RuleBreak | None = None) -> CheckedGame:
        return CheckedGame(tuple(moves), winner, rule_break, tuple(cells.values()), frozenset(food))

    def broken(cause: str) -> CheckedGame:
        board = layout.draw(cells["P"], [cells[ghost] for ghost in names[1:]], food)
        return result(winner, RuleBreak(len(moves) + 1, cause, board))

    for actor, move in read_moves(transcript):
        if winner:  # what follows a win is ignored, so this is a loss
            return broken(f"{actor} moved, but Pac-Man had been caught and the game was over.")
        due = names[len(moves) % len(names)]
        while actor != due and not open_moves(due):  # a stuck ghost's line is often left out
            moves.append("")
            due = names[len(moves) % len(names)]
        if actor != due:
            return broken(f"it was {due}'s turn, but {actor} moved. The order is {', '.join(names)}.")
        target = layout.exits[cells[due]].get(move)
        is_taken = target in cells.values()
        if not target or is_taken:
            options = open_moves(due)
            if move not in (options or [""]):
                deed = _describe_illegal(move, blocked_by_wall=not target)
                return broken(f"{due} {deed} Its legal moves were: {', '.join(options) or 'none'}.")
        moves.append(move)
        cells[due] = target or cells[due]
        if is_taken:  # and the move is legal, so Pac-Man and a ghost have met
            winner = "Ghost"
            continue
        food.discard(cells["P"])
        if not food:
            return result("Pacman")
    return result(winner)


def _describe_illegal(move: str, blocked_by_wall: bool) -> str:
    if not move:
        return "did not move. Nobody may wait."
    if blocked_by_wall:
        return f"moved {move} into a wall."
    return f"moved {move} onto another ghost. Ghosts cannot share a cell."
