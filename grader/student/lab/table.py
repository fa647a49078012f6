"""Tables and traces: compare what the student's code gives with what the reference gave."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.student.core.answer import STOPPED
from grader.student.core.finding import Finding, Part, picture, words
from grader.student.lab import comparing
from grader.student.lab.link import LabLink, Stop, not_written
from grader.student.lab.plan import Case, TablePlan
from grader.student.runner.lab_calls import resolve
from grader.student.runner.plain import encode
from grader.student.text import printable
from grader.student.watch.scene_recording import compare

_FOR_A_WRONG_VALUE = "Work out this case by hand, as the handout says. Find the step where your code differs."
_FOR_HIDDEN_CASES = "Pass the public cases first. Then check your code against each rule in the handout."
_LONGEST_CASE_SHOWN = 400
_SPARE_CHARACTERS = 200_000  # beyond ten times the expected answer


@dataclass(frozen=True)
class CaseAttempt:
    number: int  # from 1
    case: Case
    got: Any = None
    stop: Stop | None = None
    difference: comparing.ValueDifference | None = None
    unjudged: str = ""  # why a judge gave no verdict on this answer, which then does not count as wrong

    @property
    def passed(self) -> bool:
        return not (self.stop or self.difference)


def attempt_case(
    link: LabLink, check: TablePlan, number: int, case: Case, hidden: bool = False
) -> CaseAttempt:
    link.begin(check.seconds, hidden)
    try:
        got = link.probe(check.probe, case.given)
    except Stop as stop:
        return CaseAttempt(number, case, stop=stop)
    if len(encode(got)) > _SPARE_CHARACTERS + 10 * len(encode(case.expected)):
        return CaseAttempt(number, case, stop=Stop("too-large", STOPPED["too-large"]))
    difference = comparing.compare_values(
        _compared(check, case.expected), _compared(check, got), check.tolerance
    )
    attempt = CaseAttempt(number, case, got, difference=difference)
    return _judged(check, attempt) if difference and check.judge is not None else attempt


def _judged(check: TablePlan, attempt: CaseAttempt) -> CaseAttempt:
    """Decide on an answer that is not the reference's. Without the judge, only a usual mistake is known."""
    if not (check.judge or _mistakes_in(check, attempt)):
        return replace(attempt, difference=None, unjudged="only the marker can tell")
    try:
        complaint = complaint_about(check.judge, attempt.case, attempt.got) if check.judge else ""
    except Exception as error:
        return replace(attempt, difference=None, unjudged=f"the lab's judge raised {printable(repr(error))}")
    if complaint is None:
        return replace(attempt, difference=None)
    what = f"{comparing.shown(attempt.got)} is not a right answer. {printable(complaint, 1000)}"
    return replace(attempt, difference=comparing.ValueDifference((), what.rstrip(". ")))


def complaint_about(judge: str, case: Case, answer: Any) -> str | None:
    """Ask the lab's judge what is wrong with an answer."""
    complaint = resolve(judge)(case.given, case.expected, answer)
    if complaint is None or (complaint and isinstance(complaint, str)):
        return complaint
    raise TypeError(f"a judge must return None or say what is wrong, not return {complaint!r}")


def summary(attempts: Sequence[CaseAttempt], cases: int) -> str:
    """Count the cases that passed, and those that are left to the marker."""
    reasons = [attempt.unjudged for attempt in attempts if attempt.unjudged]
    right = f"{cases - _failed(attempts, cases) - len(reasons)}/{cases} cases"
    return f"{right}; {len(reasons)} more may be right, but {reasons[0]}" if reasons else right


def attempt_cases(
    link: LabLink, check: TablePlan, cases: Sequence[Case], hidden: bool = False
) -> list[CaseAttempt]:
    """Try each case in turn, or fewer if the code keeps running out of time."""
    attempts: list[CaseAttempt] = []
    allowance = link.allowance()
    for number, case in enumerate(cases, 1):
        if allowance.spent:
            break
        attempts.append(attempt := attempt_case(link, check, number, case, hidden))
        allowance.count(bool(attempt.stop and attempt.stop.timed_out))
    return attempts


def digest_of(check: TablePlan, value: Any) -> str:
    return comparing.value_digest(_compared(check, value))


