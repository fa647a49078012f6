"""Measure how deep a search goes, on quiet boards: there no game can end, so only k stops it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line, SeenCall
from grader.student.pacman.audit.faults import Fault, Kind
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Position, Step, Tree

_CLEARLY = 2  # turns. One turn may be valued in the parent's loop, or be a stuck ghost's


def depth_fault(one_ghost: Sequence[Tree], others: Sequence[Tree], source: Source) -> Fault | None:
    """`one_ghost` has Pac-Man's trees on one board, for k = 1, 2 and 3. `others` are on other boards."""
    low, middle, high = one_ghost
    scaling, handing_on = _where_k_goes(low, high, source)
    setting = [*scaling, *handing_on]
    heights = {tree.root.height for tree in (*one_ghost, *others) if len(tree.layout.ghosts) == 1}
    if len(heights) == 1 and any(node.is_leaf for node in high.nodes):
        last, turns = high.deepest, high.root.height
        seen = f"Your search looks {_turns(turns)} ahead with k = {low.k}, and also with k = {high.k}."
        ghosts_layer = _returns(high, last) or [last.site] if turns <= len(high.layout.actors) else []
        return Fault(faults.K_IGNORED, seen, [*ghosts_layer, *setting], high, last)
    # Where the turns are out of order, a line's length shows only how it grows with k.
    trees = [tree for tree in (middle, low, high, *others) if tree.has_whole_rounds]
    for tree in trees:
        if any(node.is_searched and node.turn > tree.turns_due for node in tree.nodes):
            return _wrong_length(faults.TOO_DEEP, tree, [*setting, *_returns(tree, tree.deepest)])
    short = [tree for tree in trees if tree.is_whole and tree.root.height < tree.turns_due]
    is_right_for_one_ghost = all(len(each.layout.ghosts) > 1 for each in short)
    if high.root.height - middle.root.height == 1 or (short and is_right_for_one_ghost):
        early, on_time, unseen = _countdown(low, high, others, source)
        lines = [*scaling, *early, *unseen] if scaling and not on_time else [*early[:1], *unseen, *setting]
        fault = _wrong_length(faults.COUNTS_TURNS, [*short, high][0], lines)
        return replace(fault, twins=early if lines[0] in early else ())
    for tree in short:
        return _wrong_length(faults.ROUND_SHORT, tree, [*setting, *_returns(tree, tree.deepest)])
    return None


def ghost_depth_faults(tree: Tree, source: Source) -> Iterator[Fault]:
    """A ghost may count its k rounds from its own turn, or from the start of the round."""
    mover, turns = tree.root.position.mover, tree.root.height
    if mover != PACMAN and tree.is_whole and tree.is_in_order and turns < tree.turns_due - mover:
        seen = f"{tree.actor_name(mover)} is choosing its move. It looks only {_turns(turns)} ahead."
        sums = [line for each in tree.start.callers for line in source.working_with(each.line, each.integers)]
        lines = [*tree.own_start, *sums, tree.start.site]
        yield Fault(faults.SHALLOW_GHOSTS, seen, lines, tree, tree.deepest)


def stuck_faults(tree: Tree, quiet: Tree) -> Iterator[Fault]:
    """Find a stuck ghost after which the search goes less far, or further, than on a quiet board."""
    is_in_order = tree.is_in_order and quiet.is_in_order
    first_round = (node for node in tree.nodes if node.turn < len(tree.layout.actors) and node.is_searched)
    for node in (node for node in first_round if tree.is_quiet and not node.may_be_pruned):
        # Where the turns are out of order, any ghost may be to move.
        due = [node.position.mover] if is_in_order else range(len(tree.layout.actors))
        stuck = [tree.layout.actors[each] for each in due if not node.position.steps(tree.layout, each)]
        turns_left = quiet.root.height - node.turn
        if not stuck or node.value is None or abs(node.height - turns_left) < _CLEARLY:
            continue
        seen = f"Ghost {stuck[0]} cannot move here."
        if node.is_leaf and (is_in_order or _returns(tree, node) != _returns(quiet, quiet.deepest)):
            seen += f" Your search stops, and returns {node.value:g}."
            yield Fault(faults.STUCK_GHOST, seen, _returns(tree, node), tree, node)
        elif is_in_order and not (node.height < turns_left and _may_remember_the_rest(tree, node)):
            seen += f" You then search {_turns(node.height)}, not {turns_left}."
            yield Fault(faults.STUCK_GHOST, seen, [node.calls[-1].site], tree, node)


