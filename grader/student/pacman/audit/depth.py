"""Measure how deep a search goes, on quiet boards: there no game can end, so only k stops it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line, SeenCall
from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Tree

_CLEARLY = 2  # turns. One turn may be valued in the parent's loop, or be a stuck ghost's


def depth_faults(one_ghost: Sequence[Tree], others: Sequence[Tree], source: Source) -> Iterator[Fault]:
    """`one_ghost` has Pac-Man's trees on one board, for k = 1, 2 and so on. The first fault is the fault."""
    low, high = one_ghost[0], one_ghost[-1]
    setting = _where_depth_is_set(low, high, source)
    heights = {tree.root.height for tree in (*one_ghost, *others) if len(tree.layout.ghosts) == 1}
    if len(heights) == 1 and any(node.is_leaf for node in high.nodes):
        last = deepest(high)
        ends = [call.end for call in last.calls[:1] if call.end and last.is_searched] or [last.calls[0].site]
        seen = f"Your search looks {_turns(high.root.height)} ahead with k = {low.k}, and also with k = {high.k}."
        is_one_round = high.root.height <= len(high.layout.actors)
        yield Fault(faults.K_IGNORED, seen, [*ends, *setting] if is_one_round else setting, high, last)
    # Where the turns are out of order, a line's length shows only how it grows with k.
    trees = [tree for tree in (*one_ghost, *others) if tree.is_in_order or tree.has_whole_rounds]
    counts_turns = high.root.height - one_ghost[-2].root.height == 1
    for tree in trees:
        searched = max(
            (node for node in tree.nodes if node.is_searched), key=lambda node: node.turn, default=tree.root
        )
        if searched.turn > tree.turns_due:
            yield Fault(faults.TOO_DEEP, _too(tree, searched), [*setting, *_stop_test(tree)], tree, searched)
    short = [tree for tree in trees if tree.is_whole and tree.root.height < tree.turns_due]
    for tree in sorted(short, key=lambda tree: tree.k != 2) or [high] * counts_turns:
        countdown = _countdown([*one_ghost, *others], source)
        if counts_turns or len(short) == len([each for each in short if each.layout.ghosts[1:]]):
            scaling = _where_depth_is_set(low, high, source, only_if_worked_on=True)
            lines = (
                [*countdown, *setting]
                if not scaling or counts_turns and countdown[1:]
                else [*scaling, *countdown]
            )
            yield Fault(faults.COUNTS_TURNS, _too(tree, deepest(tree)), lines, tree, deepest(tree))
        else:
            yield Fault(
                faults.ROUND_SHORT,
                _too(tree, deepest(tree)),
                [*setting, *_stop_test(tree)],
                tree,
                deepest(tree),
            )


def ghost_depth_faults(tree: Tree, source: Source) -> Iterator[Fault]:
    """A ghost may count its k rounds from its own turn, or from the start of the round."""
    if tree.is_whole and tree.is_in_order and tree.root.height < tree.turns_due - tree.root.position.mover:
        name = tree.layout.actors[tree.root.position.mover]
        seen = f"{name} is choosing its move. Its search looks only {_turns(tree.root.height)} ahead."
        start = _start(tree)
        lines = [line for each in start.callers for line in source.working_with(each.line, each.integers)]
        yield Fault(faults.SHALLOW_GHOSTS, seen, [*lines[:1], start.site], tree, deepest(tree))