def _compared(check: TablePlan, value: Any) -> Any:
    return comparing.turns(value) if check.is_trace else value


def report_public(
    problem: str, check: TablePlan, attempts: Sequence[CaseAttempt], cases: int
) -> Finding | None:
    """Report the public cases, with the first failure in full. The cost is the share that did not pass."""
    failures = [attempt for attempt in attempts if not attempt.passed]
    if not failures:
        return None
    if blank := not_written([attempt.stop for attempt in attempts]):
        return blank
    mistake = _likeliest_mistake(check, attempts)
    first = next((each for each in failures if mistake in _mistakes_in(check, each)), failures[0])
    details = [words(f"Case {first.number}:"), *explain(check, first)]
    if mistake:
        details.append(Part("cause", check.mistakes[mistake]))
    elif hint := not first.stop and _optional(check.hint, first.case.given, first.case.expected, first.got):
        details.append(Part("cause", printable(str(hint), 1000)))
    details += [] if first.stop or mistake else [Part("remedy", _FOR_A_WRONG_VALUE)]
    details.append(Part("command", f"python {problem}.py {check.name} {first.number}"))
    code = mistake or (first.stop.code if first.stop else "wrong-trace" if check.is_trace else "wrong-value")
    tally, cost = _tally(check, attempts, cases, "public"), _failed(attempts, cases) / cases
    return Finding(code, tally, cost, tuple(details), replay=replay_of(check, first))


def report_hidden(check: TablePlan, attempts: Sequence[CaseAttempt], cases: int) -> Finding | None:
    """Count the failures. Nothing of a hidden case, or of the answer to it, is shown."""
    if not _failed(attempts, cases):
        return None
    seen = f"{_tally(check, attempts, cases, 'hidden')}\nThey are of the same kind as the public ones."
    finding = Finding("hidden-cases", seen, _failed(attempts, cases) / cases)
    if stops := [attempt.stop for attempt in attempts if attempt.stop]:
        return finding.adding(
            words(f"In {len(stops)} of them your code gave no answer. The first:"), *stops[0].finding.parts
        )
    return finding.adding(Part("remedy", _FOR_HIDDEN_CASES))


def explain(check: TablePlan, attempt: CaseAttempt) -> list[Part]:
    """Show the case, and what came of it."""
    case, difference = attempt.case, attempt.difference
    given = _optional(check.show, case.given) or comparing.shown(case.given, _LONGEST_CASE_SHOWN)
    shown = picture(textwrap.indent(given.rstrip(), "    "))
    if attempt.stop:
        return [shown, *attempt.stop.finding.parts]
    if attempt.unjudged:
        return [shown, words(f"The answer may be right, but {attempt.unjudged}.")]
    if difference and check.is_trace:
        return [shown, *comparing.explain_in_trace(difference, case.expected, attempt.got)]
    return [shown, words(comparing.explain_in_table(difference) if difference else "The answer is right.")]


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
    note = f" {untried} were not run, because your code was too slow many times." if untried else ""
    return f"{check.name}: {_failed(attempts, cases)} of {cases} {kind} cases failed.{note}"


def _mistakes_in(check: TablePlan, attempt: CaseAttempt) -> list[str]:
    digest = None if attempt.stop else digest_of(check, attempt.got)
    return [
        code for code, wrong in attempt.case.mistakes.items() if wrong == digest and code in check.mistakes
    ]


def _likeliest_mistake(check: TablePlan, attempts: Sequence[CaseAttempt]) -> str | None:
    """The known mistake that accounts for most of the failures; one short answer can match by chance.

    Of several that do, one that would have failed cases which passed is the less likely.
    """
    failures = [attempt for attempt in attempts if not attempt.passed]
    matches = Counter(code for attempt in failures for code in _mistakes_in(check, attempt))
    misses = Counter(code for attempt in attempts if attempt.passed for code in attempt.case.mistakes)
    candidates = [code for code, count in matches.items() if 2 * count > len(failures)]
    return max(candidates, key=lambda code: matches[code] - misses[code], default=None)


def _optional(function: str, *arguments: object) -> Any:
    """Call one of a lab's helpers for feedback. It may fail on an odd value; no mark depends on it."""
    if not function:
        return None
    helper = resolve(function)
    try:
        return helper(*arguments)
    except Exception:
        return None
