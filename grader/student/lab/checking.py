"""`python -m grader check` in a lab: one problem's public checks, in a child process under time limits."""

from __future__ import annotations

import time
from statistics import fmean

from grader.student.check.calls import CLOCK_ALLOWANCE, describe_reply
from grader.student.check.part import Part
from grader.student.core.home_link import Message, Workplace
from grader.student.lab import match, table
from grader.student.lab.importing import locate
from grader.student.lab.link import Link, Stop, not_written
from grader.student.lab.plan import LabPlan, MatchPlan, ProblemPlan, TablePlan, read_cases
from grader.student.runner.loading import LIBRARY


class _HomeLink(Link):
    def __init__(self, place: Workplace, files: dict[str, bytes], cpu_factor: float) -> None:
        super().__init__(cpu_factor)
        self._place = place
        self._files = files

    def _exchange(self, request: Message, seconds: float) -> object:
        scale = self._cpu_factor * CLOCK_ALLOWANCE
        process, started = self._place.process(), time.monotonic()
        reply = process.ask(request, seconds * scale)
        self.seconds_used += (time.monotonic() - started) / scale
        if reply["outcome"] == "returned":
            return reply["value"]
        if not process.alive:
            self.seated = None
        if reply["outcome"] == "out-of-time":
            raise self._out_of_time("\nTo see where it is, run the file yourself and press Ctrl-C.")
        code = "not-written" if reply.get("error") == "NotImplementedError" else "crashed"
        raise Stop(code, describe_reply(reply, self._files))


def check_problem(files: dict[str, bytes], plan: LabPlan, problem: ProblemPlan) -> list[Part]:
    if f"{problem.id}.py" not in files:
        return [Part(False, "cannot be run", 0, 0, [f"There is no {problem.id}.py."])]
    with Workplace({**files, **_library(plan)}, plan) as place:
        link = _HomeLink(place, files, plan.cpu_factor)
        try:
            link.require(problem.id, problem.functions)
        except Stop as stop:
            return [Part(False, "cannot be run", 0, 0, [stop.message])]
        return [
            _check_table(link, problem.id, check, plan.test_cases)
            if isinstance(check, TablePlan)
            else _check_match(link, problem.id, check)
            for check in problem.checks
        ]


def _library(plan: LabPlan) -> dict[str, bytes]:
    files = {f"{LIBRARY}/labs/__init__.py": b""}
    for name in plan.library:
        with open(locate(name), "rb") as file:
            files[f"{LIBRARY}/{name}"] = file.read()
    return files


def _check_table(link: Link, problem: str, check: TablePlan, test_cases: str) -> Part:
    cases = read_cases(test_cases, problem, check.name)
    attempts = table.attempt_cases(link, check, cases)
    if blank := not_written([attempt.stop for attempt in attempts]):
        return _blank(check.name, problem, blank)
    finding = table.report_public(problem, check, attempts, len(cases))
    passed = sum(attempt.passed for attempt in attempts)
    share = check.share * passed / len(cases)
    summary = f"{check.name}: {passed}/{len(cases)} cases"
    return Part(not finding, summary, share, share, [finding.message] if finding else [])


def _check_match(link: Link, problem: str, check: MatchPlan) -> Part:
    games = list(match.MatchSeries.for_practice(problem, check).until_decided(link))
    if blank := not_written([game.stop for game in games]):
        return _blank(check.name, problem, blank)
    findings = match.report_practice(problem, check, games)
    line, scores = check.line, match.counted_scores(check, games)
    summary = f"{check.name}: {line.summary(scores)} (full marks at {line.show(line.line)})"
    is_beyond_doubt = len(scores) < line.games
    least, most = map(line.share, [fmean(scores)] * 2 if is_beyond_doubt else line.interval(scores))
    details = [finding.message for finding in findings] if findings[1:] else []
    return Part(not findings[0].cost, summary, check.share * least, check.share * most, details)


def _blank(check: str, problem: str, message: str) -> Part:
    """Says more only if what is blank is in another problem's file."""
    return Part(False, f"{check}: not written yet", 0, 0, [] if f"{problem}.py" in message else [message])
