"""Tables and traces: compare what the student's code gives with what the reference gave."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.student.core.finding import Finding
from grader.student.lab import comparing
from grader.student.lab.link import Link, Stop, is_hopeless
from grader.student.lab.plan import Case, TablePlan
from grader.student.runner.lab_calls import resolve
from grader.student.runner.plain import encode
from grader.student.text import printable
from grader.student.watch.scene_recording import compare

_LONGEST_CASE_SHOWN = 400
_SPARE_CHARACTERS = 200_000  # beyond ten times the expected answer


@dataclass(frozen=True)
class CaseAttempt:
    number: int  # from 1
    case: Case
    got: Any = None
    stop: Stop | None = None
    difference: comparing.ValueDifference | None = None

    @property
    def passed(self) -> bool:
        return not (self.stop or self.difference)


def attempt_case(link: Link, check: TablePlan, number: int, case: Case, hidden: bool = False) -> CaseAttempt:
    link.begin(check.seconds, hidden)
    try:
        got = link.probe(check.probe, case.given, _SPARE_CHARACTERS + 10 * len(encode(case.expected)))
    except Stop as stop:
        return CaseAttempt(number, case, stop=stop)
    difference = comparing.compare_values(
        _compared(check, case.expected), _compared(check, got), check.tolerance
    )
    return CaseAttempt(number, case, got, difference=difference)


def attempt_cases(
    link: Link, check: TablePlan, cases: Sequence[Case], hidden: bool = False
) -> list[CaseAttempt]:
    """Fewer attempts than cases, if the code keeps running out of time."""
    attempts: list[CaseAttempt] = []
    for number, case in enumerate(cases, 1):
        if is_hopeless([attempt.stop for attempt in attempts]):
            break
        attempts.append(attempt_case(link, check, number, case, hidden))
    return attempts


def digest_of(check: TablePlan, value: Any) -> str:
    return comparing.value_digest(_compared(check, value))


def _compared(check: TablePlan, value: Any) -> Any:
    return comparing.turns(value) if check.is_trace else value


def report_public(
    problem: str, check: TablePlan, attempts: Sequence[CaseAttempt], cases: int
) -> Finding | None:
    """The first failure in full. The cost is the share of the cases that did not pass."""
    failures = [attempt for attempt in attempts if not attempt.passed]
    if not failures:
        return None
    mistake = _likeliest_mistake(check, attempts)
    first = next((each for each in failures if mistake in _mistakes_in(check, each)), failures[0])
    lines = [_tally(check, attempts, cases, "public"), f"Case {first.number}:", explain(check, first)]
    if mistake:
        lines.append(f"Likely cause: {check.mistakes[mistake]}")
    elif hint := not first.stop and _optional(check.hint, first.case.given, first.case.expected, first.got):
        lines.append(f"Likely cause: {printable(str(hint), 1000)}")
    lines.append(f"Run it again: python {problem}.py {check.name} {first.number}")
    code = mistake or (first.stop.code if first.stop else "wrong-trace" if check.is_trace else "wrong-value")
    return Finding(code, "\n".join(lines), _failed(attempts, cases) / cases, replay=replay_of(check, first))


def report_hidden(check: TablePlan, attempts: Sequence[CaseAttempt], cases: int) -> Finding | None:
    """Counts only: nothing of a hidden case, or of the answer to it, is shown."""
    if not _failed(attempts, cases):
        return None
    lines = [_tally(check, attempts, cases, "hidden"), "They are made in the same way as the public ones."]
    if stops := [attempt.stop for attempt in attempts if attempt.stop]:
        lines.append(f"In {len(stops)} of them there was no answer. The first: {stops[0].message}")
    is_cut_short = len(attempts) < cases and any(attempt.passed for attempt in attempts)
    return Finding("hidden-cases", "\n".join(lines), _failed(attempts, cases) / cases, review=is_cut_short)


def explain(check: TablePlan, attempt: CaseAttempt) -> str:
    given = _optional(check.show, attempt.case.given) or comparing.shown(
        attempt.case.given, _LONGEST_CASE_SHOWN
    )
    if attempt.stop:
        what = attempt.stop.message
    elif not attempt.difference:
        what = "The answer is right."
    elif check.is_trace:
        what = comparing.explain_in_trace(attempt.difference, attempt.case.expected, attempt.got)
    else:
        what = comparing.explain_in_table(attempt.difference)
    return f"{textwrap.indent(given.rstrip(), '    ')}\n{what}"


def replay_of(check: TablePlan, attempt: CaseAttempt) -> dict[str, Any] | None:
    """The student's game, beside the expected one if they differ."""
    if attempt.stop:
        return None
    yours: dict[str, Any] | None = _optional(check.replay, attempt.case.given, attempt.got)
    right = (
        yours and attempt.difference and _optional(check.replay, attempt.case.given, attempt.case.expected)
    )
    return compare(right, yours) if yours and right else yours


def _failed(attempts: Sequence[CaseAttempt], cases: int) -> int:
    return cases - sum(attempt.passed for attempt in attempts)


def _tally(check: TablePlan, attempts: Sequence[CaseAttempt], cases: int, kind: str) -> str:
    untried = cases - len(attempts)
    note = f" {untried} were not run, as your code kept running out of time." if untried else ""
    return f"{check.name}: {_failed(attempts, cases)} of {cases} {kind} cases failed.{note}"


def _mistakes_in(check: TablePlan, attempt: CaseAttempt) -> list[str]:
    digest = None if attempt.stop else digest_of(check, attempt.got)
    return [
        code for code, wrong in attempt.case.mistakes.items() if wrong == digest and code in check.mistakes
    ]


def _likeliest_mistake(check: TablePlan, attempts: Sequence[CaseAttempt]) -> str | None:
    """It must account for most of the failures, since a short answer can match a mistake's by chance.

    Of several that do, one that would have failed cases which passed is the less likely.
    """
    failures = [attempt for attempt in attempts if not attempt.passed]
    matches = Counter(code for attempt in failures for code in _mistakes_in(check, attempt))
    misses = Counter(code for attempt in attempts if attempt.passed for code in attempt.case.mistakes)
    candidates = [code for code, count in matches.items() if 2 * count > len(failures)]
    return max(candidates, key=lambda code: matches[code] - misses[code], default=None)


def _optional(function: str, *arguments: object) -> Any:
    """A lab's help with feedback. It may be handed a value of any shape, and a mark never depends on it."""
    if not function:
        return None
    helper = resolve(function)
    try:
        return helper(*arguments)
    except Exception:
        return None
