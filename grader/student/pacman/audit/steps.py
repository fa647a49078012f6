"""Hold each step of a tree against the rules: who moves, where to, and where the game ends."""

from __future__ import annotations

from collections.abc import Iterator

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Line
from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.tree import PACMAN, Node, Tree
from grader.student.pacman.layout import manhattan


def step_faults(tree: Tree, source: Source) -> Iterator[Fault]:
    """In the order of the search. It ends at a leak, after which nothing in the tree can be trusted."""
    for node in tree.nodes:
        assert node.parent
        if leak := _leak(tree, node, node.parent):
            yield leak
            return
        if node.is_searched:
            yield from _illegal_move(tree, node, node.parent, source)
            yield from _out_of_turn(tree, node, node.parent)
            yield from _past_the_end(tree, node, node.parent)
    for node in tree.root.walk() if tree.is_in_order and tree.is_quiet else ():
        if node.is_first and (missing := tree.untried(node)):
            call = node.children[0].calls[0]
            seen = f"Your search never tries this next: {tree.spell(missing[:1])}. That move is legal."
            lines = [*source.decorator(call.definition), *source.moves_for(call.site), call.site]
            yield Fault(faults.MISSING_MOVE, seen, lines, tree, node)


def _leak(tree: Tree, node: Node, parent: Node) -> Fault | None:
    """What an earlier branch did is still there: somebody is still moved, or food is still eaten."""
    first, site = parent.children[0], node.calls[0].site
    is_further = len(node.movers) > len(first.movers) and node.position.mover != first.position.mover
    jumps = any(manhattan(step.start, step.end) > 1 for step in node.steps)
    if node is not first and (jumps or is_further):
        seen = (
            f"Your search had first tried this: {tree.spell(first.steps)}. "
            "That branch changed the state, and the next one starts from the changed state."
        )
        return Fault(faults.LEAK, seen, [site], tree, node)
    theirs = tree.notation.food(node.calls[0])
    is_reliable = theirs is not None and node.is_searched and tree.root.position.mover == PACMAN
    if is_reliable and (gone := node.position.food - set(theirs or ()) - set(node.position.cells)):
        row, column = min(gone)
        seen = f"In your state the food at row {row}, column {column} is gone. Pac-Man has not eaten it in this line."
        eating = (each.calls[0].site for each in tree.nodes if (row, column) in each.position.cells)
        return Fault(faults.LEAK, seen, [next(eating, site)], tree, node)
    return None


def _illegal_move(tree: Tree, node: Node, parent: Node, source: Source) -> Iterator[Fault]:
    site = node.calls[0].site
    for step in () if node.is_lawful else node.steps:
        lines = [*source.moves_for(site), site]
        name = tree.layout.actors[step.actor]
        if step.end not in tree.layout.exits.get(step.start, {}).values():
            yield Fault(faults.ILLEGAL_MOVE, f"The last move of {name} is not legal.", lines, tree, node)
        elif step.actor != PACMAN and node.position.cells[1:].count(step.end) > 1:
            seen = f"{name} has moved onto another ghost. Ghosts cannot share a cell."
            yield Fault(faults.OVERLAP, seen, lines, tree, node)


def _out_of_turn(tree: Tree, node: Node, parent: Node) -> Iterator[Fault]:
    """Only the first in a line counts, since every later turn follows from it."""
    if node.is_in_turn or not all(each.is_in_turn for each in parent.line):
        return
    names, due, mover = tree.layout.actors, parent.position.mover, node.movers[0]
    seen = f"{names[mover]} makes the last move, but it is the turn of {names[due]}."
    lines: list[Line] = [*(call.site for call in parent.calls[:1] if parent.parent), node.calls[0].site]
    is_beside_right_moves = any(each.is_in_turn and each.maker is not node.maker for each in parent.children)
    if is_beside_right_moves and node.maker:
        seen = f"Your search lets {names[due]} stay where it is, though it has a legal move."
        yield Fault(faults.WAITS, seen, [node.maker.site], tree, node)
    elif parent is tree.root and due != PACMAN and mover == PACMAN:
        starts = [caller.line for caller in (parent.calls or node.calls)[0].callers]
        seen = f"{names[due]} is choosing its move, but its search starts with a move of Pac-Man."
        yield Fault(faults.GHOSTS_SEARCH_AS_PACMAN, seen, starts[:2], tree, node)
    elif not parent.position.steps(tree.layout, due):
        seen = f"{names[due]} is stuck, so it stays. After that, your search moves the wrong player: {names[mover]}."
        yield Fault(faults.AFTER_STUCK_GHOST, seen, [(node.maker or node.calls[0]).site], tree, node)
    elif PACMAN not in (due, mover) and _every_ghost_moves_once(node, parent):
        yield Fault(faults.GHOST_ORDER, seen, lines[::-1], tree, node)
    else:
        yield Fault(faults.TURN_ORDER, seen, lines, tree, node)


def _every_ghost_moves_once(node: Node, parent: Node) -> bool:
    """Whether the round goes on to give each ghost its turn, as far as the tree shows."""
    if any(each.movers != node.movers for each in parent.children):
        return False
    last = node
    while last.children and last.children[0].movers != [PACMAN]:
        last = last.children[0]
    movers = [actor for each in last.line for actor in each.movers]
    ghosts = movers[::-1][: [*movers[::-1], PACMAN].index(PACMAN)]
    is_round_over = bool(last.children) and PACMAN in movers
    return len(set(ghosts)) == len(ghosts) and not (
        is_round_over and len(ghosts) < len(node.position.cells) - 1
    )


def _past_the_end(tree: Tree, node: Node, parent: Node) -> Iterator[Fault]:
    """The ghosts may finish their round first. That changes nothing if the ending is then seen."""
    end = next((each for each in parent.line if each.position.is_over), None)
    if not end or PACMAN not in node.movers:
        return
    if end.position.is_lost:
        seen = "Pac-Man is caught, so the game is over. But your search lets him move again."
        yield Fault(faults.PAST_THE_CAPTURE, seen, [end.calls[0].definition, end.calls[0].site], tree, end)
    else:
        seen = "Pac-Man has eaten the last food, so the game is over. But your search lets him move again."
        lines = [end.calls[0].site, end.calls[0].definition]
        is_eaten = tree.notation.food(node.calls[0]) == frozenset()
        yield Fault(faults.PAST_THE_WIN, seen, lines[::-1] if is_eaten else lines, tree, end)
