"""One job: one student's files, judged on one problem."""

import shutil
import tempfile
import threading
import traceback
from typing import Any

from grader.marking.assignment import Assignment, MarkedProblem, Rerun, Verdict
from grader.marking.errors import MarkerFault
from grader.marking.sandbox.child import Cancelled, Limits
from grader.marking.sandbox.link import ContainedLink
from grader.marking.store.records import CALL, Calls
from grader.student.core.failures import describe_failure
from grader.student.core.finding import Finding

_LEAST_FREE_BYTES = 2**20


def mark_problem(
    assignment: Assignment,
    problem: MarkedProblem,
    files: dict[str, bytes],
    limits: Limits,
    cancel: threading.Event,
) -> tuple[Verdict, Calls]:
    """Judge one problem. An exception in the judge is the marker's fault, and gives no mark."""
    try:
        with open_link(assignment, problem, files, limits, cancel) as link:
            findings = problem.judge(link)
        if shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MarkerFault("the disk for temporary files is full")  # honest code may have failed on that
    except Cancelled:
        raise
    except Exception as error:
        return marker_fault("".join(traceback.format_exception_only(error)).strip()), []
    return Verdict([*findings, *link.advice.values()], link.cpu_seconds), link.record


def marker_fault(cause: str) -> Verdict:
    seen = "This problem has no mark yet, through a fault of the marker's, not yours."
    return Verdict(
        [Finding("marker-fault", seen, question=f"Mend this, and mark again: {cause}")], marked=False
    )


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
    call = CALL.read(record["call"])
    link.choose_function([record["function"]], {})
    answer = link.call(call)
    value = answer.value[0] if isinstance(answer.value, tuple) and answer.value else answer.value
    text = str(value) if answer.returned else f"{call.input_text}\n{describe_failure(answer).message}"
    return Rerun(text, link.record[-1]["digest"] == record["digest"])
