"""Mark one student's files on one problem: judge them, look for slips, then ask the review questions.

A check may ask a question of its own, in its finding. After the checks, only these add one:

- the assignment's `ask_questions`, such as Pac-Man's about a mark near zero;
- `ask_about_surroundings`, if this Python or this machine may have caused a crash;
- `ask_if_passed_at_home`, if the student's zip says that the problem passed. That is not in the files, so it
  is asked when the stored verdict becomes a mark, in `workflow/results.py`.
"""

import shutil
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from grader.marking.calls import Calls
from grader.marking.errors import MarkerFault
from grader.marking.judging.assignment import Assignment, MarkedProblem
from grader.marking.judging.second_opinion import ask_about_surroundings, may_be_of_version, promising_pythons
from grader.marking.limits import Limits
from grader.marking.sandbox.child import Cancelled
from grader.marking.sandbox.link import ContainedLink
from grader.marking.sandbox.machine import pythons_to_try
from grader.marking.settings import Slips
from grader.marking.slips import charge_for_slips
from grader.marking.verdict import Rerun, Verdict
from grader.student.core.answer import describe_failure
from grader.student.core.finding import Finding
from grader.student.core.link import Call

_LEAST_FREE_BYTES = 2**20


class _Run(NamedTuple):
    """The code's findings on one version of Python."""

    link: ContainedLink
    findings: list[Finding]


def mark_problem(
    assignment: Assignment,
    problem: MarkedProblem,
    files: dict[str, bytes],
    limits: Limits,
    cancel: threading.Event,
) -> tuple[Verdict, Calls]:
    """Reach a verdict. An exception on the way is the marker's fault, and gives no mark."""

    def run_on(python: str) -> _Run:
        with open_link(assignment, problem, files, replace(limits, python=python), cancel) as link:
            findings = problem.judge(link)
            if limits.search_for_slips:
                findings = problem.prepared.find_slips(link, findings)
        return _Run(link, findings)

    try:
        usual = run_on(limits.python)
        tried = pythons_to_try(limits) if any(map(may_be_of_version, usual.link.crashes)) else ()
        # The usual version comes last, because on a tie the other's findings are the truer reasons.
        runs = [*_on_other_pythons(usual, tried, run_on), usual]
        link, findings = min(runs, key=_loss)
        findings = problem.prepared.ask_questions(findings)
        findings = ask_about_surroundings(findings, link.crashes)
        if shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MarkerFault("the disk for temporary files is full")  # Honest code may have failed on that.
    except Cancelled:
        raise
    except Exception as error:
        return marker_fault("".join(traceback.format_exception_only(error)).strip()), []
    verdict = Verdict(
        findings=[*findings, *link.advice.values()],
        cpu_seconds=sum(run.link.cpu_seconds for run in runs),
        python=link.limits.python,
        pythons_tried=tried if link.crashes else (),
        title=problem.title,
    )
    return verdict, link.record


def _on_other_pythons(
    usual: _Run, versions: tuple[str, ...], run_on: Callable[[str], _Run]
) -> Iterator[_Run]:
    """Run the code on each version that gets it past a crash, until it no longer crashes."""
    for version, note in promising_pythons(usual.link, versions).items():
        link, findings = run_on(version)
        yield _Run(link, [*findings, note])
        if not link.crashes:
            return


def _loss(run: _Run) -> float:
    charged = charge_for_slips(Verdict(run.findings), Slips().cost).findings
    return min(1, round(sum(finding.cost for finding in charged), 9))


def marker_fault(cause: str) -> Verdict:
    seen = "This problem has no mark yet. Our marking program failed. This is not your fault."
    question = f"Mend this, and mark again: {cause}"
    return Verdict([Finding("marker-fault", seen, question=question)], marked=False)


def open_link(
    assignment: Assignment,
    problem: MarkedProblem,
    files: dict[str, bytes],
    limits: Limits,
    cancel: threading.Event,
) -> ContainedLink:
    return ContainedLink(files, problem.id, assignment.reader, limits, cancel, assignment.supplied)


def call_again(link: ContainedLink, record: dict[str, Any]) -> Rerun:
    """Repeat a recorded call. Each starts from fresh modules and its own seed, so it can be made alone."""
    call = TypeAdapter(Call).validate_python(record["call"])
    link.choose_function([record["function"]], {})
    answer = link.call(call)
    value = answer.value
    if isinstance(value, tuple) and value:
        value = " ".join(map(str, value)) if answer.stopped else value[0]
    text = str(value) if answer.returned else f"{call.input_text}\n{describe_failure(answer).message}"
    return Rerun(text, link.record[-1]["digest"] == record["digest"])
