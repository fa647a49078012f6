"""The tree of one search: its positions, the steps between them, and what the audit asks of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from grader.student.pacman.audit.calls import Line, SeenCall
from grader.student.pacman.audit.notation import Notation, Seen
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.moves import name_of, spell_turn
from grader.student.pacman.variant import STAY, Cell

PACMAN = 0  # his number among the actors


class Step(NamedTuple):
    actor: int
    start: Cell
    end: Cell


class Position(NamedTuple):
    cells: tuple[Cell, ...]  # in turn order
    food: frozenset[Cell]
    mover: int = PACMAN

    @property
    def is_lost(self) -> bool:
        return self.cells[PACMAN] in self.cells[1:]

    @property
    def is_over(self) -> bool:
        return self.is_lost or not self.food

    def steps(self, layout: Layout, actor: int) -> list[Step]:
        """An actor's legal steps. A stuck ghost has none."""
        start, taken = self.cells[actor], self.cells[1:] if actor else ()
        return [Step(actor, start, end) for end in layout.exits.get(start, {}).values() if end not in taken]

    def after(self, step: Step) -> Position:
        cells = (*self.cells[: step.actor], step.end, *self.cells[step.actor + 1 :])
        eaten = {step.end} if step.actor == PACMAN and step.end not in cells[1:] else set()
        return Position(cells, self.food - eaten, (step.actor + 1) % len(cells))

    def is_seen_as(self, seen: Seen) -> bool:
        """Whether the student's cells are these. On a drawn board, a capture hides one of the two."""
        if None in seen:
            return (
                self.is_lost and seen[PACMAN] in (None, self.cells[PACMAN]) and {*seen} <= {None, *self.cells}
            )
        return seen[PACMAN] == self.cells[PACMAN] and sorted(filter(None, seen)) == sorted(self.cells)


