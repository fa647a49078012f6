"""Judge each student's files on each problem, several such jobs at a time."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar

from grader.marking.calls import Calls
from grader.marking.judging.assignment import Assignment, MarkedProblem
from grader.marking.judging.problem import mark_problem
from grader.marking.limits import Limits
from grader.marking.results import StudentResult, student_result
from grader.marking.settings import Slips
from grader.marking.slips import charge_for_slips
from grader.marking.submission import Submission
from grader.marking.verdict import Verdict

Key = TypeVar("Key", bound=Hashable)
Progress = Callable[[float], None]

_SECONDS_BETWEEN_LOOKS = 1


class Job(NamedTuple):
    problem: MarkedProblem
    work: str  # names the files
    files: Mapping[str, bytes]


Start = Callable[[Job], Future[tuple[Verdict, Calls]]]


class Workers(Protocol):
    """Somewhere to run jobs."""

    def room(self) -> int:
        """How many jobs to hand over at a time. Raises SetupError once none can ever finish."""

    def working_on(self, assignment: Assignment, limits: Limits) -> AbstractContextManager[Start]:
        """Give a function that starts a job. Whatever is still running when the block ends is abandoned."""


@dataclass(frozen=True)
class Threads:
    """Runs jobs on this machine. Threads are enough: the work is in child processes."""

    count: int

    def room(self) -> int:
        return self.count + 1

    @contextmanager
    def working_on(self, assignment: Assignment, limits: Limits) -> Iterator[Start]:
        cancel = threading.Event()

        def start(job: Job) -> Future[tuple[Verdict, Calls]]:
            _ = job.problem.prepared  # here, so that no two threads both do it
            return pool.submit(mark_problem, assignment, job.problem, dict(job.files), limits, cancel)

        with ThreadPoolExecutor(self.count) as pool:
            try:
                yield start
            finally:
                cancel.set()
                pool.shutdown(cancel_futures=True)


def run_jobs(
    assignment: Assignment,
    jobs: Mapping[Key, Job],
    limits: Limits,
    workers: Workers | int,
    keep: Callable[[Key, Verdict, Calls], None],
    progress: Progress = lambda fraction: None,
) -> None:
    """Run the jobs, and call `keep` as each ends. A number of workers means that many on this machine."""
    workers = Threads(workers) if isinstance(workers, int) else workers
    spent: Counter[str] = Counter()
    waiting = _longest_first(assignment, jobs, spent)
    running: dict[Future[tuple[Verdict, Calls]], Key] = {}
    done = 0
    with workers.working_on(assignment, limits) as start:
        while done < len(jobs):
            for key in islice(waiting, max(0, workers.room() - len(running))):
                running[start(jobs[key])] = key
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                key, (verdict, calls) = running.pop(future), future.result()
                keep(key, verdict, calls)
                spent[jobs[key].work] += round(verdict.cpu_seconds)
                done += 1
                progress(done / len(jobs))


def _longest_first(assignment: Assignment, jobs: Mapping[Key, Job], spent: Counter[str]) -> Iterator[Key]:
    """Order the jobs slowest first: later problems, and within each the work that has been slow so far."""
    for problem in reversed(assignment.problems):
        keys = (key for key, job in jobs.items() if job.problem is problem)
        yield from sorted(keys, key=lambda key: -spent[jobs[key].work])


def mark_class(
    assignment: Assignment, submissions: list[Submission], jobs: int, limits: Limits | None = None
) -> list[StudentResult]:
    """Mark submissions in memory: nothing is stored or reused, and the settings are the defaults."""
    verdicts: dict[tuple[str, str], Verdict] = {}
    todo = {(s.id, p.id): Job(p, s.id, s.files) for s in submissions for p in assignment.problems}

    def keep(key: tuple[str, str], verdict: Verdict, _: Calls) -> None:
        verdicts[key] = charge_for_slips(verdict, Slips().cost)

    run_jobs(assignment, todo, limits or Limits(), jobs, keep)
    return [student_result(s, [(p, verdicts[s.id, p.id]) for p in assignment.problems]) for s in submissions]
