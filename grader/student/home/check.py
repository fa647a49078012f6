"""Run each problem's checks at home, and print what was found and the estimated mark."""

from __future__ import annotations

import json
import os
import textwrap
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from grader.student.console import YELLOW, paint, verdict
from grader.student.core.finding import Checked, Finding, as_text, for_student
from grader.student.core.link import Link
from grader.student.core.plan import Plan, ProblemPlan, SlipPlan
from grader.student.core.versions import RUNNING
from grader.student.home.link import HomeLink
from grader.student.home.progress import Progress
from grader.student.home.sources import source_warnings

_MOST_FINDINGS_SHOWN = 4  # of one check


@dataclass(frozen=True)
class Kit:
    """An assignment, as `check` sees it."""

    plan: Plan
    run_checks: Callable[[Link, ProblemPlan, str], list[Checked]]  # also given the student's folder
    marker_only: str  # tells the student what the marker adds
    supplied: Mapping[str, bytes] = field(default_factory=dict)  # files that are put beside the student's
    for_pack: Kit | None = None  # the same, if `pack` plays fewer games

    def link_to(self, files: Mapping[str, bytes], problem: ProblemPlan) -> HomeLink:
        return HomeLink(files, problem.id, self.plan, self.supplied)

    def check_problem(
        self, files: Mapping[str, bytes], problem: ProblemPlan, folder: str
    ) -> tuple[list[Checked], list[Finding]]:
        """What each check found, and any advice."""
        with self.link_to(files, problem) as link:
            return self.run_checks(link, problem, folder), list(link.advice.values())


@dataclass(frozen=True)
class _Report:
    """What was found in one problem."""

    problem: ProblemPlan
    checks: list[Checked]
    advice: list[Finding]
    slips: SlipPlan | None
    seconds: float

    @property
    def passed(self) -> bool:
        return all(checked.passed for checked in self.checks)

    @property
    def findings(self) -> list[Finding]:
        return [finding for checked in self.checks for finding in checked.weighted()]

    @property
    def next_step(self) -> Finding | None:
        return next((checked.next_step for checked in self.checks if checked.next_step), None)

    @property
    def as_it_stands(self) -> tuple[float, float]:
        least = sum(checked.share * checked.least for checked in self.checks)
        most = sum(checked.share * checked.most for checked in self.checks)
        return self.problem.points * least, self.problem.points * most

    @property
    def estimate(self) -> tuple[float, float]:
        """The points between which the mark should fall, whether or not the marker proves a slip."""
        least, most = self.as_it_stands
        if self.slips and not any(finding.code in self.slips.never for finding in self.findings):
            most = max(most, self.problem.points * (1 - self.slips.cost))
        return least, most


def check(
    files: dict[str, bytes], kit: Kit, folder: str, only: Collection[str] = (), as_json: bool = False
) -> dict[str, bool]:
    """Check files that came from `folder`, and tell of each problem whether it passed."""
    reports = []
    with Progress() as progress:
        for problem in (problem for problem in kit.plan.problems if not only or problem.id in only):
            progress.status, started = f"checking {problem.id}", time.monotonic()
            checks, advice = kit.check_problem(files, problem, folder)
            reports.append(_Report(problem, checks, advice, kit.plan.slips, time.monotonic() - started))
            if not as_json and (details := "\n\n".join(_details(reports[-1]))):
                progress.clear()
                print(f"{problem.id}: {problem.title}\n{textwrap.indent(details, '  ')}\n", flush=True)
    warnings = list(source_warnings(files, kit.plan, folder))
    if as_json:
        print(json.dumps(_student_as_json(os.path.basename(folder), reports, warnings), indent=1))
    else:
        _print_summary(reports, kit, warnings)
    return {report.problem.id: report.passed for report in reports}


def _print_summary(reports: list[_Report], kit: Kit, warnings: list[str]) -> None:
    print(*_table(reports), "", kit.marker_only, sep="\n")
    if warnings:
        print("", *(f"{paint('warning:', YELLOW)} {warning}" for warning in warnings), sep="\n")
    failed = next((report for report in reports if not report.passed), None)
    if failed and (step := failed.next_step):  # again, since a terminal shows the end
        commands = [part for part in step.details if part.kind == "command"]
        print(f"\nStart with {failed.problem.id}, {step.title}. {as_text(commands)}")


