"""Check a search's values: how they are combined, how the endings rank, and that the best move is played."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import fmean, median
from typing import NamedTuple

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line
from grader.student.pacman.audit.faults import WAY_NAMES, Fault, Kind
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Tree
from grader.student.pacman.layout import manhattan

_WAYS: dict[str, Callable[[Sequence[float]], float]] = {"max": max, "min": min, "mean": fmean, "sum": sum}
_TOLERANCE = 0.02  # of the spread of the values, for a small cost that is added at each step
_FEWEST_FORKS = 3  # from which to tell how values are combined
_SELDOM = 0.2  # a share of the forks
_SAFE_DISTANCE = 3  # from a ghost. Nearer than this, an evaluation may foresee a capture

Signs = tuple[int, int]  # that make a value Pac-Man's own, when he is to move and when a ghost is


class _Fork(NamedTuple):
    """A position whose value was made out of several that differ."""

    tree: Tree
    node: Node
    result: float
    values: Sequence[float]
    ways: set[str]  # that give the result

    @property
    def actor(self) -> int:
        return self.node.children[0].movers[0]


class Values:
    """The values in some trees of one search, as Pac-Man sees them: negamax and costs are turned round."""

    def __init__(self, trees: Sequence[Tree], ghosts_way: str, source: Source) -> None:
        self._trees = trees
        self._ghosts_way = ghosts_way
        self._source = source
        self._choices = [(tree, node) for tree in trees for node in tree.nodes if self._is_choice(tree, node)]
        forks = {signs: self._forks_with(signs) for signs in ((1, 1), (1, -1))}
        self._signs = max(forks, key=lambda signs: sum(bool(fork.ways) for fork in forks[signs]))
        self._forks = forks[self._signs]
        if self._losses_look_good():
            turned = -self._signs[0], -self._signs[1]
            if self._count_maxima(others := self._forks_with(turned)) > self._count_maxima(self._forks):
                self._signs, self._forks = turned, others

    @property
    def flow_up(self) -> bool:
        """Whether the value of a position is seen to come from the values of its moves. No constant does."""
        results = {(fork.actor == PACMAN, fork.result) for fork in self._forks}
        varies = len(results) > len({side for side, _ in results})
        return varies and sum(bool(fork.ways) for fork in self._forks) >= _FEWEST_FORKS

    @property
    def see_captures(self) -> bool:
        """Whether most captures are worth less than the positions that are plainly undecided."""
        losses = [(tree, node) for tree in self._trees for node in tree.nodes if node.is_first_loss]
        lowest = {tree: min(self._undecided(tree), default=math.inf) for tree in self._trees}
        return _mostly([not node.children and self.of(node) < lowest[tree] for tree, node in losses])

    def of(self, node: Node, signs: Signs | None = None) -> float:
        """A node's value, or NaN if it has none."""
        sign = (signs or self._signs)[node.position.mover != PACMAN]
        return math.nan if node.value is None else sign * node.value

    def faults(self) -> Iterator[Fault]:
        yield from self._combining()
        for tree in self._trees:
            yield from self.faults_in(tree)

    def faults_in(self, tree: Tree) -> Iterator[Fault]:
        yield from self._infinities(tree)
        yield from self._endings(tree)
        yield from self.unjustified_cuts(tree)

    def wrong_choice(self, tree: Tree, miswrites: bool = False) -> Iterator[Fault]:
        """Explain a move that is known to be wrong, if the search's own values do not favour it.

        Code that `miswrites` its games may have made the best move, and written another in its transcript.
        """
        side = 1 if tree.root.position.mover == PACMAN else -1
        rated = {node: side * self.of(node) for node in tree.root.children if not math.isnan(self.of(node))}
        played = next((node for node in rated if node.steps[0] == tree.played), None)
        if not played or not self._adds_nothing:
            return
        best = max(rated, key=rated.__getitem__)
        first, second = (tree.spell(each.steps).rstrip(".") for each in (best, played))
        seen = f"Your search gives `{first}` the value {best.value:g}, and `{second}` {played.value:g}."
        word, callers = tree.layout.variant.move_word, tree.start.callers if miswrites else ()
        lines = [line for caller in callers for line in self._source.writing(caller.line, word)]
        lines += [*self._source.choosing(played.site), played.site]
        if rated[best] > rated[played] and not math.isclose(rated[best], rated[played]):
            kind = faults.BEST_NOT_PLAYED if side == 1 else faults.GHOSTS_BEST_NOT_PLAYED
            seen += f" But your transcript has `{second}`."
            seen += " Your code may make one move, and write another." if miswrites else ""
            yield Fault(kind, seen, lines, tree, tree.root)
        elif best is not played and any(map(tree.untried, played.walk())):
            seen += " The second is played, but it was pruned, and is really worse."
            yield Fault(faults.BAD_PRUNING, seen, lines, tree, tree.root)

    def _is_choice(self, tree: Tree, node: Node) -> bool:
        """Whether one player's moves all have finite values here, but for those that minimax pruned."""
        # Ghosts that move together may give their outcomes unequal chances.
        is_plain = all(len(each.steps) == len(each.movers) == 1 for each in node.children)
        if not (len(node.children) > 1 and is_plain and len({each.movers[0] for each in node.children}) == 1):
            return False
        if len(node.calls) > 1 and not node.children[0].is_in_turn:  # A turn may have passed in those calls.
            return False
        pruned = tree.untried(node) if self._ghosts_way == "min" else ()
        legal = node.position.steps(tree.layout, node.children[0].movers[0])
        is_finite = all(math.isfinite(self.of(each, (1, 1))) for each in (node, *node.children))
        return is_finite and len(node.children) + len(pruned) >= len(legal)

    def _forks_with(self, signs: Signs) -> list[_Fork]:
        forks = []
        for tree, node in self._choices:
            result, *values = (self.of(each, signs) for each in (node, *node.children))
            if margin := _TOLERANCE * (max(values) - min(values)):
                ways = {name for name, way in _WAYS.items() if abs(way(values) - result) <= margin}
                forks.append(_Fork(tree, node, result, values, ways))
        return forks

    def _way_for(self, fork: _Fork) -> str:
        return "max" if fork.actor == PACMAN else self._ghosts_way

    def _count_maxima(self, forks: Sequence[_Fork]) -> int:
        return sum(fork.actor == PACMAN and "max" in fork.ways for fork in forks)

    def _losses_look_good(self) -> bool:
        nodes = [node for tree in self._trees for node in tree.nodes if node.value is not None]
        losses = [self.of(node) for node in nodes if node.position.is_lost]
        leaves = [self.of(node) for node in nodes if node.is_leaf]
        return bool(losses and leaves) and median(losses) > median(leaves)

    @cached_property
    def _adds_nothing(self) -> bool:
        """False for a search that adds each move's points on the way up, whose values then say less."""
        fits = defaultdict(list)
        for fork in self._forks:
            onward = [child.position for child in fork.node.children]
            if any(each.is_lost or each.food != fork.node.position.food for each in onward):
                fits[fork.actor == PACMAN].append(bool(fork.ways))
        return all(map(_mostly, fits.values()))

    def _combining(self) -> Iterator[Fault]:
        prunes = any(tree.untried(node) for tree in self._trees for node in tree.nodes)  # which gives bounds
        groups = defaultdict(list)
        for fork in self._forks:
            groups[fork.actor, fork.node.children[0].site].append(fork)
        for forks in (forks for forks in groups.values() if len(forks) >= _FEWEST_FORKS):
            right, counts = self._way_for(forks[0]), Counter(way for fork in forks for way in fork.ways)
            taken = max(_WAYS, key=lambda way: (counts[way], way == right))
            others = [bool(fork.ways) for fork in self._forks if self._way_for(fork) != right]
            enough = _SELDOM if right == "mean" or prunes else 1 - _SELDOM
            if taken != right and counts[taken] > len(forks) / 2 and counts[right] < _SELDOM * len(forks):
                yield self._miscombined(faults.OTHER_WAYS[taken, right], forks, right)
            elif counts[right] < enough * len(forks) and others and _mostly(others):
                yield self._miscombined(faults.MISCOMBINED[right], forks, right)

    def _miscombined(self, kind: Kind, forks: Sequence[_Fork], right: str) -> Fault:
        wrong = sorted((fork for fork in forks if right not in fork.ways), key=lambda fork: fork.node.turn)
        fork = wrong[0]
        tree, node, result, values, _ = fork
        listed = ", ".join(f"{value:g}" for value in values)
        seen = f"Here the moves of {tree.actor_name(fork.actor)} are worth {listed}. "
        seen += (
            f"Your search combines them into {result:g}. The {WAY_NAMES[right]} is {_WAYS[right](values):g}."
        )
        site = node.children[0].site
        end = [*_origin(tree, node), site][0]
        if entries := [line for each in wrong for line in self._misrouting(each)]:
            return Fault(kind, seen, entries[:1], tree, node, entries, faults.BY_NEXT_PLAYER)
        return Fault(kind, seen, [*self._source.combining(site, end), end], tree, node)

    def _misrouting(self, fork: _Fork) -> list[Line]:
        """If one side's function was used for the other, the test that led to it may be what is wrong."""
        maker, pacmans = fork.node.children[0].maker, fork.tree.root.children[0].maker
        if not (maker and pacmans and len(fork.tree.notation.search) > 1):
            return []
        is_misrouted = (maker.function == pacmans.function) != (fork.actor == PACMAN)
        return self._source.guard(fork.node.site) if is_misrouted else []

    def _infinities(self, tree: Tree) -> Iterator[Fault]:
        for node in tree.nodes if self._ghosts_way == "mean" else ():
            if node.position.is_over and not node.children and math.isinf(self.of(node)):
                averages = (each.parent for each in node.line if each.parent and each.movers[:1] != [PACMAN])
                if any(len(each.children) > 1 and not math.isfinite(each.value or 0) for each in averages):
                    seen = f"The game is over, and your value is {node.value:g}. It spoils any average."
                    yield Fault(faults.INFINITY, seen, _origin(tree, node), tree, node)

    def _undecided(self, tree: Tree) -> list[float]:
        """The values of the leaves where no evaluation could foresee the end."""
        values = []
        for node in (node for node in tree.nodes if node.is_leaf and not node.is_past_the_end):
            (pacman, *ghosts), food, _ = node.position
            is_safe = all(manhattan(pacman, ghost) >= _SAFE_DISTANCE for ghost in ghosts)
            is_hungry = len(food) > 1 or manhattan(pacman, min(food)) > 1
            values += (
                [self.of(node)]
                if is_safe and is_hungry and not tree.may_be_known(node.position, node)
                else []
            )
        return values

    def _endings(self, tree: Tree) -> Iterator[Fault]:
        """A win must be worth more, and a loss less, than every position that is plainly undecided."""
        ends = [
            node
            for node in tree.nodes
            if node.position.is_over and not (node.children or node.is_past_the_end)
        ]
        undecided = self._undecided(tree) if ends and self._adds_nothing else []
        for node in ends if undecided else ():
            seen = f"and your value is {self.of(node):g}. But a game that is not over gets"
            if node.position.is_lost and self.of(node) >= min(undecided):
                seen = f"Pac-Man is caught, {seen} {min(undecided):g}."
                yield Fault(faults.LOSS_UNVALUED, seen, _origin(tree, node), tree, node)
            elif not node.position.is_lost and self.of(node) <= max(undecided):
                seen = f"Pac-Man has won, {seen} {max(undecided):g}."
                yield Fault(faults.WIN_UNVALUED, seen, _origin(tree, node), tree, node)

    def unjustified_cuts(self, tree: Tree) -> Iterator[Fault]:
        """A loop may stop early only if the other side has something at least as good, higher up."""
        for node in (node for node in tree.nodes if node.value is not None and tree.untried(node)):
            is_avoided = any(self._has_better(tree, each, node) for each in node.others_moves)
            if self._ghosts_way == "mean" or not is_avoided:
                site, skipped = node.children[0].site, tree.spell(tree.untried(node)[:1])
                seen = f"Your search skips this move, which could matter. {skipped}"
                lines = [*self._source.breaking(site, node.is_pacmans), *self._source.moves_for(site), site]
                yield Fault(faults.BAD_PRUNING, seen, lines, tree, node)

    def _has_better(self, tree: Tree, move: Node, cut: Node) -> bool:
        """Whether the player of a move has no need of the line that leads from it to a cut.

        A tie will do if the other move came first, and this one is not then played.
        """
        assert move.parent
        others = [each for each in move.parent.children if each is not move]
        side, worth = 1 if cut.is_pacmans else -1, self.of(cut)
        if any(side * self.of(each) < side * worth for each in (move.parent, *others)):
            return True
        unseen = [move.parent] if tree.without_call(move.parent) != tree.untried(move.parent) else []
        is_played = move.parent is tree.root and move.steps[0] == tree.played
        rivals = [] if is_played else [*move.earlier_siblings, *unseen]
        return not all(side * self.of(rival) > side * worth for rival in rivals)


def _mostly(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) >= len(answers)


def _origin(tree: Tree, node: Node) -> list[Line]:
    """The lines that returned a position's value, the innermost first."""
    return [call.end for call in node.calls[::-1] if call.end and tree.notation.value(call) == node.value]
