"""Check the moves in a transcript against the rules. The winner comes from the moves alone.

Boards, scores, numbering and the WIN line are not read: honest transcripts often get them wrong.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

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
_ILLEGAL = {
    "wait": ("did not move.", _NO_WAITING),
    "wall": ("moved {} into a wall.", _WALLS),
    "onto": ("moved {} onto another ghost.", _ONE_GHOST_A_CELL),
}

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


class RuleBreak(NamedTuple):
    turn: int
    cause: str
    rule: str
    wrong_word: str = ""  # of its move line


@dataclass
class CheckedGame:
    """A game as far as its moves are legal."""

    cells: list[Cell]  # where everyone stands, in turn order
    food: set[Cell]
    moves: list[str] = field(default_factory=list)  # one for each turn; STAY for a stuck ghost
    unwritten: list[int] = field(default_factory=list)  # the turns of stuck ghosts with no line, from 0
    winner: str | None = None
    rule_break: RuleBreak | None = None

    def draw(self, layout: Layout) -> str:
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

    def play(self, layout: Layout, actor: str, move: str) -> RuleBreak | None:
        """Make a move, unless it breaks a rule. With no actor, it is by whoever is due."""
        names, variant = layout.actors, layout.variant
        if self.winner:
            who = name_of(actor, variant) if actor else "Someone"
            return self._broken(f"{who} moved, but Pac-Man was already caught.", self.ending_rule)
        due = len(self.moves) % len(names)
        while actor != names[due] and not self._open_moves(layout, due):  # A stuck ghost may have no line.
            self.unwritten.append(len(self.moves))
            self.moves.append(STAY)
            due = (due + 1) % len(names)
        if actor and actor != names[due]:
            cause = f"{name_of(actor, variant)} moved, but it was {names[due]}'s turn."
            return self._broken(f"{cause} The order is {', '.join(names)}.", _ORDER, actor)
        target = layout.exits[self.cells[due]].get(move)
        is_taken = target in self.cells
        if (is_taken or not target) and move not in ((options := self._open_moves(layout, due)) or [STAY]):
            deed, rule = _ILLEGAL["onto" if target else "wall" if move else "wait"]
            legal = f"The legal moves were: {', '.join(options) or 'none'}."
            return self._broken(f"{name_of(names[due], variant)} {deed.format(move)} {legal}", rule, move)
        self.moves.append(move)
        self.cells[due] = target or self.cells[due]
        if not is_taken:  # If it is, and the move is legal, then Pac-Man and a ghost have met.
            self.food.discard(self.cells[0])
        self.winner = "Ghost" if is_taken else None if self.food else "Pacman"
        return None

    def _open_moves(self, layout: Layout, actor: int) -> list[str]:
        taken = self.cells[1:] if actor else []
        return [move for move, cell in layout.exits[self.cells[actor]].items() if cell not in taken]

    def _broken(self, cause: str, rule: str, wrong_word: str = "") -> RuleBreak:
        return RuleBreak(len(self.moves) + 1, cause, rule, wrong_word)


def check_moves(layout: Layout, transcript: str | Sequence[str]) -> CheckedGame:
    """Check a transcript, or a list of the moves alone. What follows a win is ignored."""
    game, variant = CheckedGame([layout.pacman, *layout.ghosts], set(layout.food)), layout.variant
    bare = (("", move) for move in map(variant.read_move, transcript) if move)
    for actor, move in variant.read_moves(transcript) if isinstance(transcript, str) else bare:
        game.rule_break = game.play(layout, actor, move)
        if game.rule_break or game.winner == "Pacman":
            break
    return game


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
