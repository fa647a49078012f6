"""Check the moves in a transcript against the rules. The winner comes from the moves alone.

Boards, scores, numbering and the WIN line are not read: honest transcripts often get them wrong.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import STAY, Cell, Variant

WINNING = "Pac-Man wins when he eats the last food, and not before. Food under a ghost still counts."
_CAPTURE = (
    "When Pac-Man and a ghost are in the same cell, the ghosts win at once. It does not matter who moved."
)
_GUARDED_FOOD = (
    "If Pac-Man steps on a ghost that stands on food, he is caught. He does not eat, even the last food."
)
_ORDER = "Pac-Man goes first, then the ghosts in alphabetical order, then Pac-Man again."
_NO_WAITING = "Nobody may wait. Only a ghost with no legal move stays where it is."
_WALLS = "Nobody can move into a wall."
_ONE_GHOST_A_CELL = "Ghosts cannot share a cell."

REMEDIES = {
    WINNING: "Remember any food that a ghost stands on. When you test for a win, count that food too.",
    _CAPTURE: "After every turn, test if Pac-Man and a ghost are in the same cell. If so, end the game.",
    _GUARDED_FOOD: "After Pac-Man moves, test for a ghost in his cell first. Only then let him eat.",
    _ORDER: "In each round, give Pac-Man one turn. Then give every ghost one turn, sorted by name.",
    _NO_WAITING: "Remove waiting from the list of moves. If every move looks bad, still make one.",
    _WALLS: "Choose only from the legal moves, also when every move looks bad. "
    "Then check that you write down the same move that you make.",
    _ONE_GHOST_A_CELL: "List a ghost's legal moves just before it moves. Leave out the other ghosts' cells.",
}


@dataclass(frozen=True)
class RuleBreak:
    turn: int
    cause: str
    board: str  # before that turn
    rule: str
    wrong_word: str  # of its move line


@dataclass(frozen=True)
class CheckedGame:
    moves: tuple[str, ...]  # the legal ones, one per turn; '' for a stuck ghost
    winner: str | None  # None if the moves stop before the game ends
    rule_break: RuleBreak | None
    cells: tuple[Cell, ...]  # where everyone stands after the legal moves, in turn order
    food: frozenset[Cell]
    unwritten: tuple[int, ...]  # the turns of stuck ghosts that have no line, counted from 0

    def draw(self, layout: Layout) -> str:
        """The board after the legal moves."""
        return layout.draw(self.cells[0], self.cells[1:], self.food)

    def is_lost(self, layout: Layout) -> bool:
        """Whether Pac-Man is caught, or is due to move and can only step on a ghost."""
        is_due = len(self.moves) % len(self.cells) == 0
        is_cornered = set(layout.exits[self.cells[0]].values()) <= set(self.cells[1:])
        return self.winner == "Ghost" or (not self.winner and is_due and is_cornered)

    @property
    def ending_rule(self) -> str:
        """The rule by which the game was won."""
        if self.winner == "Pacman":
            return WINNING
        return _GUARDED_FOOD if self.cells[0] in self.food else _CAPTURE


def check_moves(layout: Layout, transcript: str | Sequence[str]) -> CheckedGame:
    """Check a transcript, or a list of the moves alone, each of which is then by whoever is due."""
    names = layout.actors
    pacman, ghosts = names[0], names[1:]
    cells = dict(zip(names, (layout.pacman, *layout.ghosts)))
    food = set(layout.food)
    moves: list[str] = []
    unwritten: list[int] = []
    winner = None

    def open_moves(name: str) -> list[str]:
        taken = [] if name == pacman else [cells[ghost] for ghost in ghosts]
        return [move for move, cell in layout.exits[cells[name]].items() if cell not in taken]

    def result(winner: str | None, rule_break: RuleBreak | None = None) -> CheckedGame:
        return CheckedGame(
            tuple(moves), winner, rule_break, tuple(cells.values()), frozenset(food), tuple(unwritten)
        )

    def broken(cause: str, rule: str, wrong_word: str = "") -> CheckedGame:
        return result(winner, RuleBreak(len(moves) + 1, cause, result(winner).draw(layout), rule, wrong_word))

    variant = layout.variant
    if isinstance(transcript, str):
        written = variant.read_moves(transcript)
    else:
        written = (("", move) for move in map(variant.read_move, transcript) if move)
    for actor, move in written:
        if winner:  # what follows a win is ignored, so this is a loss
            cause = (
                f"{name_of(actor, variant) if actor else 'Someone'} moved, but Pac-Man was already caught."
            )
            return broken(cause, result(winner).ending_rule)
        due = names[len(moves) % len(names)]
        while actor != due and not open_moves(due):  # a stuck ghost's line is often left out
            unwritten.append(len(moves))
            moves.append(STAY)
            due = names[len(moves) % len(names)]
        if actor and actor != due:
            cause = (
                f"{name_of(actor, variant)} moved, but it was {due}'s turn. The order is {', '.join(names)}."
            )
            return broken(cause, _ORDER, actor)
        target = layout.exits[cells[due]].get(move)
        is_taken = target in cells.values()
        if not target or is_taken:
            options = open_moves(due)
            if move not in (options or [STAY]):
                deed, rule = _describe_illegal(move, blocked_by_wall=not target)
                legal = f"The legal moves were: {', '.join(options) or 'none'}."
                return broken(f"{name_of(due, variant)} {deed} {legal}", rule, move)
        moves.append(move)
        cells[due] = target or cells[due]
        if is_taken:  # and the move is legal, so Pac-Man and a ghost have met
            winner = "Ghost"
            continue
        food.discard(cells[pacman])
        if not food:
            return result("Pacman")
    return result(winner)


def _describe_illegal(move: str, blocked_by_wall: bool) -> tuple[str, str]:
    """What was done, and the rule against it."""
    if not move:
        return "did not move.", _NO_WAITING
    if blocked_by_wall:
        return f"moved {move} into a wall.", _WALLS
    return f"moved {move} onto another ghost.", _ONE_GHOST_A_CELL


def name_of(actor: str, variant: Variant) -> str:
    return "Pac-Man" if actor == variant.pacman else f"Ghost {actor}"


def spell_turn(actor: str, move: str, variant: Variant) -> str:
    return f"{name_of(actor, variant)}: {move or 'stays'}."


def spell_rounds(layout: Layout, moves: Sequence[str]) -> list[str]:
    """A line for each round, such as "1. Pac-Man: N. Ghost W: E." The first move is Pac-Man's."""
    rounds = (zip(layout.actors, moves[start:]) for start in range(0, len(moves), len(layout.actors)))
    return [
        f"{number}. " + " ".join(spell_turn(actor, move, layout.variant) for actor, move in turns)
        for number, turns in enumerate(rounds, 1)
    ]


def written_up_to(layout: Layout, transcript: str, turn: int) -> str:
    """A transcript as far as the move line of a turn, counted from 0. Earlier turns must be legal."""
    number = turn - sum(each < turn for each in check_moves(layout, transcript).unwritten)
    line = next(islice(re.finditer(layout.variant.move_pattern, transcript), number, None), None)
    return transcript[: line.end()] if line else ""


def draw_line(layout: Layout, moves: Sequence[str], start: int = 0) -> list[tuple[str, str]]:
    """The move line and the board of each turn after `start`, for legal moves."""
    actors = layout.actors
    return [
        (
            layout.variant.move_line(turn + 1, actors[turn % len(actors)], moves[turn]),
            check_moves(layout, moves[: turn + 1]).draw(layout),
        )
        for turn in range(start, len(moves))
    ]
