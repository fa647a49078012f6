"""Draw a search beside what it should look like: as text, or as a page with a tree to unfold."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from pathlib import Path
from string import Template

from grader.student.core.finding import Part, picture, words
from grader.student.pacman.checks.probes import Search
from grader.student.pacman.difference import side_by_side
from grader.student.pacman.layout import Layout
from grader.student.pacman.moves import check_moves
from grader.student.tutor.tree.calls import Node, Tree
from grader.student.tutor.tree.shape import way_for, way_taken

_MOST_LINES = 40
_MOST_ON_A_PAGE = 2000
_MOST_LAYERS = 16
_ENDINGS = {"Pacman": "the last food is eaten", "Ghost": "Pac-Man is caught"}


@dataclass(frozen=True)
class Branch:
    """A node, as it is shown."""

    depth: int
    node: Node
    turn: str  # such as "W E", as far as that is known
    board: str  # by the rules, if the moves that lead here are known
    note: str
    is_against_rules: bool

    @property
    def value(self) -> str:
        return "no number" if self.node.value is None else f"{self.node.value:.6g}"


@dataclass(frozen=True)
class Drawing:
    tree: Tree
    search: Search
    k: int
    expected: Sequence[int]  # the positions in each layer, if they are stored
    turns: Sequence[str]  # whose turn each of the student's layers is, as far as that is known
    before: tuple[str, ...] = ()  # the moves of the game so far

    @property
    def layout(self) -> Layout:
        return self.tree.layout

    @property
    def due(self) -> str:
        return (self.layout.actors * (self.k + 1))[len(self.before) :][: self.k * len(self.layout.actors)]

    def table(self) -> list[list[str]]:
        """A row for each layer: its number, what it should be, and what it was."""
        layers, rows = self.tree.layers, [["Layer", "Should be", "Yours"]]
        for depth, (actor, count, nodes) in enumerate(zip_longest(self.due, self.expected, layers[1:])):
            is_pacman = actor == self.layout.variant.pacman
            should = _layer(actor, count, way_for(self.search, is_pacman)) if actor and count != 0 else "-"
            if actor and count != 0 and depth >= len(self.due) - len(self.before):
                should += ", optional"  # a ghost may count its rounds from the start of this one
            ways = way_taken(layers[depth]) if nodes else set()
            turn = self.turns[depth] if depth < len(self.turns) else "?"
            yours = _layer(turn, len(nodes), min(ways) if len(ways) == 1 else "") if nodes else "-"
            rows.append([str(depth + 1), should, yours])
        total = f"{sum(self.expected):,} calls" if self.expected else ""
        return [*rows[: _MOST_LAYERS + 1], ["All", total, f"{sum(map(len, layers[1:])):,} calls"]]

    def depth_within(self, most_nodes: int) -> int:
        sizes = accumulate(map(len, self.tree.layers[1:]))
        return max(1, sum(size <= most_nodes for size in sizes))

    def branches(self, deepest: int) -> Iterator[Branch]:
        """Each node, followed by those under it. The moves that are known are checked against the rules."""
        waiting: list[tuple[int, Node, tuple[str, ...] | None]]
        waiting = [(1, node, self.before) for node in reversed(self.tree.root.children)]
        while waiting:
            depth, node, moves = waiting.pop()
            actor = self.turns[depth - 1] if depth <= len(self.turns) else "?"
            is_known = actor == self.due[depth - 1 : depth] and node.move is not None
            moves = (*moves, node.move or "") if moves is not None and is_known else None
            board = note = ""
            is_against_rules = False
            if moves is not None:
                game = check_moves(self.layout, self._as_transcript(moves))
                board = "" if game.rule_break else game.draw(self.layout)
                note = game.rule_break.cause if game.rule_break else _ENDINGS.get(game.winner or "", "")
                plays_on = bool(board and game.winner and node.children)
                note += ", but your search goes on" * plays_on
                is_against_rules = plays_on or bool(game.rule_break)
                moves = None if note else moves
            turn = f"{actor} {'?' if node.move is None else node.move or 'stays'}"
            yield Branch(depth, node, turn, board, note, is_against_rules)
            waiting += [(depth + 1, child, moves) for child in reversed(node.children) if depth < deepest]

    def first_broken_rule(self) -> str | None:
        """Where the search first leaves the rules of the game, in words."""
        line: list[str] = []
        for branch in self.branches(self.depth_within(_MOST_ON_A_PAGE)):
            line[branch.depth - 1 :] = [branch.turn]
            if branch.is_against_rules:
                return f"Your search tries {', '.join(line)}: {branch.note.rstrip('.')}."
        return None

    def _as_transcript(self, moves: Sequence[str]) -> str:
        actors, write = self.layout.actors, self.layout.variant.move_line
        return "\n".join(write(turn + 1, actors[turn % len(actors)], move) for turn, move in enumerate(moves))


def _layer(turn: str, count: int | None, way: str) -> str:
    calls = f"{count:,} call{'s' * (count != 1)}" if count else ""
    return ", ".join(filter(None, [turn, calls, way]))


def as_parts(drawing: Drawing) -> list[Part]:
    deepest = drawing.depth_within(_MOST_LINES)
    lines = [
        ["  " * (each.depth - 1) + each.turn, each.value, each.node.call, f"<- {each.note}" * bool(each.note)]
        for each in drawing.branches(deepest)
    ]
    return [
        picture(_columns(drawing.table())),
        words(_caption(drawing, deepest)),
        picture(_columns([["Move", "Value", "Your call", ""], *lines])),
    ]


def _columns(rows: list[list[str]]) -> str:
    return "\n".join(side_by_side([list(column) for column in zip(*rows)]))


def _caption(drawing: Drawing, deepest: int) -> str:
    layers = len(drawing.tree.layers) - 1
    cut = f", in the first {deepest} of its {layers} layers" * (deepest < layers)
    return f"What each move was worth to your search{cut}:"


def as_page(title: str, opening: Sequence[Part], drawing: Drawing, closing: Sequence[Part]) -> str:
    """A whole page, which needs no script."""
    head, *rows = ([html.escape(cell) for cell in row] for row in drawing.table())
    table = ["<tr><th>" + "<th>".join(head), *("<tr><td>" + "<td>".join(row) for row in rows)]
    deepest = drawing.depth_within(_MOST_ON_A_PAGE)
    tree, depth = [], 0
    for branch in drawing.branches(deepest):
        tree.append("</details>" * (depth - branch.depth + 1) + _opened(branch))
        depth = branch.depth
    return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        opening=_paragraphs(opening),
        table="\n".join(table),
        closing=_paragraphs(closing),
        caption=html.escape(_caption(drawing, deepest)),
        tree="\n".join(tree) + "</details>" * depth,
    )


def _opened(branch: Branch) -> str:
    turn, value, note, call, board = map(
        html.escape, (branch.turn, branch.value, branch.note, branch.node.call, branch.board)
    )
    summary = f"<b>{turn}</b> <var>{value}</var>" + f" <em>{note}</em>" * bool(note)
    return f"<details><summary>{summary}</summary><code>{call}</code>" + f"<pre>{board}</pre>" * bool(board)


def _paragraphs(parts: Sequence[Part]) -> str:
    tags = ("pre" if part.kind in ("picture", "place") else "p" for part in parts)
    return "\n".join(f"<{tag}>{html.escape(str(part))}</{tag}>" for tag, part in zip(tags, parts))
