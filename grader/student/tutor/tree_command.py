"""`python -m grader tree`: draw what the student's search did for one move, beside what it should do."""

from __future__ import annotations

import argparse

from grader.student.core.finding import Part, as_text, picture, words
from grader.student.core.plan import ProblemPlan
from grader.student.home.kit import UsageError
from grader.student.pacman.layout import read_layout
from grader.student.tutor import positions
from grader.student.tutor.cases import case_path
from grader.student.tutor.ladder import LadderCheck
from grader.student.tutor.tree import shape as shapes
from grader.student.tutor.tree.calls import NoTree, Tracer
from grader.student.tutor.tree.drawing import Drawing, as_page, as_parts
from grader.student.tutor.tree.shape import SearchShape
from grader.student.watch.command import write_page

Figure = tuple[str, list[Part], Drawing]  # with its title, and what is said before it


def main(argv: list[str]) -> int:
    options = _options(argv)
    with positions.students_code(options) as (problem, referee):
        check = problem.checks[0]
        if not isinstance(check, LadderCheck):
            raise UsageError(f"{problem.id} has no search. Try: python -m grader tree p5")
        check.find_log(referee)
        try:
            (title, opening, drawing), closing = _draw(options, problem, check, Tracer(referee))
        except NoTree as reason:
            print(f"Your search cannot be drawn.\n{reason}")
            return 1
    print(title, as_text(opening), sep="\n", end="\n\n")
    print(*as_parts(drawing), as_text(closing), sep="\n\n")
    if options.page is None:
        print("For a tree to unfold in your browser, add: --page tree.html")
    else:
        write_page(as_page(title, opening, drawing, closing), options.page)
    return 0


def _options(argv: list[str]) -> argparse.Namespace:
    description = "Draw what your search did for one move, beside what it should do."
    names = "a position, such as 2.1; by default a board on which the layers can be counted"
    parser = positions.position_parser("tree", description, names)
    parser.add_argument("--case", type=int, metavar="N", help="a case of test_cases, in place of a position")
    parser.add_argument("--k", type=int, metavar="K", help=f"the depth (default {shapes.USUAL_K})")
    options = parser.parse_args(argv)
    if options.name and (options.k, options.case) != (None, None):
        parser.error("a position has its own board and k, so it takes neither --case nor --k")
    if options.k is not None and options.k < 1:
        parser.error("K must be 1 or more")
    if options.case is None and (options.k or 0) > shapes.USUAL_K:
        parser.error(f"the layers can be counted up to k = {shapes.USUAL_K}. For more, name a --case")
    return options


def _draw(
    options: argparse.Namespace, problem: ProblemPlan, check: LadderCheck, tracer: Tracer
) -> tuple[Figure, list[Part]]:
    """The figure that was asked for, and what is said after it."""
    probe = positions.find_position(check, options.name) if options.name else None
    path = None if options.case is None else case_path(int(problem.id[1:]), options.case)
    case = read_layout(path, tracer.referee.variant) if path else None
    shape = shapes.find_shape(tracer, check.search)
    if probe:
        trial = positions.play_position(check, probe, tracer.referee)
        decision = positions.decision_in(trial)
        if not decision:
            raise NoTree(f"The move did not come. See why: python -m grader show {problem.id} {probe.name}")
        tree = tracer.trace(probe.layout, probe.k, len(decision.moves) + 1)
        turns = shape.turns_in(tree, len(decision.moves))
        drawing = Drawing(tree, check.search, probe.k, decision.layers, turns, decision.moves)
        figure = positions.title_of(problem, probe), positions.describe(trial, decision), drawing
    elif case:
        k = options.k or shapes.USUAL_K
        tree = tracer.trace(case, k)
        drawing = Drawing(tree, check.search, k, (), shape.turns_in(tree))
        figure = f"{problem.id}, case {options.case}, with k = {k}", [picture("\n".join(case.rows))], drawing
    else:
        shape = shapes.read_shape(tracer, check.search, options.k) if options.k else shape
        return _counted(problem, check, shape), list(shape.verdict)
    where = words(f"On the board where layers can be counted (python -m grader tree {problem.id}):")
    return figure, [where, *shape.verdict]


def _counted(problem: ProblemPlan, check: LadderCheck, shape: SearchShape) -> Figure:
    layout = shape.tree.layout
    moves = ", ".join(f"{actor} {count}" for actor, count in zip(layout.actors, shapes.MOVES))
    key = (
        f"Each actor here always has the same number of moves ({moves}), so the calls show whose turn it is."
    )
    turns = shape.turns or shape.turns_in(shape.tree)
    drawing = Drawing(shape.tree, check.search, shape.k, shapes.expected_layers(shape.k), turns)
    title = f"{problem.id}: your search for Pac-Man's first move, with k = {shape.k}"
    return title, [picture("\n".join(layout.rows)), words(key)], drawing
