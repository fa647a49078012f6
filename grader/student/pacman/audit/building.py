"""Build the tree of one search from its calls, and work out by the rules how each position was reached."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce

from grader.student.pacman.audit.calls import Recording, SeenCall
from grader.student.pacman.audit.notation import Notation, Seen
from grader.student.pacman.audit.tree import PACMAN, Node, Position, Step, Tree, unordered
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import Cell

_DEEPEST = 100  # calls. A search that never stops is followed no further


def read_trees(game: Outcome, k: int, name: str, notation: Notation, recording: Recording) -> dict[int, Tree]:
    """The searches of the first round, by actor. A ghost's can be found only if the moves are known."""
    if any(call.function not in notation.spellings for call in recording.calls):
        return {}
    layout, moves, starts, trees = game.layout, game.moves, recording.starts, {}
    searched = (call for call in recording.calls[::-1] if call.function in notation.search)
    visits = {unordered(notation.cells(call)): call.number for call in searched}
    has_ended = not recording.is_cut and bool(game.answer and game.answer.returned)
    position = Position((layout.pacman, *layout.ghosts), layout.food)
    for actor, cell in enumerate(position.cells):
        own = _starts_of_one_move(notation, position, starts)
        starts, root, builder = starts[len(own) :], Node(position), _Builder(layout, notation)
        builder.grow(root, own, None, 0)
        played = Step(actor, cell, layout.exits[cell].get(moves[actor], cell)) if actor < len(moves) else None
        if root.children and (actor == PACMAN or _is_a_ghosts_own(root, game)):
            is_whole = (bool(starts) or has_ended) and not builder.has_skipped
            pacmans = {caller.line for caller in recording.starts[0].callers}
            lines = [caller.line for caller in own[0].callers if caller.line not in pacmans]
            trees[actor] = Tree(layout, k, name, notation, root, is_whole, visits, played, own[0], lines)
        if not played or (position := position.after(played)).is_over:
            break
    return trees


def _is_a_ghosts_own(root: Node, game: Outcome) -> bool:
    """Whether calls are not just left over from another's search. The first ghost may be using Pac-Man's."""
    steps, (cells, _, ghost) = [step for child in root.children for step in child.steps], root.position
    if steps == [Step(PACMAN, cells[PACMAN], cells[ghost])] and manhattan(cells[PACMAN], cells[ghost]) > 1:
        return True  # It has put itself in his place.
    is_pacmans = all(step.actor == PACMAN and manhattan(step.start, step.end) == 1 for step in steps)
    return not game.is_spoiled and (
        all(each.is_in_turn for each in root.children) or (is_pacmans and ghost == 1)
    )


def _starts_of_one_move(notation: Notation, position: Position, starts: list[SeenCall]) -> list[SeenCall]:
    """A search starts at the position itself, or once for each move from it. It may do so several times."""
    own: list[SeenCall] = []
    first = notation.cells(starts[0]) if starts else ()
    movers = {step.actor for step in _differences(position, first)} if None not in first else {position.mover}
    for call in starts if len(movers) <= 1 else ():
        seen = notation.cells(call)
        moved = {step.actor for step in _differences(position, seen)} if None not in seen else movers
        is_other_search = call.site != starts[0].site and seen in map(notation.cells, own) and movers
        if moved != movers or (is_other_search and notation.is_recursive):
            break
        own.append(call)
    return own


def _differences(position: Position, seen: Seen) -> list[Step]:
    """Who has moved, and where to. The student may hold the ghosts in any order."""
    cells = [cell for cell in seen if cell]
    moved = (
        [Step(PACMAN, position.cells[PACMAN], cells[0])] if cells[:1] not in ([], [position.cells[0]]) else []
    )
    gone, arrived = [], cells[1:]
    for actor, start in enumerate(position.cells[1:], 1):
        if start in arrived:
            arrived.remove(start)
        else:
            gone.append((actor, start))
    return moved + [Step(actor, start, end) for (actor, start), end in zip(gone, arrived)]


class _Builder:
    def __init__(self, layout: Layout, notation: Notation) -> None:
        self._layout = layout
        self._notation = notation
        self.has_skipped = False  # whether a call of the search could not be placed

    def grow(self, node: Node, calls: Sequence[SeenCall], maker: SeenCall | None, depth: int) -> None:
        """Give a node its children. Where a position is searched again, the deepest pass is what counts."""
        found: dict[tuple[Cell, ...], Node] = {}
        for child in self._children(node, calls, maker, depth):
            rival = found.get(child.position.cells)
            if not rival or (child.is_searched, child.height) >= (rival.is_searched, rival.height):
                found.pop(child.position.cells, None)
                found[child.position.cells] = child
        is_last_layer = not any(child.is_searched for child in found.values())
        node.children = [
            child for child in found.values() if child.is_searched or is_last_layer or child.position.is_over
        ]

    def _children(
        self, node: Node, calls: Sequence[SeenCall], maker: SeenCall | None, depth: int
    ) -> Iterator[Node]:
        """Calls in which nobody has moved are looked through. A helper's count only if they are lawful."""
        for call in calls if depth < _DEEPEST else ():
            seen = self._notation.cells(call)
            if node.position.is_seen_as(seen):
                node.calls.append(call)
                yield from self._children(node, call.children, call, depth + 1)
                continue
            lawful = self._lawful_steps(node.position, seen, len(node.position.cells))
            is_searched = call.function in self._notation.search and self._notation.is_recursive
            if not lawful and (None in seen or not is_searched):
                self.has_skipped |= is_searched
                continue
            steps = lawful or _differences(node.position, seen)
            position, value = reduce(Position.after, steps, node.position), self._notation.value(call)
            child = Node(position, steps, bool(lawful), node, maker, [call], value, is_searched)
            self.grow(child, call.children, call, depth + 1)
            yield child

    def _lawful_steps(self, position: Position, seen: Seen, most: int) -> list[Step]:
        """Legal turns that lead to what was seen: one, or several if the ghosts move together."""
        actor, start = position.mover, position.cells[position.mover]
        steps = position.steps(self._layout, actor)
        if not steps or (actor == PACMAN and all(step.end in position.cells for step in steps)):
            steps.append(Step(actor, start, start))  # which is harmless in a Pac-Man who can only lose
        for step in steps if most else ():
            if None in seen or step.end in (seen[1:] if actor else seen[:1]):
                after = position.after(step)
                if after.is_seen_as(seen):
                    return [step]
                if rest := self._lawful_steps(after, seen, most - 1):
                    return [step, *rest]
        return []
