"""Have the student's code choose one move under the recorder, and build the tree of its search."""

from __future__ import annotations

import binascii
import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.student.core.answer import describe_failure, place_in
from grader.student.core.finding import Place
from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.layout import Layout
from grader.student.runner.loading import LIBRARY
from grader.student.text import printable
from grader.student.tutor.tree import recorder

_MODULE = "call_recorder"
_SECONDS = 10
_SECONDS_TO_STOP = 1


def supplied_files() -> dict[str, bytes]:
    """What a link must put beside the student's files, for their calls to be recorded."""
    return {f"{LIBRARY}/{_MODULE}.py": Path(recorder.__file__).read_bytes()}


class NoTree(Exception):
    """A search cannot be drawn, for the reason in the message."""


@dataclass(eq=False)
class Node:
    """One position of the search: the call that valued it, less any calls that only passed it on."""

    call: str = ""  # the function, with its numbers and short strings
    site: recorder.Site = ("", 0, "")
    words: dict[str, str] = field(default_factory=dict)
    value: float | None = None
    children: list[Node] = field(default_factory=list)
    move: str | None = None  # that led here, if a variable of the caller's shows it


@dataclass(frozen=True)
class Tree:
    layout: Layout
    root: Node
    start: Place | None  # the line that first calls the search

    @property
    def layers(self) -> list[list[Node]]:
        """The root alone, then the nodes at each depth."""
        return list(_layers(self.root))


class Tracer:
    """Draws trees of one student's search. The first teaches it which of their functions that is."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._functions: Sequence[str] = ()
        self._leaves: Sequence[recorder.Site] = ()
        self.saw_no_search = False
        self._is_stoppable: bool | None = None  # by its log, right after a move
        self._is_one_call: bool | None = None
        self._passing_on: set[recorder.Site] | None = None

    def trace(self, layout: Layout, k: int, turn: int = 1) -> Tree:
        """The search for the move at this turn. The first layout must give everyone a choice of moves."""
        if self._is_stoppable is None:
            game = self.referee.play(Allowance(self.referee.link), layout, 1, "probe", _SECONDS_TO_STOP, 1)
            self._is_stoppable = bool(game.answer and game.answer.stopped and len(game.moves) == 1)
        if turn > 1 and not self._is_stoppable:
            raise NoTree(
                "A ghost's search can be told from the others only if each move is logged as it is made."
            )
        skip = self._record(layout, k, turn - 1)["count"] if turn > 1 else 0
        report = self._record(layout, k, turn, skip)
        self.saw_no_search = not report["functions"]
        if not report["rows"]:
            raise NoTree(
                f"With k = {k}, no search was called for this move."
                if self._functions
                else f"With k = {k}, none of your functions called itself, so there is no tree to draw."
            )
        self._functions, self._leaves = report["functions"], report["leaves"]
        nodes = [Node()]
        for parent, site, arguments, words, value in report["rows"]:
            nodes.append(Node(printable(f"{site[2]}({arguments})"), site, words, value))
            nodes[parent + 1].children.append(nodes[-1])
        start = self.place_of(nodes[1])
        if not self._is_stoppable:
            self._keep_first_move(nodes[0], len(layout.exits[layout.pacman]))
        self._merge_passing_on([node for layer in _layers(nodes[0]) for node in layer])
        if not nodes[0].children:
            raise NoTree(f"With k = {k}, no call of your search tried more than one move.")
        _name_moves(nodes[0], layout)
        return Tree(layout, nodes[0], start)

    def place_of(self, node: Node) -> Place | None:
        return place_in(list(node.site[:2]), self.referee.link.files)

    def _record(self, layout: Layout, k: int, turns: int, skip: int = 0) -> Any:
        link = self.referee.link
        reader, advice = link.reader, dict(link.advice)
        stand_in = recorder.read_then_record if self._is_stoppable else recorder.read_then_record_briefly
        link.reader = (_MODULE, stand_in.__name__)
        try:
            game = self.referee.play(Allowance(link), layout, k, "probe", _SECONDS, turns)
            assert game.answer
            if game.trouble and not game.answer.returned and game.answer.error != "BaseException":
                raise NoTree(game.trouble.message)
            arguments = binascii.b2a_base64(pickle.dumps((skip, self._functions, self._leaves))).decode()
            request = {"do": "probe", "glue": f"{_MODULE}:report", "arguments": arguments}
            answer = link.ask({**request, "seed": 0, "obey_seeding": False}, _SECONDS)
        finally:
            link.reader, link.advice = reader, advice  # recording is slow, which is not the student's doing
        if not answer.returned:
            raise NoTree(describe_failure(answer).message)
        if answer.value["count"] >= recorder.MOST_CALLS:
            raise NoTree(f"With k = {k}, one move took over {recorder.MOST_CALLS:,} calls: too many to draw.")
        return answer.value

    def _keep_first_move(self, root: Node, moves: int) -> None:
        """In a game that ran on, the first move took one call of the search, or one for each legal move."""
        if self._is_one_call is None:
            first, siblings = root.children[0], root.children[:moves]
            while len(first.children) == 1:
                (first,) = first.children
            values = ({node.words.get(name) for node in siblings} - {None} for name in siblings[0].words)
            self._is_one_call = len(first.children) == moves and moves not in map(len, values)
        del root.children[1 if self._is_one_call else moves :]

    def _merge_passing_on(self, nodes: list[Node]) -> None:
        """Drop the calls that make no move. Where everyone has a choice, only those have no siblings."""
        if self._passing_on is None:
            with_siblings = {child.site for node in nodes if node.children[1:] for child in node.children}
            self._passing_on = {node.site for node in nodes} - with_siblings
        for node in nodes:
            while len(node.children) == 1 and node.children[0].site in self._passing_on:
                (only,) = node.children
                node.children = only.children
                if not node.call:
                    node.call, node.value = only.call, only.value


def _layers(root: Node) -> Iterator[list[Node]]:
    layer = [root]
    while layer:
        yield layer
        layer = [child for node in layer for child in node.children]


def _name_moves(root: Node, layout: Layout) -> None:
    """At each line that calls the search, the move is the one variable that differs between all siblings."""
    families = defaultdict(list)
    for node in (node for layer in _layers(root) for node in layer if node.children):
        families[node.children[0].site].append(node.children)
    read = layout.variant.read_move

    def fits(name: str, siblings: list[Node]) -> bool:
        moves = [read(node.words.get(name, "")) for node in siblings]
        return all(name in node.words for node in siblings) and len(set(moves)) == len(moves)

    for some in families.values():
        names = [name for name in some[0][0].words if all(fits(name, siblings) for siblings in some)]
        has_choice = any(siblings[1:] for siblings in some)
        for node in (node for siblings in some for node in siblings):
            if has_choice and len(moves := {read(node.words[name]) for name in names}) == 1:
                (node.move,) = moves
