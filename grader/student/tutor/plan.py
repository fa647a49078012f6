"""Read plan.json back into the marker's own checks, and start the student's code for a Pac-Man command."""

from __future__ import annotations

import argparse
import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from grader.student.core.finding import Checked, stopped_by
from grader.student.core.link import Link
from grader.student.core.pass_line import PassLine
from grader.student.core.plan import Plan, ProblemPlan, read_plan
from grader.student.home.check import Kit
from grader.student.home.commands import command_parser, find_files, problem_named
from grader.student.home.kit import UsageError
from grader.student.pacman.case_files import case_numbers, read_expected_transcript
from grader.student.pacman.checks.exact import ExactCase, ExactCheck
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.checks.probes import DecisionPoint, Family, Prospect, Search, SolvedProbe
from grader.student.pacman.checks.referee import PUBLIC_SECRET, Check, Referee, Signature
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.checks.wins import Arena, WinCheck
from grader.student.pacman.diagnosis.next_steps import with_next_step
from grader.student.pacman.layout import parse_layout, read_layout
from grader.student.pacman.variant import Variant
from grader.student.tutor.cases import kit_variant, test_cases_for
from grader.student.tutor.ladder import LadderCheck

PLAN_PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "plan.json")

_MARKER_ONLY = {
    ExactCheck: "hidden cases, with the same rules on other layouts and seeds",
    WinCheck: "that your ghosts really move at random, and your wins in other games",
    SearchCheck: "your search on a few positions that are not in the kit",
}


def pacman_kit() -> Kit:
    variant = kit_variant()
    plan = read_plan(PLAN_PATH, partial(_read_check, variant))
    return Kit(plan, partial(_run_checks, variant), _marker_only(plan))


def _marker_only(plan: Plan) -> str:
    lines = ["When we mark, we also check:"]
    for kind, what in _MARKER_ONLY.items():
        ids = [each.id for each in plan.problems if any(isinstance(check, kind) for check in each.checks)]
        lines += [f"  - {', '.join(ids)}: {what}"] if ids else []
    return "\n".join([*lines, "So an estimate below full marks is not exact."])


def takes_k(problem: ProblemPlan) -> bool:
    return isinstance(problem.checks[0], SearchCheck)


def is_exact(problem: ProblemPlan) -> bool:
    return isinstance(problem.checks[0], ExactCheck)


def home_referee(link: Link, problem: ProblemPlan, variant: Variant) -> Referee:
    return Referee(link, variant, Signature(k=takes_k(problem)), PUBLIC_SECRET)


def _run_checks(variant: Variant, link: Link, problem: ProblemPlan, folder: str) -> list[Checked]:
    if obstacle := link.choose_function(problem.functions, {}):
        return [stopped_by(with_next_step(replace(obstacle, cost=1), problem.id))]
    return home_referee(link, problem, variant).run(with_public_cases(problem, folder, variant))


def position_parser(command: str, description: str, names: str) -> argparse.ArgumentParser:
    parser = command_parser(command, description)
    parser.add_argument("problem", metavar="PROBLEM", help="such as p5")
    parser.add_argument("name", metavar="NAME", nargs="?", help=names)
    parser.add_argument("--page", metavar="FILE.html", help="also write a page, to open in a browser")
    return parser


@contextlib.contextmanager
def students_code(problem_name: str, folder: str | None) -> Iterator[tuple[ProblemPlan, Referee]]:
    """Start the code for a problem just as `check` does, so that it plays the same games."""
    kit = pacman_kit()
    problem = problem_named(problem_name, kit.plan)
    with kit.link_to(find_files(folder, kit.plan)[1], problem) as link:
        referee = home_referee(link, problem, kit_variant())
        obstacle = link.choose_function(problem.functions, {})
        if obstacle := obstacle or (None if is_exact(problem) else referee.find_blank()):
            raise UsageError(obstacle.message)
        yield problem, referee


def with_public_cases(problem: ProblemPlan, folder: str, variant: Variant) -> Sequence[Check]:
    """A problem's checks, with the cases of test_cases. One with no answer is the student's own."""
    if not is_exact(problem):
        return problem.checks
    cases, public = os.path.join(test_cases_for(folder), problem.id), {}
    for number in case_numbers(cases):
        layout, answer = (os.path.join(cases, f"{number}.{ending}") for ending in ("prob", "sol"))
        if os.path.isfile(answer) and os.path.getsize(answer):
            expected = read_expected_transcript(answer, variant)
            public[number] = ExactCase(read_layout(layout, variant), expected)
    return [replace(problem.checks[0], public=public)]


def _read_check(variant: Variant, data: Mapping[str, Any]) -> Check:
    def with_layout(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {**fields, "layout": parse_layout(fields["layout"], variant=variant)}

    def probe(fields: Mapping[str, Any]) -> SolvedProbe:
        kinds = {"search": Search(fields["search"]), "family": Family(fields["family"])}
        decisions = [
            DecisionPoint(moves, [Prospect(*each) for each in prospects])
            for moves, prospects in fields["decisions"]
        ]
        return SolvedProbe(**{**with_layout(fields), **kinds, "decisions": decisions})

    if "examples" in data:
        return ExactCheck({}, data["unmarked"], [ExactCase(**with_layout(case)) for case in data["examples"]])
    if "needed" in data:
        return LineCheck(**with_layout(data))
    if "arenas" in data:
        arenas = [Arena(**with_layout(arena)) for arena in data["arenas"]]
        return WinCheck(data["share"], arenas, PassLine(**data["test"]))
    return LadderCheck(
        **{**data, "search": Search(data["search"]), "probes": list(map(probe, data["probes"]))}
    )
