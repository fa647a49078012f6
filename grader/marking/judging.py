"""One job: one student's files, judged on one problem."""

import shutil
import tempfile
import threading
import traceback
from dataclasses import replace
from typing import Any

from grader.marking.assignment import Assignment, MarkedProblem, Rerun, Verdict
from grader.marking.errors import MarkerFault
from grader.marking.failures import describe_failure
from grader.marking.sandbox.child import Cancelled, Limits
from grader.marking.sandbox.session import Call, Session
from grader.marking.store.ledger import Calls
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest

_LEAST_FREE_BYTES = 2**20


def mark_problem(
    assignment: Assignment,
    problem: MarkedProblem,
    files: dict[str, bytes],
    limits: Limits,
    cancel: threading.Event,
) -> tuple[Verdict, Calls]:
    for file in (f"{module}.py" for module in (problem.id, *(assignment.reader or ())[:1])):
        if file not in files:
            return Verdict([Finding("missing-file", f"No {file} was found in the submission.", cost=1)]), []
    try:
        with open_session(assignment, problem, files, limits, cancel) as session:
            obstacle = _find_function(session, problem, assignment.name) if problem.functions else None
            findings = [replace(obstacle, cost=1)] if obstacle else problem.judge(session)
        if shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MarkerFault("the disk for temporary files is full")  # honest code may have failed on that
    except Cancelled:
        raise
    except Exception as error:
        return marker_fault("".join(traceback.format_exception_only(error)).strip()), []
    return Verdict([*findings, *session.advice.values()], session.cpu_seconds), session.record


def marker_fault(cause: str) -> Verdict:
    message = f"This problem has no mark yet, through a fault of the marker's, not yours: {cause}"
    return Verdict([Finding("marker-fault", message, review=True)], marked=False)


def open_session(
    assignment: Assignment,
    problem: MarkedProblem,
    files: dict[str, bytes],
    limits: Limits,
    cancel: threading.Event,
) -> Session:
    return Session(files, problem.id, assignment.reader, limits, cancel, assignment.supplied)


def call_again(
    record: dict[str, Any], files: dict[str, bytes], limits: Limits, cancel: threading.Event
) -> Rerun:
    """Each call starts from fresh modules and its own seed, so it can be repeated alone."""
    with Session(files, record["module"], tuple(record["reader"]), limits, cancel) as session:
        session.find_functions([record["function"]])
        session.function = record["function"]
        answer = session.call(Call(**record["call"]))
    value = answer.value[0] if isinstance(answer.value, list) and answer.value else answer.value
    failure = "" if answer.returned else f"{record['call']['input_text']}\n{describe_failure(answer).message}"
    return Rerun(failure or str(value), digest(answer.value) == record["digest"])


def _find_function(session: Session, problem: MarkedProblem, assignment_name: str) -> Finding | None:
    """Point the session at the student's function, or say why that cannot be done."""
    answer = session.find_functions([*problem.functions, *problem.other_editions])
    if not answer.returned:
        return describe_failure(answer)
    defined = answer.value if isinstance(answer.value, list) else []
    wanted = problem.functions[0]
    for name in problem.functions:
        if name in defined:
            session.function = name
            if name != wanted:
                session.advise("other-spelling", f"Your {name} was accepted as {wanted}.")
            return None
    for name, edition in problem.other_editions.items():
        if name in defined:
            message = (
                f"{problem.id}.py defines {name}, so it was written for the edition '{edition}'. "
                f"It was marked as '{assignment_name}', which asks for {wanted}. "
                f"To mark it as its own edition, use --assignment {edition}."
            )
            return Finding("other-edition", message, review=True)
    return Finding("missing-function", f"{problem.id}.py does not define the function {wanted}.", review=True)
