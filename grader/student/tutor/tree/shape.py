"""Read whose turn each layer of a search is, and how it combines its values, from a board made for that."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from grader.student.core.finding import Part, Place, words
from grader.student.pacman.checks.probes import Search
from grader.student.pacman.layout import layout_of
from grader.student.tutor.tree.calls import Node, NoTree, Tracer, Tree
from grader.student.tutor.tree.recorder import ways_to_combine

# For three rounds nobody meets, and each actor always has the same number of moves, which no other has.
COUNTING_BOARD = layout_of(
    [
        "%%%%%%%%%%%%%%%%%",
        "%.      %  %%%%%%",
        "%       %W %%%%%%",
        "%       %%%%%%%%%",
        "%   P   %   X   %",
        "%       %       %",
        "%       %%%%%%%%%",
        "%       %%%%%%%%%",
        "%%%%%%%%%%%%%%%%%",
    ]
)
MOVES = (4, 2, 3)  # in turn order
_DEEPER_K = 3
USUAL_K = 2

_UNEVEN = (
    "Your search makes more calls from some positions than from others, as one that prunes or remembers "
    "does. That is allowed, but then its shape cannot be read. To see it, switch that off for a while."
)

_TOO_FEW = "Your search prunes or remembers, which is allowed. But that does not explain this:"
_ONE_START = "If this line is meant to run once for each of Pac-Man's moves, he moved before it had."


@dataclass(frozen=True)
class SearchShape:
    """What a search was seen to do on the counting board."""

    k: int
    tree: Tree
    turns: Sequence[str]  # whose turn each layer is, such as "W" or "W+X"; empty if that cannot be read
    verdict: Sequence[Part]
    is_faulty: bool
    is_in_order: bool  # whether the widest node of each layer has the moves of whoever is due

    def turns_in(self, tree: Tree, first: int = 0) -> list[str]:
        """Whose turn each layer of another tree is. Past the first, only a search in order shows that."""
        actors, count = tree.layout.actors, len(tree.layers) if self.is_in_order else 1
        return [actors[(first + turn) % len(actors)] for turn in range(count)]


def expected_layers(k: int) -> list[int]:
    return [math.prod((MOVES * k)[: turn + 1]) for turn in range(len(MOVES) * k)]


def way_for(search: Search, is_pacman: bool) -> str:
    return "maximum" if is_pacman else "minimum" if search == Search.MINIMAX else "average"


def way_taken(nodes: Sequence[Node]) -> set[str]:
    """The ways of combining that fit the value of each of these nodes that has children."""
    ways = []
    for node in (node for node in nodes if node.children):
        values = [child.value for child in node.children if child.value is not None]
        ways.append(ways_to_combine(values, node.value) if len(values) == len(node.children) else set())
    return set.intersection(*ways) if ways else set()


def find_shape(tracer: Tracer, search: Search) -> SearchShape:
    """Read the shape at k = 2. If that looks right try k = 1, which shows a search that ignores k."""
    try:
        shape = read_shape(tracer, search, USUAL_K)
    except NoTree:
        if not tracer.saw_no_search:
            raise
        read_shape(tracer, search, _DEEPER_K)  # one that stops very soon calls itself only at a larger k
        shape = read_shape(tracer, search, USUAL_K)
    if shape.turns and not shape.is_faulty:
        with contextlib.suppress(NoTree):
            return other if (other := read_shape(tracer, search, 1)).is_faulty else shape
    return shape


def read_shape(tracer: Tracer, search: Search, k: int) -> SearchShape:
    layout = COUNTING_BOARD.under(tracer.referee.variant)
    tree = tracer.trace(layout, k)
    widths = [{len(node.children) for node in layer} for layer in tree.layers[:-1]]
    widest, due = list(map(max, widths)), MOVES * k
    is_in_order = all(width == moves for width, moves in zip(widest, due))
    turns = list(_turns(widest, layout.actors))
    wrong_turn = _wrong_turn(tracer, tree, turns, layout.actors * k)
    if any(len(some) > 1 for some in widths[: len(due)]):
        # Nothing is pruned or remembered along the first line of play, so whole turns cannot go missing.
        if math.prod(widest) < math.prod(due[:-1]):
            return SearchShape(k, tree, (), [words(_TOO_FEW), *wrong_turn], True, is_in_order)
        return SearchShape(k, tree, (), _at(f"{_UNEVEN} It starts here:", tree.start), False, is_in_order)
    fault = wrong_turn or _wrong_way(tracer, search, tree, turns)
    right = f"Your search has the layers that k = {k} should have."
    if all(
        len(way_taken(layer)) != 1 for layer, turn in zip(tree.layers, turns) if layout.actors[0] not in turn
    ):
        right += " Its values on this board do not show how a ghost's turn is combined."
    return SearchShape(k, tree, turns, fault or [words(right)], bool(fault), is_in_order)


def _at(sentence: str, place: Place | None) -> list[Part]:
    return [words(sentence), *([place.part] if place else [])]


def _turns(widths: Iterable[int], actors: str) -> Iterator[str]:
    """Name each layer by its calls from one position. One may try every pair of moves, as in "W+X"."""
    names = {sum(MOVES[1:]): " or ".join(actors[1:])}
    for first, last in combinations(range(len(MOVES) + 1), 2):
        names[math.prod(MOVES[first:last])] = "+".join(actors[first:last])
    return (names.get(width, "?") for width in widths)


def _wrong_turn(tracer: Tracer, tree: Tree, turns: Sequence[str], due: str) -> list[Part]:
    needs = f"k = {len(due) // len(MOVES)} is {len(due)} turns: {' '.join(due)}."
    left = due
    for number, turn in enumerate(turns, 1):
        if not left:
            return _at(f"Your search goes deeper than it should: {needs} It starts here:", tree.start)
        if not left.startswith(turn.replace("+", "")):
            parent = max(tree.layers[number - 1], key=lambda node: len(node.children))
            seen = f"Layer {number} should try the {MOVES[due.index(left[0])]} moves of {left[0]}, "
            seen += f"but tries {len(parent.children)}" + f", as many as {turn} has" * (turn != "?")
            if number == 1:
                once = [words(_ONE_START)] if parent.call else []
                return [*_at(f"{seen}. Your search starts here:", tree.start), *once]
            calls = _at(f"{seen}. The calls are made here:", tracer.place_of(parent.children[0]))
            is_same_line = parent.site == parent.children[0].site
            return calls + (
                [] if is_same_line else _at("That layer is entered here:", tracer.place_of(parent))
            )
        left = left.removeprefix(turn.replace("+", ""))
    if not left:
        return []
    unless = " (A last layer that is valued without any call does not show.)" * (len(left) == 1)
    return _at(f"Your search stops after {' '.join(turns)}, but {needs}{unless} It starts here:", tree.start)


def _wrong_way(tracer: Tracer, search: Search, tree: Tree, turns: Sequence[str]) -> list[Part]:
    """Find a ghost's layer that combines its values wrongly, if the values are seen to be Pac-Man's own."""
    pacman, layers = tracer.referee.variant.pacman, tree.layers
    ways = list(zip(turns, map(way_taken, layers)))
    pacmans = [some for turn, some in ways[1:] if turn == pacman]
    if not (pacmans and all("maximum" in some for some in pacmans) and all(some for _, some in ways[1:])):
        return []
    wanted = way_for(search, is_pacman=False)
    for number, (turn, some) in enumerate(ways, 1):
        if pacman not in turn and len(some) == 1 and wanted not in some:
            seen = f"Layer {number} is the turn of {turn}, and takes the {min(some)}, not the {wanted}."
            return _at(f"{seen} Its values come from here:", tracer.place_of(layers[number][0]))
    return []