@dataclass(eq=False)
class Node:
    """One position that the search looked at."""

    position: Position
    steps: Sequence[Step] = ()  # that led here from the parent. A stuck ghost's ends where it starts
    is_lawful: bool = True  # whether those steps are legal, and in turn
    parent: Node | None = None
    maker: SeenCall | None = None  # the parent's call that made the first of `calls`
    calls: list[SeenCall] = field(default_factory=list)  # that saw this position, the outermost first
    value: float | None = None
    is_searched: bool = True  # False if only a helper saw it, such as the evaluation
    children: list[Node] = field(default_factory=list)

    @property
    def site(self) -> Line:
        """The line that made the first call for this position."""
        return self.calls[0].site

    @cached_property
    def line(self) -> list[Node]:
        """The nodes that lead here, from the first move on."""
        return [*self.parent.line, self] if self.parent else []

    @cached_property
    def turn(self) -> int:
        return sum(len(node.steps) for node in self.line)

    @cached_property
    def height(self) -> int:
        return max((len(child.steps) + child.height for child in self.children), default=0)

    @property
    def is_first(self) -> bool:
        """Whether it is on the first line that was tried, where nothing can have been pruned or left over."""
        return all(node.parent and node.parent.children[0] is node for node in self.line)

    @property
    def is_leaf(self) -> bool:
        """Whether the search chose to stop here, in a game that is not over."""
        return bool(self.calls and self.value is not None and not (self.children or self.position.is_over))

    @property
    def movers(self) -> list[int]:
        return [step.actor for step in self.steps if step.start != step.end]

    @property
    def is_in_turn(self) -> bool:
        """Whether the right player moved to get here, lawfully or not."""
        return self.is_lawful or not self.parent or self.movers[0] == self.parent.position.mover

    @property
    def is_past_the_end(self) -> bool:
        return any(node.position.is_over for node in self.line[:-1])

    @property
    def is_first_loss(self) -> bool:
        return self.position.is_lost and not self.is_past_the_end

    @property
    def is_pacmans(self) -> bool:
        return self.position.mover == PACMAN

    @property
    def others_moves(self) -> list[Node]:
        """The nodes of its line that were chosen by the other side than the one that is to move here."""
        return [each for each in self.line if each.parent and each.parent.is_pacmans != self.is_pacmans]

    @property
    def may_be_pruned(self) -> bool:
        """Whether both sides have valued another move on the way here, so that alpha may be at beta."""
        sides = {each.parent.is_pacmans for each in self.line if each.parent and each.earlier_siblings}
        return len(sides) == 2

    @property
    def earlier_siblings(self) -> list[Node]:
        return self.parent.children[: self.parent.children.index(self)] if self.parent else []

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, eq=False)
class Tree:
    """The search for one move."""

    layout: Layout
    k: int
    name: str  # by which `python -m grader tree` draws it
    notation: Notation
    root: Node
    is_whole: bool  # False if the code crashed, or some of its calls were cut off or could not be read
    visits: Mapping[object, int]  # for each position, the number of the search's first call there
    played: Step | None  # the move that was then made, if the transcript has it
    start: SeenCall  # the first call of this search
    own_start: Sequence[Line]  # the lines that led to it, but not to Pac-Man's search

    @cached_property
    def nodes(self) -> list[Node]:
        """All but the root, in the order of the search."""
        return list(self.root.walk())[1:]

    @property
    def deepest(self) -> Node:
        return max(self.nodes, key=lambda node: node.turn)

    @cached_property
    def is_in_order(self) -> bool:
        return all(node.is_in_turn for node in self.nodes)

    @property
    def has_whole_rounds(self) -> bool:
        """Whether everyone moves once in each round of the first line, if not in the right order."""
        movers = [actor for node in self.nodes if node.is_first for actor in node.movers]
        count = len(self.layout.actors)
        rounds = (movers[start : start + count] for start in range(0, len(movers), count))
        return self.is_in_order or all(each[0] == PACMAN and len(set(each)) == len(each) for each in rounds)

    @property
    def has_both_sides(self) -> bool:
        return len({actor == PACMAN for node in self.nodes for actor in node.movers}) == 2

    @property
    def turns_due(self) -> int:
        return self.k * len(self.layout.actors)

    @cached_property
    def is_quiet(self) -> bool:
        """Whether no move that the search came to ends the game. A sure result may cut any loop short."""
        positions = [node.position for node in self.root.walk() if node.children]
        return not any(
            each.after(step).is_over for each in positions for step in each.steps(self.layout, each.mover)
        )

    def may_be_known(self, position: Position, node: Node) -> bool:
        """Whether a node could value a position with no call: it ends the game, or may be remembered."""
        earlier = node.calls[0].number if node.calls else 0
        return position.is_over or self.visits.get(unordered(position.cells), earlier) < earlier

    def may_stop_at(self, node: Node) -> bool:
        """Whether a node's value, or that of one of its moves, may be known with no more search."""
        onward = map(node.position.after, node.position.steps(self.layout, node.position.mover))
        return any(self.may_be_known(each, node) for each in (node.position, *onward))

    def without_call(self, node: Node) -> list[Step]:
        """The legal moves for which a node's loop did not call the search."""
        tried = {child.steps[0] for child in node.children if child.is_searched}
        is_plain = tried and self.is_whole and all(child.is_in_turn for child in node.children)
        legal = node.position.steps(self.layout, node.position.mover) if is_plain else []
        return [step for step in legal if step not in tried]

    def untried(self, node: Node) -> list[Step]:
        """Those of them that it cannot have valued in another way."""
        steps = self.without_call(node)
        return [step for step in steps if not self.may_be_known(node.position.after(step), node)]

    def actor_name(self, actor: int) -> str:
        return name_of(self.layout.actors[actor], self.layout.variant)

    def spell(self, steps: Sequence[Step]) -> str:
        """Such as "Pac-Man: E. Ghost W: stays."."""
        turns, variant = [], self.layout.variant
        for actor, start, end in steps:
            moves = {start: STAY} | {cell: move for move, cell in variant.neighbours(start).items()}
            move = moves.get(end, f"{manhattan(start, end)} cells in one move")
            turns.append(spell_turn(self.layout.actors[actor], move, variant))
        return " ".join(turns)

    def draw(self, node: Node) -> str:
        return self.layout.draw(node.position.cells[PACMAN], node.position.cells[1:], node.position.food)


def unordered(cells: Seen) -> object:
    """A position as a key. The student may hold the ghosts in any order."""
    return cells[PACMAN], frozenset(cells[1:])
