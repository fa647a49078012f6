"""How fast a class is marked: `python -m benchmarks.speed [PARTS] [--source FOLDER]`. Linux only.

The class is made by repeating the submissions in FOLDER, or those of the example class.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.real_class import Originals, original_of, read_originals, write_download
from grader import workflow
from grader.course_files import SOLUTIONS
from grader.marking.judging.assignment import Assignment
from grader.marking.judging.jobs import Job, Start, Threads
from grader.marking.limits import Limits

_SECRET = "benchmark"
_COMMAND = [sys.executable, "-c", "from grader.start import main; main()"]
_BUSY = [sys.executable, "-c", "for _ in range(10**8): pass"]
_SMALL, _LARGE = 200, 2000


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    cpu_seconds: float  # the marker's and its children's
    megabytes: float  # the marker's peak
    students_seconds: list[float]  # inside each student's code


def mark(source: Path, out: Path, *options: str) -> Run:
    """With the real command."""
    arguments = ["mark", str(source), "--out", str(out), "--secret", _SECRET, *options]
    started, peak = time.monotonic(), 0
    marker = subprocess.Popen([*_COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not (ended := os.wait4(marker.pid, os.WNOHANG))[0]:
        status = Path(f"/proc/{marker.pid}/status").read_text()  # wait4's own peak includes the children's
        peak = max([peak, *(int(line.split()[1]) for line in status.splitlines() if line[:6] == "VmHWM:")])
        time.sleep(0.02)
    wall_seconds, marker.returncode = time.monotonic() - started, ended[1]
    if marker.returncode:
        sys.exit(f"pacgrade {' '.join(arguments)} failed.")
    students = json.loads((out / "results.json").read_bytes())["students"]
    seconds = [sum(problem["cpu_seconds"] for problem in each["problems"].values()) for each in students]
    return Run(wall_seconds, sum(ended[2][:2]), peak / 1024, seconds)


def measure_overhead(originals: Originals, scratch: Path) -> None:
    download = write_download(scratch / "twenty.zip", originals, 20)
    one, two = (mark(download, scratch / f"jobs-{jobs}", "--jobs", str(jobs)) for jobs in (1, 2))
    each = ", ".join(f"{seconds:.1f}" for seconds in one.students_seconds[: len(originals)])
    inside = sum(one.students_seconds)
    print(
        f"20 students, one job: {one.wall_seconds:.0f} s, {one.wall_seconds / inside:.2f} times the "
        f"{inside:.0f} CPU seconds in their code.\n"
        f"Two jobs: {two.wall_seconds:.0f} s, {one.wall_seconds / two.wall_seconds:.2f} times as fast "
        f"({sum(two.students_seconds):.0f} CPU seconds in their code). "
        f"Two empty loops run {2 * _seconds_busy(1) / _seconds_busy(2):.2f} times as fast as one here.\n"
        f"CPU seconds in each original's code: {each}; "
        f"the class's median is {median(one.students_seconds):.1f}."
    )


def _seconds_busy(processes: int) -> float:
    started = time.monotonic()
    for process in [subprocess.Popen(_BUSY) for _ in range(processes)]:
        process.wait()
    return time.monotonic() - started


def measure_model(originals: Originals, scratch: Path) -> None:
    run = mark(SOLUTIONS, scratch / "model", "--jobs", "1")
    print(
        f"The model answer: {run.students_seconds[0]:.1f} CPU seconds in its code, "
        f"{run.cpu_seconds:.1f} for the whole command."
    )


def measure_growth(originals: Originals, scratch: Path) -> None:
    """Every student's code is really run, but on one problem, so that 2,000 take minutes."""
    for size in (_SMALL, _LARGE):
        download = write_download(scratch / f"{size}.zip", originals, size)
        _print_size("P1 marked", size, mark(download, scratch / f"p1-{size}", "--only", "p1"))


def measure_again(originals: Originals, scratch: Path) -> None:
    """All six problems and every output. To save hours, the first marking gives copies one verdict."""
    workers = _OneRunForAllCopies(os.cpu_count() or 1)
    for size in (_SMALL, _LARGE):
        download, out = write_download(scratch / f"{size}.zip", originals, size), scratch / f"again-{size}"
        workflow.mark(download, out, secret=_SECRET, jobs=workers)
        _print_size("Unchanged, marked again", size, mark(download, out))


def _print_size(label: str, size: int, run: Run) -> None:
    each = f"{1000 * run.cpu_seconds / size:.1f} ms each"
    print(f"{label}, {size:,} students: {run.cpu_seconds:.1f} CPU seconds, {each}, {run.megabytes:.0f} MB.")


@dataclass(frozen=True)
class _OneRunForAllCopies(Threads):
    firsts: dict[tuple[str, str], Future[Any]] = field(default_factory=dict)

    @contextmanager
    def working_on(self, assignment: Assignment, limits: Limits) -> Iterator[Start]:
        def follow(job: Job) -> Future[Any]:
            key = job.problem.id, original_of(job.files)
            self.firsts[key] = self.firsts.get(key) or start(job)
            future: Future[Any] = Future()
            self.firsts[key].add_done_callback(lambda done: future.set_result(done.result()))
            return future

        with super().working_on(assignment, limits) as start:
            yield follow


def main() -> None:
    parts = {
        "overhead": measure_overhead,
        "model": measure_model,
        "again": measure_again,
        "growth": measure_growth,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--source", type=Path, help="a folder of submissions")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error(f"choose from {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as scratch:
        originals = read_originals(arguments.source, Path(scratch))
        for name in arguments.parts or parts:
            parts[name](originals, Path(scratch))


if __name__ == "__main__":
    main()
