"""Hold each step of a tree against the rules: who moves, where to, and where the game ends."""

from __future__ import annotations

import math
from collections.abc import Iterator

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Tree
from grader.student.pacman.layout import manhattan


def step_faults(tree: Tree, source: Source) -> Iterator[Fault]:
    """In the order of the search. It ends at a leak, after which nothing in the tree can be trusted."""
    for node in (node for node in tree.nodes if node.is_searched):
        assert node.parent
        if leak := _leak(tree, node, node.parent, source):
            yield leak
            return
        yield from _out_of_turn(tree, node, node.parent, source)
        yield from _illegal_move(tree, node, source)
        yield from _past_the_end(tree, node, node.parent, source)
    for node in tree.root.walk() if tree.is_in_order and tree.is_quiet else ():
        is_finite = all(math.isfinite(child.value or 0) for child in node.children)  # or the loop may prune
        if node.is_first and is_finite and (missing := tree.untried(node)):
            call = node.children[0].calls[0]
            seen = f"Your search never tries this legal move. {tree.spell(missing[:1])}"
            if cache := source.decorator(call.definition):
                yield Fault(faults.STALE_CACHE, seen, cache, tree, node, twins=[call.site])
            else:
                yield Fault(faults.MISSING_MOVE, seen, [*source.moves_for(call.site), call.site], tree, node)


def _leak(tree: Tree, node: Node, parent: Node, source: Source) -> Fault | None:
    """What an earlier branch did is still there: somebody is still moved, or food is still eaten."""
    first = parent.children[0]
    is_further = len(node.movers) > len(first.movers) and node.position.mover != first.position.mover
    if node is not first and (is_further or any(manhattan(step.start, step.end) > 1 for step in node.steps)):
        seen = f"You first tried `{tree.spell(first.steps)}` That was not undone before the next move."
        left_over = set(node.movers) - set(first.movers) or set(node.movers)
        culprits = [each.site for each in first.walk() if left_over.intersection(each.movers)]
        return Fault(faults.LEAK, seen, [*culprits[-1:], node.site], tree, node)
    theirs = tree.notation.food(node.calls[0]) if tree.root.position.mover == PACMAN else None
    if theirs is not None and (gone := node.position.food - theirs - set(node.position.cells)):
        row, column = min(gone)
        seen = f"In your state, the food in row {row}, column {column} is gone. We count from 0. "
        seen += "Pac-Man has not eaten it in these moves."
        if any(min(gone) in each.position.cells[1:] for each in node.line):
            return Fault(
                faults.FOOD_LOST, f"{seen} A ghost stood on it.", source.before(node.site), tree, node
            )
        eating = (each.site for each in tree.nodes if min(gone) in each.position.cells)
        return Fault(faults.LEAK, seen, [next(eating, node.site)], tree, node)
    return None


def _illegal_move(tree: Tree, node: Node, source: Source) -> Iterator[Fault]:
    for step in () if node.is_lawful else node.steps:
        name, lines = tree.actor_name(step.actor), [*source.moves_for(node.site), node.site]
        if step.end not in tree.layout.exits.get(step.start, {}).values():
            yield Fault(faults.ILLEGAL_MOVE, f"The last move of {name} is not legal.", lines, tree, node)
        elif step.actor != PACMAN and node.position.cells[1:].count(step.end) > 1:
            seen = f"{name} has moved onto another ghost. Ghosts cannot share a cell."
            yield Fault(faults.OVERLAP, seen, lines, tree, node)


def _out_of_turn(tree: Tree, node: Node, parent: Node, source: Source) -> Iterator[Fault]:
    """Only the first in a line counts, since every later turn follows from it."""
    if node.is_in_turn or not all(each.is_in_turn for each in parent.line):
        return
    due, mover = parent.position.mover, node.movers[0]
    name, other = tree.actor_name(due), tree.actor_name(mover)
    seen = f"Your search has just moved {other}, but it was the turn of {name}."
    handing_on = (node.maker or node.calls[0]).site
    if lawful := [each for each in parent.children if each.is_in_turn and each.maker is not node.maker]:
        seen = f"Your search lets {name} stay where it is, though it has a legal move."
        cells = parent.position.cells
        if due != PACMAN and any(manhattan(cells[due], ghost) == 1 for ghost in cells[1:]):
            yield Fault(faults.BUMPS, seen, [*source.moves_for(lawful[0].site), handing_on], tree, node)
        else:
            yield Fault(faults.WAITS, seen, [handing_on], tree, node)
    elif parent is tree.root and mover == PACMAN:
        seen = f"{name} is choosing its move, but its search starts as if it were Pac-Man."
        seen += " It puts Pac-Man on the ghost's cell." if node.position.is_lost else ""
        yield Fault(faults.GHOSTS_SEARCH_AS_PACMAN, seen, tree.own_start, tree, parent)
    elif not parent.position.steps(tree.layout, due):
        seen = f"{name} is stuck, so it stays. After that, your search moves the wrong player: {other}."
        yield Fault(faults.AFTER_STUCK_GHOST, seen, [handing_on], tree, node)
    elif PACMAN not in (due, mover) and _every_ghost_moves_once(node, parent):
        lines = [*source.picking(node.site, node.maker.integers if node.maker else ()), node.site]
        yield Fault(faults.GHOST_ORDER, seen, lines, tree, node)
    else:
        # If the right player moves here as well, the call that led here is not at fault.
        is_one_layer = any(each.is_in_turn for each in parent.children)
        entry = [parent.site] if parent.parent and not is_one_layer else []
        is_handed_on = len(parent.calls) > 1 and len(parent.line) > 1
        inside = [*source.guard(handing_on), handing_on] if is_handed_on else []
        remedy = faults.ONE_GHOST_A_CALL if is_one_layer else ""
        yield Fault(faults.TURN_ORDER, seen, [*inside, *entry, node.site], tree, node, remedy=remedy)


def _every_ghost_moves_once(node: Node, parent: Node) -> bool:
    """Whether the round goes on to give each ghost its turn, as far as the tree shows."""
    last = node
    while last.children and last.children[0].movers != [PACMAN]:
        last = last.children[0]
    latest_first = [actor for each in last.line for actor in each.movers][::-1]
    ghosts = latest_first[: [*latest_first, PACMAN].index(PACMAN)]
    is_short = last.children and PACMAN in latest_first and len(ghosts) < len(node.position.cells) - 1
    is_one_layer = all(each.movers == node.movers for each in parent.children)
    return is_one_layer and len(set(ghosts)) == len(ghosts) and not is_short


def _past_the_end(tree: Tree, node: Node, parent: Node, source: Source) -> Iterator[Fault]:
    """The ghosts may finish their round first. That changes nothing if the ending is then seen."""
    end = next((each for each in parent.line if each.position.is_over), None)
    if not end or PACMAN not in node.movers:
        return
    over = "so the game is over. But your search lets him move again."
    helpers = [call for call in end.calls[1:2] if call.function not in tree.notation.search]
    tests = [line for call in (*helpers, end.calls[0]) for line in source.first_stop(call.definition)]
    if end.position.is_lost:
        yield Fault(faults.PAST_THE_CAPTURE, f"Pac-Man is caught, {over}", [*tests, end.site], tree, end)
    else:
        is_eaten = tree.notation.food(node.calls[0]) == frozenset()
        lines = [*tests, end.site] if is_eaten else [end.site, *tests]
        yield Fault(faults.PAST_THE_WIN, f"Pac-Man has eaten the last food, {over}", lines, tree, end)