def _blank(checked: Checked) -> Finding | None:
    """The finding that a function is not written yet, if nothing else cost points."""
    costly = [finding for finding in checked.findings if finding.cost]
    return costly[0] if {finding.code for finding in costly} == {"not-written"} else None


def _details(report: _Report) -> Iterator[str]:
    """The paragraphs about one problem. A fault that several checks met is told in full once."""
    told = []
    if step := report.next_step:
        told.append(_fault(step))
        yield f"Fix this first: {step.title}.\n{step.message}"
    for checked in report.checks:
        if blank := _blank(checked):  # worth a word only if what is blank is in another file
            if blank.place and blank.place.file != f"{report.problem.id}.py":
                yield f"{blank.place} isn't written yet."
            continue
        findings = checked.findings[1:] if checked.passed else checked.findings
        for finding in findings[:_MOST_FINDINGS_SHOWN]:
            heading = finding.seen.partition("\n")[0]
            is_told = heading.endswith(":") and heading != finding.seen and _fault(finding) in told
            yield f"{heading} the same fault as above." if is_told else finding.message
        told += map(_fault, findings[:_MOST_FINDINGS_SHOWN])
        if more := findings[_MOST_FINDINGS_SHOWN:]:
            yield f"Fix these first. There are {len(more)} more."
    yield from (f"Advice: {finding.message}" for finding in report.advice)


def _fault(finding: Finding) -> object:
    """What a finding says, apart from its heading and its example."""
    return finding.code, finding.place, finding.seen.partition("\n")[2]


def _table(reports: list[_Report]) -> list[str]:
    lines = [f"{'':7}{'Result':8}{'Estimate':>20}  What was run"]
    for report in reports:
        word = verdict(report.passed, sum(finding.cost for finding in report.findings))
        first, *others = ("not written yet" if _blank(each) else each.summary for each in report.checks)
        if report.estimate != report.as_it_stands:
            others.append(f"{_range(*report.as_it_stands)} for now. Fix the errors above and check again.")
        estimate = f"{_range(*report.estimate)} / {report.problem.points:g}"
        lines.append(f"{report.problem.id:7}{word}  {estimate:>20}  {first}")
        lines += [f"{'':37}{summary}" for summary in others]
    total = f"{_range(*_total(reports))} / {sum(report.problem.points for report in reports):g}"
    return [*lines, f"{'Total':15}{total:>20}"]


def _total(reports: list[_Report]) -> tuple[float, float]:
    return sum(report.estimate[0] for report in reports), sum(report.estimate[1] for report in reports)


def _range(least: float, most: float) -> str:
    return " to ".join(dict.fromkeys(f"{round(points, 1):g}" for points in (least, most)))


def _student_as_json(name: str, reports: list[_Report], warnings: list[str]) -> dict[str, Any]:
    """It is shaped like a student in results.json."""
    problems = {report.problem.id: _problem_as_json(report) for report in reports}
    return {
        **dict.fromkeys(("id", "name"), name),
        **dict.fromkeys(("student_number", "email"), ""),
        "total": round(sum(problem["points"] for problem in problems.values()), 2),
        "out_of": sum(report.problem.points for report in reports),
        "review": [],
        "findings": [_finding_as_json(Finding("warning", warning), 0) for warning in warnings],
        "problems": problems,
        "estimate": [round(points, 2) for points in _total(reports)],
    }


def _problem_as_json(report: _Report) -> dict[str, Any]:
    """The running total is what is rounded, so the losses add up exactly."""
    findings, share_lost, out_of = [], 0.0, report.problem.points
    points = out_of
    for finding in (*report.findings, *report.advice):
        share_lost = min(1.0, share_lost + finding.cost)
        left = round(out_of * (1 - share_lost), 2)
        findings.append(_finding_as_json(finding, round(points - left, 2)))
        points = left
    return {
        "title": report.problem.title,
        "points": points,
        "out_of": out_of,
        "cpu_seconds": round(report.seconds, 2),
        "findings": findings,
        "python": RUNNING,
        "estimate": [round(end, 2) for end in report.estimate],
        "next_step": report.next_step and _finding_as_json(report.next_step, 0),
    }


def _finding_as_json(finding: Finding, points_lost: float) -> dict[str, Any]:
    return {
        "code": finding.code,
        "message": finding.message,
        "points_lost": points_lost,
        "replay": finding.replay,
        "title": finding.title,
        "parts": list(map(asdict, for_student(finding.parts))),
        "place": finding.place and asdict(finding.place),
        "edits": [],
        "held_back": finding.held_back,
    }