def uneven_lines(tree: Tree, quiet: Tree) -> Iterator[Fault]:
    """Find a line that ends sooner or later than those of the same search on a quiet board."""
    reach, usual_end = quiet.root.height, _returns(quiet, deepest(quiet))
    first_round = (node for node in tree.nodes if node.turn < len(tree.layout.actors) and node.is_searched)
    for node in first_round if tree.is_quiet else ():
        ghost, turns = node.stuck(tree.layout, tree.is_in_order), node.turn + node.height
        if ghost is None or node.value is None or abs(turns - reach) < _CLEARLY:
            continue
        name = tree.layout.actors[ghost]
        if node.is_leaf and turns < reach and (tree.is_in_order or _returns(tree, node) != usual_end):
            seen = f"{name} cannot move here. Your search stops, and returns {node.value:g}. It should go on."
            yield Fault(faults.STUCK_GHOST, seen, _returns(tree, node), tree, node)
        elif tree.is_in_order:
            seen = f"{name} cannot move here. Your search goes on for {_turns(node.height)}, not {reach - node.turn}."
            yield Fault(faults.STUCK_GHOST, seen, [node.calls[-1].site], tree, node)
    for node in tree.nodes if tree.is_in_order else ():
        if node.is_leaf and node.is_searched and node.turn <= reach - _CLEARLY:
            onward = [
                node.position.after(step) for step in node.position.steps(tree.layout, node.position.mover)
            ]
            before = [each.position for each in node.line]
            if (
                onward
                and not any(each.is_over for each in before)
                and not any(tree.may_be_known(each, node) for each in (node.position, *onward))
            ):
                seen = f"Your search stops here and returns {node.value:g}. The game is not over, and rounds are left."
                yield Fault(faults.STOPS_EARLY, seen, _returns(tree, node), tree, node)


def _returns(tree: Tree, node: Node) -> list[Line]:
    return [call.end for call in node.calls[::-1] if call.end and call.function in tree.notation.search][:1]


def deepest(tree: Tree) -> Node:
    return max(tree.nodes, key=lambda node: node.turn)


def _turns(count: int) -> str:
    return "1 turn" if count == 1 else f"{count} turns"


def _too(tree: Tree, node: Node) -> str:
    actors = len(tree.layout.actors)
    return (
        f"This line of your search has {_turns(node.turn)}. It should have {tree.turns_due}, "
        f"because k is {tree.k} and a round here has {actors} turns."
    )


def _start(tree: Tree) -> SeenCall:
    return (tree.root.calls or tree.nodes[0].calls)[0]


def _stop_test(tree: Tree) -> list[Line]:
    last = next(node for node in deepest(tree).line[::-1] if node.is_searched or not node.line[1:])
    return [call.end for call in last.calls[:1] if call.end]


def _depends_on_k(low: Mapping[str, int], high: Mapping[str, int]) -> set[str]:
    return {name for name in low if high.get(name, low[name]) != low[name]}


def _where_depth_is_set(low: Tree, high: Tree, source: Source, only_if_worked_on: bool = False) -> list[Line]:
    """Follow k from the student's function to the start of the search, by the variables that change with it."""
    first, second = _start(low), _start(high)
    holders = [
        (caller.line, names)
        for caller, other in zip(first.callers, second.callers)
        if (names := _depends_on_k(caller.integers, other.integers))
    ]
    worked_on = [each for line, names in holders for each in source.working_with(line, names)]
    if only_if_worked_on:
        return worked_on
    return [*worked_on, *(line for line, _ in holders[:1]), first.site]


def _countdown(trees: Sequence[Tree], source: Source) -> list[Line]:
    """The lines that use up some depth. Those that do so before a round is over come first."""
    low, high = _start(trees[0]), _start(trees[1])
    counters = _depends_on_k(low.integers, high.integers)
    tree = max(trees, key=lambda tree: (tree.is_in_order, tree.root.height))
    calls = [
        (node, call)
        for node in deepest(tree).line
        for call in node.calls
        if call.function in tree.notation.search
    ]
    if not counters:  # then it counts up, towards k
        steps = {name: [call.integers.get(name, -1) for _, call in calls] for name in high.integers}
        counters = {
            name for name, each in steps.items() if each == sorted(each) and 0 <= each[0] <= 1 < each[-1] + 1
        }
    found = []
    for (_, before), (node, call) in zip(calls, calls[1:]):
        if any(before.integers.get(name) != call.integers.get(name) for name in counters):
            found.append(
                (node.position.mover == PACMAN, (source.working_with(call.site, counters) or [call.site])[0])
            )
    return list(dict.fromkeys(line for _, line in sorted(found, key=lambda pair: pair[0])))
