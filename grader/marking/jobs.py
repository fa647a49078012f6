"""Judge each student's files on each problem, several such jobs at a time, or repeat a call of one."""

import shutil
import tempfile
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar

from grader.marking.assignment import Assignment, MarkedProblem, Rerun, Verdict
from grader.marking.errors import MarkerFault
from grader.marking.marks.slips import charge_for_slips
from grader.marking.results import StudentResult, student_result
from grader.marking.sandbox.child import Cancelled, Limits
from grader.marking.sandbox.link import ContainedLink
from grader.marking.second_opinion import ask_about_surroundings, may_be_of_version, promising_pythons
from grader.marking.settings import Slips
from grader.marking.store.records import CALL, Calls
from grader.marking.submission import Submission
from grader.student.core.answer import describe_failure
from grader.student.core.finding import Finding

Key = TypeVar("Key", bound=Hashable)
Progress = Callable[[float], None]

_SECONDS_BETWEEN_LOOKS = 1
_LEAST_FREE_BYTES = 2**20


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
        tried = limits.pythons_to_try() if any(map(may_be_of_version, link.crashes)) else ()
        promising = promising_pythons(link, tried)
        usual, others = (link, findings), []
        for version, note in promising.items():
            with open_link(assignment, problem, files, replace(limits, python=version), cancel) as link:
                others.append((link, [*problem.judge(link), note]))
            if not link.crashes:
                break
        cpu_seconds = sum(each.cpu_seconds for each, _ in (*others, usual))
        # On a tie, the other version's findings are the truer reasons.
        link, findings = min((*others, usual), key=lambda judged: _loss(judged[1]))
        if shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MarkerFault("the disk for temporary files is full")  # honest code may have failed on that
    except Cancelled:
        raise
    except Exception as error:
        return marker_fault("".join(traceback.format_exception_only(error)).strip()), []
    findings = [*ask_about_surroundings(findings, link.crashes), *link.advice.values()]
    return Verdict(
        findings, cpu_seconds, True, link.limits.python, tried if link.crashes else ()
    ), link.record


def _loss(findings: list[Finding]) -> float:
    charged = charge_for_slips(Verdict(findings), Slips().cost).findings
    return min(1, round(sum(finding.cost for finding in charged), 9))


def marker_fault(cause: str) -> Verdict:
    seen = "This problem has no mark yet, through a fault of the marker's, not yours."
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
    call = CALL.read(record["call"])
    link.choose_function([record["function"]], {})
    answer = link.call(call)
    value = answer.value
    if isinstance(value, tuple) and value:
        value = " ".join(map(str, value)) if answer.stopped else value[0]
    text = str(value) if answer.returned else f"{call.input_text}\n{describe_failure(answer).message}"
    return Rerun(text, link.record[-1]["digest"] == record["digest"])
