"""Check each problem, and print what was found and the estimated mark."""

from __future__ import annotations

import textwrap
from collections.abc import Collection
from typing import TYPE_CHECKING

from grader.student.check.calls import Caller
from grader.student.check.exact_part import check_exact
from grader.student.check.part import Part
from grader.student.check.search_part import check_search
from grader.student.check.win_part import check_wins
from grader.student.console import GREEN, RED, YELLOW, paint
from grader.student.core.home_link import Workplace
from grader.student.core.plan import Plan
from grader.student.core.progress import Progress
from grader.student.core.sources import source_warnings
from grader.student.pacman.cases import test_cases_for

if TYPE_CHECKING:
    from grader.student.lab.plan import LabPlan

_MARKER_ONLY = """\
Only the marker checks:
  - p1, p3: hidden cases, with the same rules on other layouts and seeds
  - p2, p4, p6: that your ghosts really move at random; and it plays other games than these
  - p5, p6: other positions of the same kinds
So an estimate below full marks is a rough one."""
_MARKER_ONLY_IN_A_LAB = """\
The marker adds hidden cases and plays other games, so an estimate below full marks is a rough one.
Where a problem builds on an earlier one, the marker also tries it with the reference's, and the
better mark counts."""

Checked = dict[str, list[Part]]  # by problem


def check(files: dict[str, bytes], plan: Plan | LabPlan, folder: str, only: Collection[str] = ()) -> bool:
    """`folder` is where the files came from. True if everything passed."""
    points = {problem.id: problem.points for problem in plan.problems if not only or problem.id in only}
    checked: Checked = {}
    with Progress() as progress:
        for problem in (problem for problem in plan.problems if problem.id in points):
            progress.status = f"checking {problem.id}"
            checked[problem.id], advice = _examine(files, plan, problem.id, folder)
            details = [detail for part in checked[problem.id] for detail in part.details]
            details += [f"Advice: {each}" for each in advice]
            if details:
                progress.clear()
                print(f"{problem.id}: {problem.title}")
                print(textwrap.indent("\n\n".join(details), "  "), end="\n\n", flush=True)
    print(
        *_table(points, checked),
        "",
        _MARKER_ONLY if isinstance(plan, Plan) else _MARKER_ONLY_IN_A_LAB,
        sep="\n",
    )
    for number, warning in enumerate(source_warnings(files, plan, folder)):
        print("\n" * (number == 0) + paint("warning:", YELLOW), warning)
    return all(part.passed for parts in checked.values() for part in parts)


def _examine(
    files: dict[str, bytes], plan: Plan | LabPlan, problem_id: str, folder: str
) -> tuple[list[Part], list[str]]:
    """A problem's parts, and any advice."""
    index = [problem.id for problem in plan.problems].index(problem_id)
    if not isinstance(plan, Plan):
        from grader.student.lab.checking import check_problem  # which only a lab's kit has

        return check_problem(files, plan, plan.problems[index]), []
    with Workplace(files, plan) as place:
        caller = Caller(place, files, plan, plan.problems[index])
        return _check_problem(caller, test_cases_for(folder)), list(caller.advice.values())


def _check_problem(caller: Caller, test_cases: str) -> list[Part]:
    problem = caller.problem
    if obstacle := caller.find_function():
        return [Part(False, "cannot be run", 0, 0, [obstacle])]
    if caller.is_blank():
        return [Part(False, "not written yet", 0, 0)]
    parts = [check_exact(caller, problem.exact, test_cases)] if problem.exact else []
    parts += [check_search(caller, problem.search)] if problem.search else []
    parts += [check_wins(caller, problem.wins)] if problem.wins else []
    return parts


def _table(points: dict[str, float], checked: Checked) -> list[str]:
    lines = [f"{'':7}{'Result':8}{'Estimate':>20}  What was run"]
    least_total = most_total = 0.0
    for problem, parts in checked.items():
        least, most = (points[problem] * sum(ends) for ends in zip(*((p.least, p.most) for p in parts)))
        least_total, most_total = least_total + least, most_total + most
        result = paint("PASSED", GREEN) if all(part.passed for part in parts) else paint("FAILED", RED)
        first, *others = (part.summary for part in parts)
        lines.append(f"{problem:7}{result}  {_estimate(least, most, points[problem]):>20}  {first}")
        lines += [f"{'':37}{summary}" for summary in others]
    out_of = sum(points.values())
    return [*lines, f"{'Total':15}{_estimate(least_total, most_total, out_of):>20}"]


def _estimate(least: float, most: float, out_of: float) -> str:
    ends = dict.fromkeys(f"{round(points, 1):g}" for points in (least, most))
    return f"{' to '.join(ends)} / {out_of:g}"
