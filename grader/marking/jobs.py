"""Run jobs, one for each student and problem, several at a time."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from grader.marking.assignment import Assignment, Problem
from grader.marking.child import Limits
from grader.marking.judging import mark_problem
from grader.marking.ledger import Calls
from grader.marking.results import StudentResult, student_result
from grader.marking.submission import Submission
from grader.marking.verdict import Verdict

Key = TypeVar("Key")
Progress = Callable[[float], None]


def run_jobs(
    assignment: Assignment,
    jobs: Mapping[Key, tuple[Problem, dict[str, bytes]]],
    limits: Limits,
    workers: int,
    keep: Callable[[Key, Verdict, Calls], None],
    progress: Progress = lambda fraction: None,
) -> None:
    """`keep` is called the moment that a job ends. Threads are enough: the work is in child processes."""
    cancel = threading.Event()
    for job in jobs.values():
        _ = job[0].prepared  # here, so that no two threads both do it

    def run(key: Key) -> None:
        keep(key, *mark_problem(assignment, *jobs[key], limits, cancel))

    longest_first = sorted(jobs, key=lambda key: jobs[key][0].id, reverse=True)
    with ThreadPoolExecutor(workers) as pool:
        try:
            for done, future in enumerate(as_completed(pool.submit(run, key) for key in longest_first), 1):
                future.result()
                progress(done / len(jobs))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)


def mark_class(
    assignment: Assignment, submissions: list[Submission], jobs: int, limits: Limits | None = None
) -> list[StudentResult]:
    """The marks alone: nothing is stored or reused, and no policy is applied."""
    verdicts: dict[tuple[str, str], Verdict] = {}
    todo = {(s.id, problem.id): (problem, s.files) for s in submissions for problem in assignment.problems}
    run_jobs(
        assignment, todo, limits or Limits(), jobs, lambda key, verdict, _: verdicts.update({key: verdict})
    )
    return [student_result(s, [(p, verdicts[s.id, p.id]) for p in assignment.problems]) for s in submissions]
