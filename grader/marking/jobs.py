"""Mark a class: one job for each student and problem, several at a time."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from grader.marking.assignment import Assignment, Problem
from grader.marking.child import Cancelled, Limits
from grader.marking.failures import describe_failure
from grader.marking.results import StudentResult, student_result
from grader.marking.session import Session
from grader.marking.submission import Submission
from grader.marking.verdict import Finding, Verdict


def mark_class(
    assignment: Assignment,
    submissions: list[Submission],
    jobs: int,
    limits: Limits | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> list[StudentResult]:
    """Threads are enough: the work is in the child processes."""
    cancel = threading.Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures = {
                (submission.id, problem.id): pool.submit(
                    mark_problem, assignment, problem, submission, limits or Limits(), cancel
                )
                for problem in reversed(assignment.problems)  # the later problems take longest
                for submission in submissions
            }
            for done, _ in enumerate(as_completed(futures.values()), 1):
                progress(done / len(futures))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [
        student_result(submission, [(p, futures[submission.id, p.id].result()) for p in assignment.problems])
        for submission in submissions
    ]


def mark_problem(
    assignment: Assignment, problem: Problem, submission: Submission, limits: Limits, cancel: threading.Event
) -> Verdict:
    for file in (f"{problem.id}.py", f"{assignment.reader[0]}.py"):
        if file not in submission.files:
            return Verdict([Finding("missing-file", f"No {file} was found in the submission.", cost=1)])
    try:
        with Session(submission.files, problem.id, assignment.reader, limits, cancel) as session:
            obstacle = _find_function(session, problem, assignment.name)
            findings = [replace(obstacle, cost=1)] if obstacle else problem.judge(session)
            return Verdict([*findings, *session.advice.values()], session.cpu_seconds)
    except Cancelled:
        raise
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).strip()
        message = f"This problem has no mark yet, through a fault of the marker's, not yours: {cause}"
        return Verdict([Finding("marker-fault", message, review=True)], marked=False)


def _find_function(session: Session, problem: Problem, assignment_name: str) -> Finding | None:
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
    return Finding("missing-function", f"{problem.id}.py does not define the function {wanted}.")