def _may_remember_the_rest(tree: Tree, node: Node) -> bool:
    """Whether a line below a node ends within a round of a position that the search has valued before."""
    for leaf in (each for each in node.walk() if each.is_leaf):
        ahead = [leaf.position]
        for _ in tree.layout.actors:
            ahead = [after for position in ahead for after in _next_positions(tree, position)]
            if any(tree.may_be_known(position, leaf) for position in ahead):
                return True
    return False


def _next_positions(tree: Tree, position: Position) -> Iterator[Position]:
    mover, cell = position.mover, position.cells[position.mover]
    return map(position.after, position.steps(tree.layout, mover) or [Step(mover, cell, cell)])


def early_stops(tree: Tree, quiet: Tree) -> Iterator[Fault]:
    """Find a line that ends well before those on a quiet board, with no ending and nothing to remember."""
    for node in tree.nodes if tree.is_in_order else ():
        is_early = node.is_leaf and node.is_searched and node.turn <= quiet.root.height - _CLEARLY
        can_move = is_early and node.position.steps(tree.layout, node.position.mover)
        if can_move and not (tree.may_stop_at(node) or node.is_past_the_end):
            seen = f"Your search stops here, and returns {node.value:g}. But the game is not over."
            yield Fault(faults.STOPS_EARLY, seen, _returns(tree, node), tree, node)


def _returns(tree: Tree, node: Node) -> list[Line]:
    """The line at which the search stopped."""
    ends = [call.end for call in node.calls if call.end and call.function in tree.notation.search]
    return ends[-1:] if node.is_searched else []


def _turns(count: int) -> str:
    return "1 turn" if count == 1 else f"{count} turns"


def _wrong_length(kind: Kind, tree: Tree, lines: Sequence[Line]) -> Fault:
    seen = f"Your search stops after {_turns(tree.root.height)}. " if tree.is_whole else ""
    seen += f"It should stop after {_turns(tree.turns_due)}: k rounds of {len(tree.layout.actors)} turns."
    return Fault(kind, seen, lines, tree, tree.deepest)


def _depends_on_k(low: Mapping[str, int], high: Mapping[str, int]) -> set[str]:
    return {name for name in low if high.get(name, low[name]) != low[name]}


def _where_k_goes(low: Tree, high: Tree, source: Source) -> tuple[list[Line], list[Line]]:
    """Follow k to the start of the search. Gives the lines that work on it, and those that hand it on."""
    pairs = zip(low.start.callers, high.start.callers)
    holders = {
        own.line: names for own, other in pairs if (names := _depends_on_k(own.integers, other.integers))
    }
    worked_on = [each for line, names in holders.items() for each in source.working_with(line, names)]
    return worked_on, [*list(holders)[:1], low.start.site]


def _countdown(low: Tree, high: Tree, others: Sequence[Tree], source: Source) -> tuple[list[Line], ...]:
    """The lines that use up depth: before a round is over, at its end, and in calls that were not seen."""
    counters = _depends_on_k(low.start.integers, high.start.integers)
    for name in () if counters else high.start.integers:  # Then one counts up, towards k.
        counts = [call.integers.get(name, -1) for _, call in _first_calls(high)]
        counters |= {name} if counts == sorted(counts) and counts[0] in (0, 1) and counts[-1] > 1 else set()
    counting = [line for each in high.notation.functions for line in source.counting(each, counters)]
    early: list[Line] = []
    on_time: list[Line] = []
    for tree in (high, *others):
        calls = _first_calls(tree)
        for (_, before), (node, call) in zip(calls, calls[1:]):
            has_changed = any(before.integers.get(name) != call.integers.get(name) for name in counters)
            if has_changed and (node.children or tree.is_in_order or not tree.has_whole_rounds):
                movers = node.children[0].movers if node.children else [node.position.mover]
                line = [*source.working_with(call.site, counters)[::-1], *counting, call.site][0]
                (on_time if movers[:1] == [PACMAN] else early).append(line)
    on_time = [line for line in on_time if line not in early]
    return early, on_time, [line for line in counting if line not in (*early, *on_time)]


def _first_calls(tree: Tree) -> list[tuple[Node, SeenCall]]:
    """The calls of the search along its first line of play, as far as their numbers were recorded."""
    calls = ((node, call) for node in tree.root.walk() if node.is_first for call in node.calls)
    return [(node, call) for node, call in calls if call.function in tree.notation.search and call.integers]
