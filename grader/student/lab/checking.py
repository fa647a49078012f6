"""`python -m grader check` in a lab: each problem's public cases and practice games."""

from __future__ import annotations

from functools import partial
from statistics import fmean

from grader.student.core.finding import Checked, Finding, stopped_by
from grader.student.core.link import Link
from grader.student.core.plan import ProblemPlan
from grader.student.home.check import Kit
from grader.student.lab import match, table
from grader.student.lab.importing import library_path
from grader.student.lab.link import LabLink, not_written
from grader.student.lab.plan import MatchPlan, TablePlan, read_cases, read_lab_plan
from grader.student.runner.loading import LIBRARY

_MARKER_ONLY = """\
When we mark, we add hidden cases and play other games. So your mark may differ from this estimate.
If a problem uses an earlier one, we also try it with our answer to the earlier one.
You get the better mark."""


def lab_kit(test_cases: str) -> Kit:
    plan = read_lab_plan(test_cases)
    supplied = {f"{LIBRARY}/labs/__init__.py": b""}
    for name in plan.library:
        with open(library_path(name), "rb") as file:
            supplied[f"{LIBRARY}/{name}"] = file.read()
    return Kit(plan, partial(_run_checks, test_cases), _MARKER_ONLY, supplied)


def _run_checks(test_cases: str, child: Link, problem: ProblemPlan, folder: str) -> list[Checked]:
    link = LabLink(child)
    if obstacle := link.require(problem.functions):
        return [stopped_by(obstacle)]
    return [
        _check_table(link, problem.id, check, test_cases)
        if isinstance(check, TablePlan)
        else _check_match(link, problem.id, check)
        for check in problem.checks
    ]


def _check_table(link: LabLink, problem: str, check: TablePlan, test_cases: str) -> Checked:
    cases = read_cases(test_cases, problem, check.name)
    attempts = table.attempt_cases(link, check, cases)
    most = sum(attempt.passed for attempt in attempts)
    least = most - sum(bool(attempt.unjudged) for attempt in attempts)
    summary = f"{check.name}: {table.summary(attempts, len(cases))}"
    finding = table.report_public(problem, check, attempts, len(cases)) or Finding("cases-passed", summary)
    return Checked([finding], summary, least / len(cases), most / len(cases), check.share)


def _check_match(link: LabLink, problem: str, check: MatchPlan) -> Checked:
    games = list(match.MatchSeries.for_practice(problem, check).until_decided(link))
    if blank := not_written([game.stop for game in games]):
        return Checked([blank], "", 0, 0, check.share)
    line, scores = check.line, match.counted_scores(check, games)
    summary = f"{check.name}: {line.summary(scores)} (full marks at {line.show(line.line)})"
    is_beyond_doubt = len(scores) < line.games
    least, most = map(line.share, [fmean(scores)] * 2 if is_beyond_doubt else line.interval(scores))
    return Checked(match.report_practice(problem, check, games), summary, least, most, check.share)
