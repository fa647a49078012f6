"""Run each problem's checks at home, and print what was found and the estimated mark."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from grader.student.console import GREEN, RED, YELLOW, paint
from grader.student.core.finding import Checked, Finding
from grader.student.core.home_link import HomeLink
from grader.student.core.link import Link
from grader.student.core.plan import Plan, ProblemPlan
from grader.student.core.progress import Progress
from grader.student.core.sources import source_warnings

_MOST_FINDINGS_SHOWN = 4  # of one check


@dataclass(frozen=True)
class Kit:
    """An assignment, as `check` sees it."""

    plan: Plan
    run_checks: Callable[[Link, ProblemPlan, str], list[Checked]]  # also given the student's folder
    marker_only: str  # tells the student what the marker adds
    supplied: Mapping[str, bytes] = field(default_factory=dict)  # files that are put beside the student's

    def check_problem(
        self, files: Mapping[str, bytes], problem: ProblemPlan, folder: str
    ) -> tuple[list[Checked], list[Finding]]:
        """What each check found, and any advice."""
        with HomeLink(files, problem.id, self.plan, self.supplied) as link:
            return self.run_checks(link, problem, folder), list(link.advice.values())


def check(files: dict[str, bytes], kit: Kit, folder: str, only: Collection[str] = ()) -> bool:
    """Check files that came from `folder`. True if everything passed."""
    rows = []
    with Progress() as progress:
        for problem in (problem for problem in kit.plan.problems if not only or problem.id in only):
            progress.status = f"checking {problem.id}"
            checks, advice = kit.check_problem(files, problem, folder)
            rows.append((problem, checks))
            details = [detail for checked in checks for detail in _details(checked, problem)]
            details += [f"Advice: {finding.message}" for finding in advice]
            if details:
                progress.clear()
                print(f"{problem.id}: {problem.title}")
                print(textwrap.indent("\n\n".join(details), "  "), end="\n\n", flush=True)
    print(*_table(rows), "", kit.marker_only, sep="\n")
    if warnings := list(source_warnings(files, kit.plan, folder)):
        print("", *(f"{paint('warning:', YELLOW)} {warning}" for warning in warnings), sep="\n")
    return all(checked.passed for _, checks in rows for checked in checks)


def _blank(checked: Checked) -> Finding | None:
    """The finding that a function is not written yet, if nothing else cost points."""
    costly = [finding for finding in checked.findings if finding.cost]
    return costly[0] if {finding.code for finding in costly} == {"not-written"} else None


def _details(checked: Checked, problem: ProblemPlan) -> list[str]:
    if blank := _blank(checked):  # worth a word only if what is blank is in another file
        elsewhere = blank.place and blank.place.file != f"{problem.id}.py"
        return [f"{blank.place} isn't written yet."] if elsewhere else []
    findings = checked.findings[1:] if checked.passed else checked.findings
    details = [finding.message for finding in findings[:_MOST_FINDINGS_SHOWN]]
    if more := findings[_MOST_FINDINGS_SHOWN:]:
        details.append(f"Mend these first; there are {len(more)} more.")
    return details


def _table(rows: list[tuple[ProblemPlan, list[Checked]]]) -> list[str]:
    lines = [f"{'':7}{'Result':8}{'Estimate':>20}  What was run"]
    least_total = most_total = 0.0
    for problem, checks in rows:
        least = problem.points * sum(checked.share * checked.least for checked in checks)
        most = problem.points * sum(checked.share * checked.most for checked in checks)
        least_total, most_total = least_total + least, most_total + most
        result = paint("PASSED", GREEN) if all(each.passed for each in checks) else paint("FAILED", RED)
        first, *others = ("not written yet" if _blank(each) else each.summary for each in checks)
        lines.append(f"{problem.id:7}{result}  {_estimate(least, most, problem.points):>20}  {first}")
        lines += [f"{'':37}{summary}" for summary in others]
    out_of = sum(problem.points for problem, _ in rows)
    return [*lines, f"{'Total':15}{_estimate(least_total, most_total, out_of):>20}"]


def _estimate(least: float, most: float, out_of: float) -> str:
    ends = dict.fromkeys(f"{round(points, 1):g}" for points in (least, most))
    return f"{' to '.join(ends)} / {out_of:g}"
