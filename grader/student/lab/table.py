"""Tables and traces: compare what the student's code gives with what the reference gave."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from grader.student.core.answer import STOPPED
from grader.student.core.finding import Checked, Finding, Part, picture, words
from grader.student.core.link import Allowance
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
    check: TablePlan
    number: int  # from 1
    case: Case
    got: Any = None
    stop: Stop | None = None
    difference: comparing.ValueDifference | None = None
    unjudged: str = ""  # why a judge gave no verdict on this answer, which then does not count as wrong

    @property
    def passed(self) -> bool:
        return not (self.stop or self.difference)

    @property
    def digest(self) -> str:
        return comparing.value_digest(comparing.turns(self.got) if self.check.is_trace else self.got)

    @property
    def mistakes(self) -> list[str]:
        """The codes of the usual mistakes that give this very answer."""
        digest, known = not self.stop and self.digest, self.check.mistakes
        return [code for code, wrong in self.case.mistakes.items() if wrong == digest and code in known]

    def describe(self) -> Finding:
        """Show the case, and what came of it."""
        case, difference = self.case, self.difference
        given = _optional(self.check.show, case.given) or comparing.shown(case.given, _LONGEST_CASE_SHOWN)
        shown = Finding("case", "", details=(picture(textwrap.indent(given.rstrip(), "    ")),))
        if self.stop:
            return shown.adding(*self.stop.finding.parts)
        if self.unjudged:
            return shown.adding(words(f"The answer may be right, but {self.unjudged}."))
        if difference and self.check.is_trace:
            return shown.adding(*comparing.explain_in_trace(difference, case.expected, self.got))
        return shown.adding(
            words(comparing.explain_in_table(difference) if difference else "The answer is right.")
        )

    def recording(self) -> dict[str, Any] | None:
        """The student's game, beside the expected one if they differ."""
        record = partial(_optional, self.check.replay, self.case.given)
        yours = None if self.stop else record(self.got)
        right = yours and self.difference and record(self.case.expected)
        return compare(right, yours) if yours and right else yours


def attempt_case(
    link: LabLink, check: TablePlan, number: int, case: Case, hidden: bool = False
) -> CaseAttempt:
    link.begin(check.seconds, hidden)
    try:
        got = link.probe(check.probe, case.given)
    except Stop as stop:
        return CaseAttempt(check, number, case, stop=stop)
    if len(encode(got)) > _SPARE_CHARACTERS + 10 * len(encode(case.expected)):
        return CaseAttempt(check, number, case, stop=Stop("too-large", STOPPED["too-large"]))
    wanted, given = map(comparing.turns, (case.expected, got)) if check.is_trace else (case.expected, got)
    attempt = CaseAttempt(
        check, number, case, got, None, comparing.compare_values(wanted, given, check.tolerance)
    )
    return _judged(check.judge, attempt) if attempt.difference and check.judge is not None else attempt


def _judged(judge: str, attempt: CaseAttempt) -> CaseAttempt:
    """Decide on an answer that is not the reference's. Without the judge, only a usual mistake is known."""
    if not (judge or attempt.mistakes):
        return replace(attempt, difference=None, unjudged="only the marker can tell")
    try:
        complaint = complaint_about(judge, attempt.case, attempt.got) if judge else ""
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


def attempt_cases(
    link: LabLink, check: TablePlan, cases: Sequence[Case], hidden: bool = False
) -> list[CaseAttempt]:
    """Try each case in turn, or fewer if the code keeps running out of time."""
    attempts: list[CaseAttempt] = []
    allowance = Allowance(link.child)
    for number, case in enumerate(cases, 1):
        if allowance.spent:
            break
        attempts.append(attempt := attempt_case(link, check, number, case, hidden))
        allowance.count(bool(attempt.stop and attempt.stop.timed_out))
    return attempts


def report_public(problem: str, attempts: Sequence[CaseAttempt], cases: int) -> Checked:
    """Report the public cases, in one finding. Any that are left to the marker widen the estimate."""
    check, most = attempts[0].check, sum(attempt.passed for attempt in attempts)
    reasons = [attempt.unjudged for attempt in attempts if attempt.unjudged]
    summary = f"{check.name}: {most - len(reasons)}/{cases} cases"
    summary += f"; {len(reasons)} more may be right, but {reasons[0]}" if reasons else ""
    finding = not_written([attempt.stop for attempt in attempts]) or Finding("cases-passed", summary)
    if most < cases and not finding.cost:
        finding = _with_a_failure(_tally(attempts, cases, "public"), problem, attempts)
    return Checked([finding], summary, (most - len(reasons)) / cases, most / cases, check.share)


def _with_a_failure(tally: Finding, problem: str, attempts: Sequence[CaseAttempt]) -> Finding:
    """Add one failure in full: the first of those that show the likeliest mistake."""
    failures, mistake = [each for each in attempts if not each.passed], _likeliest_mistake(attempts)
    first = next((each for each in failures if mistake in each.mistakes), failures[0])
    check, case, details = first.check, first.case, [words(f"Case {first.number}:"), *first.describe().parts]
    if mistake:
        details.append(Part("cause", check.mistakes[mistake]))
    elif not first.stop:
        hint = _optional(check.hint, case.given, case.expected, first.got)
        details += [Part("cause", printable(str(hint), 1000))] if hint else []
        details.append(Part("remedy", _FOR_A_WRONG_VALUE))
    details.append(Part("command", f"python {problem}.py {check.name} {first.number}"))
    code = mistake or (first.stop.code if first.stop else "wrong-trace" if check.is_trace else "wrong-value")
    return replace(tally.adding(*details), code=code, replay=first.recording())


def report_hidden(attempts: Sequence[CaseAttempt], cases: int) -> Finding:
    """Count the failures. Nothing of a hidden case, or of the answer to it, is shown."""
    tally = _tally(attempts, cases, "hidden")
    tally = replace(tally, seen=f"{tally.seen}\nThey are of the same kind as the public ones.")
    if stops := [attempt.stop for attempt in attempts if attempt.stop]:
        heading = words(f"In {len(stops)} of them your code gave no answer. The first:")
        return tally.adding(heading, *stops[0].finding.parts)
    return tally.adding(Part("remedy", _FOR_HIDDEN_CASES))


def _tally(attempts: Sequence[CaseAttempt], cases: int, kind: str) -> Finding:
    """Its cost is the share of the cases that did not pass."""
    failed, untried = cases - sum(attempt.passed for attempt in attempts), cases - len(attempts)
    seen = f"{attempts[0].check.name}: {failed} of {cases} {kind} cases failed."
    seen += f" {untried} were not run, because your code was too slow many times." if untried else ""
    return Finding(f"{kind}-cases", seen, failed / cases)


def _likeliest_mistake(attempts: Sequence[CaseAttempt]) -> str | None:
    """The known mistake that accounts for most of the failures; one short answer can match by chance.

    Of several that do, one that would have failed cases which passed is the less likely.
    """
    failures = [attempt for attempt in attempts if not attempt.passed]
    matches = Counter(code for attempt in failures for code in attempt.mistakes)
    misses = Counter(code for attempt in attempts if attempt.passed for code in attempt.case.mistakes)
    candidates = [code for code, count in matches.items() if 2 * count > len(failures)]
    return max(candidates, key=lambda code: matches[code] - misses[code], default=None)


def _optional(function: str, *arguments: object) -> Any:
    """Call one of a lab's helpers for feedback. It may fail on an odd value; no mark depends on it."""
    helper = resolve(function) if function else lambda *_: None
    with suppress(Exception):
        return helper(*arguments)
