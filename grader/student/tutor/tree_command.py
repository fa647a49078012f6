"""`python -m grader tree`: draw what the student's search did for one move, with each faulty step marked."""

from __future__ import annotations

import argparse
import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from grader.student.core.finding import Finding, Part
from grader.student.home.kit import UsageError
from grader.student.pacman.audit.auditor import BOARDS, USUAL_K
from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.tree import Node, Tree
from grader.student.pacman.checks.search import Reading
from grader.student.pacman.checks.search_findings import located
from grader.student.pacman.difference import side_by_side
from grader.student.pacman.layout import read_layout
from grader.student.tutor.cases import case_path
from grader.student.tutor.ladder import LadderCheck
from grader.student.tutor.plan import position_parser, students_code
from grader.student.watch.command import write_page

_MOST_LINES = 40
_NO_TREE = (
    "We cannot draw your search. We look for a function that calls itself, and that is given the row and "
    "column of each player, or a drawn board. A search in another style is marked by its moves, and can "
    "earn full marks. Run `python -m grader check` to see how it does."
)


@dataclass(frozen=True)
class _Drawing:
    tree: Tree
    faults: Sequence[Fault]  # that show in this tree

    def is_open(self, node: Node) -> bool:
        """Whether a node is on the way to a fault."""
        return any(node in fault.node.line for fault in self.faults)

    def label(self, node: Node) -> tuple[str, str, str]:
        """The move, its value and a note."""
        titles = [fault.kind.title for fault in self.faults if fault.node is node]
        ending = "Pac-Man is caught" if node.position.is_lost else "Pac-Man has won"
        value = "?" if node.value is None else f"{node.value:.6g}"
        note = "FAULT: " + "; ".join(titles) if titles else ending if node.position.is_over else ""
        return self.tree.spell(node.steps), value, note

    def rows(self) -> list[list[str]]:
        """As many whole layers as fit, and the way to each fault."""
        depths = sorted(len(node.line) for node in self.tree.nodes)
        deepest = max(1, depths[_MOST_LINES] - 1) if len(depths) > _MOST_LINES else depths[-1]
        shown = (each for each in self.tree.nodes if len(each.line) <= deepest or self.is_open(each.line[-2]))
        labels = ((node, *self.label(node)) for node in shown)
        return [["  " * (len(node.line) - 1) + move, value, note] for node, move, value, note in labels]

    def as_html(self, node: Node) -> Iterator[str]:
        for child in node.children:
            move, value, note = map(html.escape, self.label(child))
            is_faulty = any(fault.node is child for fault in self.faults)
            yield f"<details{' open' if self.is_open(child) else ''}{' class=fault' if is_faulty else ''}>"
            yield f"<summary><b>{move}</b> <var>{value}</var> <em>{note}</em></summary>"
            yield f"<pre>{html.escape(self.tree.draw(child))}</pre>"
            yield from self.as_html(child)
            yield "</details>"


def main(argv: list[str]) -> int:
    options = _options(argv)
    with students_code(options.problem, options.folder) as (problem, referee):
        check = problem.checks[0]
        if not isinstance(check, LadderCheck):
            raise UsageError(f"{problem.id} has no search. Try: python -m grader tree p5")
        reading = check.read(referee, check.auditor(referee))
        tree = _chosen_tree(options, int(problem.id[1:]), check, reading)
    if not (tree and reading.is_read):
        broken = [game.trouble.message for game in reading.games if game.trouble and game.trouble.place]
        print("\n\n".join([_NO_TREE, *broken[:1]]))
        return 1
    drawing = _Drawing(tree, [fault for fault in reading.faults if fault.tree is tree])
    findings = [located(fault, referee.link.files, problem.id) for fault in reading.faults]
    mover = tree.layout.actors[tree.root.position.mover]
    title = f"{problem.id}: your search for the move of {mover}, with k = {tree.k}"
    title += "" if tree.is_whole else " (only its first part)"
    table = side_by_side([list(column) for column in zip(["Move", "Your value", ""], *drawing.rows())])
    print(title, tree.draw(tree.root), "", *table, "", sep="\n")
    print(_verdict(findings), *(f"{each.title}.\n{each.message}" for each in findings), sep="\n\n")
    if options.page is None:
        print("\nFor the whole tree, with its boards, add: --page tree.html")
    else:
        write_page(_page(title, drawing, findings), options.page)
    return 0


def _options(argv: list[str]) -> argparse.Namespace:
    description = "Draw what your search did for one move, with each faulty step marked."
    names = "a board that check names, or a position such as 2.1; by default the board of your first fault"
    parser = position_parser("tree", description, names)
    parser.add_argument("--case", type=int, metavar="N", help="a case of test_cases, in place of a name")
    parser.add_argument("--k", type=int, metavar="K", help=f"the depth (default: the board's, or {USUAL_K})")
    options = parser.parse_args(argv)
    if options.name and options.case is not None:
        parser.error("give a name or --case, not both")
    if options.k is not None and options.k < 1:
        parser.error("K must be 1 or more")
    return options


def _chosen_tree(
    options: argparse.Namespace, problem: int, check: LadderCheck, reading: Reading
) -> Tree | None:
    """Of the searches on the chosen board, the one with a fault, or else the one that is judged."""
    auditor, actor = reading.auditor, 0
    if options.case is not None:
        layout = read_layout(case_path(problem, options.case), auditor.variant)
        trees = auditor.trees(layout, options.k or USUAL_K)
    elif options.name and options.name not in BOARDS:
        probe = check.position(options.name)
        trees = auditor.trees(probe.layout, options.k or probe.k, probe.name, probe.family.judges_ghosts)
        actor = max(trees, default=0)
    elif reading.faults and not (options.name or options.k):
        return reading.faults[0].tree
    else:
        trees = auditor.on_board(options.name or "room", options.k or USUAL_K)
    return next((fault.tree for fault in reading.faults if fault.tree in trees.values()), trees.get(actor))


def _verdict(findings: Sequence[Finding]) -> str:
    return f"We found {len(findings) or 'no'} fault{'s' * (len(findings) != 1)} in the steps of your search."


def _page(title: str, drawing: _Drawing, findings: Sequence[Finding]) -> str:
    """A whole page, which needs no script."""

    def element(part: Part) -> str:
        tag = "pre" if part.kind in ("picture", "place") else "p"
        return f"<{tag}>{html.escape(str(part))}</{tag}>"

    told = (f"<h3>{html.escape(each.title)}</h3>" + "".join(map(element, each.parts)) for each in findings)
    return Template(Path(__file__).with_name("tree_page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        board=html.escape(drawing.tree.draw(drawing.tree.root)),
        tree="\n".join(drawing.as_html(drawing.tree.root)),
        verdict=_verdict(findings),
        faults="\n".join(told),
    )
