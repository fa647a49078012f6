"""P1 and P3: the public cases, and small extra ones that stand in for the hidden cases."""

from __future__ import annotations

import os
from dataclasses import dataclass

from grader.student.check.calls import Caller
from grader.student.check.part import Part
from grader.student.core.plan import ExactPlan
from grader.student.exact_marks import PUBLIC_SHARE, seconds_for_case
from grader.student.pacman.cases import case_numbers, read_expected_transcript
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.layout import Layout, parse_layout, read_layout

_MOST_EXPLANATIONS = 3


@dataclass(frozen=True, eq=False)
class _Case:
    number: int | None  # None for an extra case
    layout: Layout
    expected: str


def check_exact(caller: Caller, plan: ExactPlan, test_cases: str) -> Part:
    public = _public_cases(os.path.join(test_cases, caller.problem.id))
    extra = [_Case(None, _opening(transcript), transcript) for transcript in plan.examples]
    faults = {case: fault for case in (*public, *extra) if (fault := _try(caller, case))}
    marked = [case for case in public if case.layout.text not in plan.unmarked]

    public_passed, extra_passed = (sum(case not in faults for case in some) for some in (marked, extra))
    public_rate, extra_rate = public_passed / max(1, len(marked)), extra_passed / len(extra)
    public_share = PUBLIC_SHARE * bool(marked)
    # The extra cases are made to provoke slips, and the public ones are few, so hidden cases usually
    # fall between them. The squares widen that range, except where every case passes or none does.
    worse, better = sorted((public_rate if marked and extra_rate else extra_rate, extra_rate))
    hidden_rates = worse**2, 1 - (1 - better) ** 2
    least, most = (public_share * public_rate + (1 - public_share) * rate for rate in hidden_rates)
    summary = f"{public_passed}/{len(marked)} public, {extra_passed}/{len(extra)} extra cases"
    details = _explain(caller.problem.id, faults)
    details += [
        f"Case {case.number} is for practice. Failing it costs nothing in this problem."
        for case in public
        if case in faults and case not in marked
    ]
    return Part(public_passed + extra_passed == len(marked) + len(extra), summary, least, most, details)


def _public_cases(folder: str) -> list[_Case]:
    """A layout with no .sol file beside it, or an empty one, is the student's own."""
    stems = {number: os.path.join(folder, str(number)) for number in case_numbers(folder)}
    return [
        _Case(number, read_layout(f"{stem}.prob"), read_expected_transcript(f"{stem}.sol"))
        for number, stem in stems.items()
        if os.path.isfile(f"{stem}.sol") and os.path.getsize(f"{stem}.sol")
    ]


def _opening(transcript: str) -> Layout:
    return parse_layout(transcript.split("\n1: ")[0].replace("\n0\n", "\n"))


def _try(caller: Caller, case: _Case) -> Attempt | str | None:
    """A wrong answer, or why there was none."""
    if caller.out_of_time:
        return "Not run, because earlier cases had reached the time limit."
    seconds = seconds_for_case(case.expected)
    reply = caller.transcribe(case.layout, seconds)
    if reply.failure or reply.value == case.expected:
        return reply.failure or None
    return Attempt(
        case.layout.variant,
        case.expected,
        reply.value,
        printed=lambda: reply.printed,
        rerun=lambda number: caller.transcribe(case.layout, seconds, seed=number + 1).value,
    )


def _explain(problem_id: str, faults: dict[_Case, Attempt | str]) -> list[str]:
    """One explanation for each cause, shown on the first case that has it."""
    attempts = {case: fault for case, fault in faults.items() if isinstance(fault, Attempt)}
    mistakes = dict(zip(attempts, diagnose(list(attempts.values()))))
    groups: dict[object, list[_Case]] = {}
    for case, fault in faults.items():
        cause = (
            fault
            if isinstance(fault, str)
            else mistakes[case] or (fault.difference and fault.difference.part)
        )
        groups.setdefault(cause, []).append(case)

    explanations = []
    for first, *others in list(groups.values())[:_MOST_EXPLANATIONS]:
        fault, mistake = faults[first], mistakes.get(first)
        also = f", as did {len(others)} more" if others else ""
        if first.number is None:
            lines = [f"This extra case failed{also}:", first.layout.text]
        else:
            lines = [f"Case {first.number} failed{also}. To run it: python {problem_id}.py {first.number}"]
        lines.append(fault if isinstance(fault, str) else fault.what_differs())
        explanations.append("\n".join(lines + ([mistake.explain(first.layout.variant)] if mistake else [])))
    return explanations
