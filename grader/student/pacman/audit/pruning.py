"""Judge how a minimax search prunes, on boards where no game can end, so that only values can stop a loop.

Each board is also searched half-turned. That reverses the order of the moves, so other branches are skipped.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.tree import Node, Tree
from grader.student.pacman.audit.values import Values

ENOUGH = 0.5  # of the moves that could be skipped: of Pac-Man's, and of the ghosts'


class Chance(NamedTuple):
    """A loop that could stop early."""

    tree: Tree
    node: Node
    skipped: int  # moves
    needless: Sequence[Node]  # the moves that it still tried


@dataclass(frozen=True)
class Pruning:
    twins: Sequence[tuple[Tree, Tree]]  # the search of each board that could be read, and of its half-turn
    values: Values

    @property
    def trees(self) -> list[Tree]:
        return [tree for pair in self.twins for tree in pair]

    @cached_property
    def unjustified(self) -> list[Fault]:
        """The cuts that no value accounts for. A right search may know more, such as its best value."""
        return [fault for tree in self.trees for fault in self.values.unjustified_cuts(tree)]

    @cached_property
    def changed(self) -> list[tuple[Tree, Tree]]:
        """The twins whose roots differ in value, though every leaf that both have seen is valued alike."""
        alike = (pair for pair in self.twins if _leaves_agree(*pair))
        return [pair for pair in alike if not math.isclose(*map(self._root_value, pair))]

    @property
    def unsound(self) -> list[Fault]:
        """The unjustified cuts on the boards whose value has changed. No right search has one."""
        found = []
        for pair in self.changed if self.are_values_plain else ():
            one, other = map(self._root_value, pair)
            proof = " Your search values this board at {:g}, but the same board upside down at {:g}."
            for tree, worths in zip(pair, ((one, other), (other, one))):
                cuts = (fault for fault in self.unjustified if fault.tree is tree)
                found += [replace(fault, seen=fault.seen + proof.format(*worths)) for fault in cuts]
        return found

    @cached_property
    def chances(self) -> list[Chance]:
        return [chance for tree in self.trees for chance in self._chances_from(tree, tree.root)]

    @property
    def neglected(self) -> list[Chance]:
        """The chances of a side that skips too few of the moves that it could, if there is such a side."""
        for is_pacmans in (False, True):
            own = [chance for chance in self.chances if chance.node.is_pacmans == is_pacmans]
            skipped, could = tally(own)
            if skipped < ENOUGH * could:
                return own
        return []

    @property
    def are_values_plain(self) -> bool:
        """Whether every value is a leaf's. If points are added on the way up, values cannot be compared."""
        nodes = [node for tree in self.trees for node in tree.nodes]
        of_leaves = {self.values.of(node) for node in nodes if not node.children}
        return all(self.values.of(node) in of_leaves for node in nodes)

    @property
    def ends_lines_early(self) -> bool:
        """Whether a call returns at once, with nothing to remember. That may be a cut, one call late."""
        return any(
            node.is_leaf and node.turn < tree.root.height - 1 and not tree.may_stop_at(node)
            for tree in self.trees
            for node in tree.nodes
        )

    def _chances_from(self, tree: Tree, node: Node) -> Iterator[Chance]:
        """A search need not cut at a tie, nor hand the values of the root's moves on to the next."""
        side = 1 if node.is_pacmans else -1
        searched = [each for each in node.children if each.is_searched]
        below_the_root = [move for move in node.others_moves if move.parent is not tree.root]
        rivals = [rival for move in below_the_root for rival in move.earlier_siblings]
        bound = min((side * self.values.of(rival) for rival in rivals), default=math.inf)
        ends = (count for count, each in enumerate(searched, 1) if side * self.values.of(each) > bound)
        needed = next(ends, len(searched))
        if (skipped := len(tree.untried(node))) or needed < len(searched):
            yield Chance(tree, node, skipped, searched[needed:])
        for child in searched[:needed]:
            yield from self._chances_from(tree, child)

    def _root_value(self, tree: Tree) -> float:
        return max(map(self.values.of, tree.root.children))


def tally(chances: Sequence[Chance]) -> tuple[int, int]:
    """How many moves were skipped, and how many could have been."""
    skipped = sum(chance.skipped for chance in chances)
    return skipped, skipped + sum(len(chance.needless) for chance in chances)


def _leaves_agree(tree: Tree, twin: Tree) -> bool:
    own, turned = _leaves_by_moves(tree, 1), _leaves_by_moves(twin, -1)
    shared = own.keys() & turned.keys()
    return bool(shared) and all(math.isclose(own[moves], turned[moves]) for moves in shared)


def _leaves_by_moves(tree: Tree, way: int) -> dict[object, float]:
    """The value at the end of each line of play. A `way` of -1 turns every move round."""
    leaves: dict[object, float] = {}
    for node in tree.nodes:
        if node.value is not None and node.turn == tree.root.height:
            steps = (step for each in node.line for step in each.steps)
            moves = tuple(way * (to - at) for _, start, end in steps for at, to in zip(start, end))
            leaves[moves] = node.value
    return leaves
