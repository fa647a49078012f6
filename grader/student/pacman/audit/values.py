"""Check a search's values: how they are combined, how the endings rank, and that the best move is played."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line
from grader.student.pacman.audit.faults import WAY_NAMES, Fault
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Tree
from grader.student.pacman.layout import manhattan

_WAYS: dict[str, Callable[[Sequence[float]], float]] = {
    "max": max,
    "min": min,
    "mean": lambda values: sum(values) / len(values),
    "sum": sum,
}
_TOLERANCE = 0.02  # of the spread of the values, for a small cost that is added at each step
_FEWEST_FORKS = 3  # from which to tell how values are combined
_SAFE_DISTANCE = 3  # from a ghost or the last food. Nearer than this, an evaluation may foresee the end

Signs = tuple[int, int]  # that make a value Pac-Man's own, when he is to move and when a ghost is


@dataclass(frozen=True)
class _Fork:
    """A call that made one value out of several that differ."""

    tree: Tree
    node: Node
    children: Sequence[Node]
    result: float
    values: Sequence[float]

    @property
    def is_pacmans(self) -> bool:
        return self.children[0].movers[0] == PACMAN

    @cached_property
    def ways(self) -> set[str]:
        margin = _TOLERANCE * (max(self.values) - min(self.values))
        return {name for name, way in _WAYS.items() if abs(way(self.values) - self.result) <= margin}


class Values:
    """The values in some trees of one search, as Pac-Man sees them: negamax and costs are turned round."""

    def __init__(self, trees: Sequence[Tree], ghosts_way: str, source: Source) -> None:
        self._trees = trees
        self._ghosts_way = ghosts_way
        self._source = source
        self._signs: Signs = max([(1, 1), (1, -1)], key=self._forks_explained)
        turned = -self._signs[0], -self._signs[1]
        if self._losses_look_good() and self._forks_right(turned) > self._forks_right(self._signs):
            self._signs = turned
        self._forks = self._forks_with(self._signs)

    @property
    def flow_up(self) -> bool:
        """Whether the value of a position is seen to come from the values of its moves."""
        return sum(bool(fork.ways) for fork in self._forks) >= _FEWEST_FORKS

    def of(self, node: Node, signs: Signs | None = None) -> float | None:
        return None if node.value is None else self._sign(node, signs) * node.value

    def faults(self) -> Iterator[Fault]:
        yield from self._combining()
        for tree in self._trees:
            yield from self.faults_in(tree)

    def faults_in(self, tree: Tree) -> Iterator[Fault]:
        yield from self._infinities(tree)
        yield from self._endings(tree)
        yield from self._needless_pruning(tree)

    def wrong_choice(self, tree: Tree) -> Iterator[Fault]:
        """Explain a move that is known to be wrong, if the search's own values do not favour it."""
        mover, rated = tree.root.position.mover, {}
        for node in tree.root.children:
            if node.is_lawful and (value := self.of(node)) is not None and not math.isnan(value):
                rated[node] = -value if mover else value
        played = next((node for node in rated if node.steps[0] == tree.played), None)
        if not played or not self._adds_nothing:
            return
        best, site = max(rated, key=rated.__getitem__), played.calls[0].site
        worth = f"{tree.spell(best.steps)} is worth {best.value:g}, and {tree.spell(played.steps)} is worth {played.value:g}"
        if rated[best] > rated[played] and not math.isclose(rated[best], rated[played]):
            seen = f"In your search, {worth}. But the second is the move that is played."
            kind = faults.GHOSTS_BEST_NOT_PLAYED if mover else faults.BEST_NOT_PLAYED
            yield Fault(kind, seen, [*self._source.choosing(site), site], tree, tree.root)
        elif best is not played and any(tree.untried(node) for node in played.walk()):
            seen = f"In your search, {worth}. The second was pruned, and is really worse. But it is played."
            yield Fault(faults.BAD_PRUNING, seen, [*self._source.choosing(site), site], tree, tree.root)

    def _sign(self, node: Node, signs: Signs | None = None) -> int:
        return (signs or self._signs)[node.position.mover != PACMAN]

    def _way_for(self, fork: _Fork) -> str:
        return "max" if fork.is_pacmans else self._ghosts_way

    def _forks_with(self, signs: Signs) -> list[_Fork]:
        forks = []
        for tree, node, children in self._choices:
            result, values = self.of(node, signs), [self.of(child, signs) or 0 for child in children]
            if len(set(values)) > 1:
                forks.append(_Fork(tree, node, children, result or 0, values))
        return forks

    @cached_property
    def _choices(self) -> list[tuple[Tree, Node, list[Node]]]:
        """The positions where one player's moves all have finite values, but for those that minimax pruned."""
        choices = []
        for tree, node in ((tree, node) for tree in self._trees for node in tree.nodes if node.children[1:]):
            # Ghosts that move together may give their outcomes unequal chances.
            is_plain = all(len(child.steps) == len(child.movers) == 1 for child in node.children)
            is_finite = all(
                each.value is not None and math.isfinite(each.value) for each in (node, *node.children)
            )
            if is_plain and is_finite:
                pruned = tree.untried(node) if self._ghosts_way == "min" else ()
                legal = node.position.steps(tree.layout, node.children[0].movers[0])
                choices += (
                    [(tree, node, node.children)] if len(node.children) + len(pruned) >= len(legal) else []
                )
        return choices

    def _forks_explained(self, signs: Signs) -> int:
        return sum(bool(fork.ways) for fork in self._forks_with(signs))

    def _forks_right(self, signs: Signs) -> int:
        return sum(self._way_for(fork) in fork.ways for fork in self._forks_with(signs))

    def _losses_look_good(self) -> bool:
        rated = [
            (node, value)
            for tree in self._trees
            for node in tree.nodes
            if (value := self.of(node)) is not None
        ]
        losses = [value for node, value in rated if node.position.is_lost]
        leaves = [value for node, value in rated if node.is_leaf]
        return bool(losses and leaves) and median(losses) > median(leaves)

    @cached_property
    def _adds_nothing(self) -> bool:
        """False for a search that adds each move's points on the way up, whose values then say less."""
        eventful = [
            fork
            for fork in self._forks
            if any(
                child.position.is_lost or child.position.food != fork.node.position.food
                for child in fork.children
            )
        ]
        is_pacmans = ([fork for fork in eventful if fork.is_pacmans == side] for side in (True, False))
        return all(2 * sum(bool(fork.ways) for fork in some) >= len(some) for some in is_pacmans)

    def _combining(self) -> Iterator[Fault]:
        groups = defaultdict(list)
        for fork in self._forks:
            groups[fork.children[0].movers[0], fork.children[0].calls[0].site].append(fork)
        for forks in (forks for forks in groups.values() if len(forks) >= _FEWEST_FORKS):
            right = self._way_for(forks[0])
            counts = Counter(way for fork in forks for way in fork.ways)
            taken = max(_WAYS, key=lambda way: (counts[way], way == right))
            others = [fork for fork in self._forks if fork.is_pacmans != forks[0].is_pacmans]
            is_other_side_plain = 2 * sum(bool(fork.ways) for fork in others) > len(others)
            if taken != right and 2 * counts[taken] > len(forks):
                yield self._miscombined(faults.OTHER_WAYS[taken, right], forks, right)
            elif 5 * counts[right] < len(forks) and is_other_side_plain and right == "mean":
                yield self._miscombined(faults.MISCOMBINED[right], forks, right)

    def _miscombined(self, kind: faults.Kind, forks: Sequence[_Fork], right: str) -> Fault:
        fork = min((fork for fork in forks if right not in fork.ways), key=lambda fork: fork.node.turn)
        name, site = fork.tree.layout.actors[fork.children[0].movers[0]], fork.children[0].calls[0].site
        seen = (
            f"The moves of {name} are now worth {', '.join(f'{value:g}' for value in fork.values)}. Your search "
            f"makes {fork.result:g} of that. The {WAY_NAMES[right]} is {_WAYS[right](fork.values):g}."
        )
        end = next((line for line in _origin(fork.tree, fork.node)), site)
        return Fault(kind, seen, [*self._source.combining(site, end), end], fork.tree, fork.node)

    def _infinities(self, tree: Tree) -> Iterator[Fault]:
        for node in tree.nodes if self._ghosts_way == "mean" else ():
            if (
                node.position.is_over
                and not node.children
                and node.value is not None
                and math.isinf(node.value)
            ):
                above = (each.parent for each in node.line if each.parent and each.movers[:1] != [PACMAN])
                if any(
                    each.children[1:] and each.value is not None and not math.isfinite(each.value)
                    for each in above
                ):
                    seen = f"The game is over, and your value is {node.value:g}. An average with that in it ignores the odds."
                    yield Fault(faults.INFINITY, seen, _origin(tree, node), tree, node)

    def _endings(self, tree: Tree) -> Iterator[Fault]:
        """A win must be worth more, and a loss less, than every position that is plainly undecided."""
        rated = [
            (value, node) for node in tree.nodes if not node.children and (value := self.of(node)) is not None
        ]
        ordinary = [
            value
            for value, node in rated
            if _is_undecided(node) and not tree.may_be_known(node.position, node)
        ]
        for value, node in rated if ordinary and self._adds_nothing else ():
            if any(each.position.is_over for each in node.line[:-1]):
                continue
            if node.position.is_lost and value >= min(ordinary):
                seen = f"Pac-Man is caught, and your value is {value:g}. An unfinished game gets {min(ordinary):g}."
                yield Fault(faults.LOSS_UNVALUED, seen, _origin(tree, node), tree, node)
            elif not node.position.food and value <= max(ordinary):
                seen = f"Pac-Man has won, and your value is {value:g}. An unfinished game gets {max(ordinary):g}."
                yield Fault(faults.WIN_UNVALUED, seen, _origin(tree, node), tree, node)

    def _needless_pruning(self, tree: Tree) -> Iterator[Fault]:
        """A loop may stop early only if the other side already has something at least as good, higher up."""
        for node in tree.nodes if tree.is_whole else ():
            value, missing = self.of(node), tree.untried(node)
            if value is None or not missing:
                continue
            side = 1 if node.position.mover == PACMAN else -1
            rivals = [
                self.of(rival)
                for each in node.line
                if each.parent and (each.parent.position.mover == PACMAN) != (side == 1)
                for rival in each.parent.children[: each.parent.children.index(each)]
            ]
            if self._ghosts_way == "mean" or not any(
                rival is None or side * rival <= side * value for rival in rivals
            ):
                site = node.children[0].calls[0].site
                seen = f"Your search does not try this next: {tree.spell(missing[:1])}. That move could change the result."
                lines = [*self._source.breaking(site), *self._source.moves_for(site), site]
                yield Fault(faults.BAD_PRUNING, seen, lines, tree, node)


def _is_undecided(node: Node) -> bool:
    pacman, *ghosts = node.position.cells
    food = node.position.food
    is_safe = all(manhattan(pacman, ghost) >= _SAFE_DISTANCE for ghost in ghosts)
    is_far_from_winning = len(food) > 1 or any(manhattan(pacman, cell) > 1 for cell in food)
    return (
        node.is_leaf
        and is_safe
        and is_far_from_winning
        and not any(each.position.is_over for each in node.line)
    )


def _origin(tree: Tree, node: Node) -> list[Line]:
    """The lines that returned a position's value, the innermost first."""
    return [call.end for call in node.calls[::-1] if call.end and tree.notation.value(call) == node.value]
