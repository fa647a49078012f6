"""Write the reports and mark students again in other processes, so that nobody at the desk waits."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from grader.appeals import open_results
from grader.marking.errors import SetupError
from grader.reports.wording import total
from grader.workflow.remarking import judge_as

_SECONDS_BETWEEN_TRIES = 3


@dataclass
class Task:
    """Marking a student as an edition, or with none just again. With no student, writing the reports."""

    student: str = ""
    edition: str = ""
    process: subprocess.Popen[bytes] | None = None  # None while it waits for its turn
    fraction: float = 0
    lines: list[str] = field(default_factory=list)  # what came of it
    fault: str = ""
    ended: float | None = None  # by the monotonic clock


class Background:
    """Runs one task of each kind at a time."""

    def __init__(self, folder: Path) -> None:
        self.reports = Task()  # the latest to be asked for
        self.written = Task(ended=0)  # the latest to end
        self.markings: dict[str, Task] = {}  # by student, until someone dismisses them
        self.markings_ended = 0
        self._folder, self._is_closing = folder, False
        self._writer, self._marker = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def close(self) -> None:
        """Stop any marking, which keeps the jobs that it finished, and wait for the reports."""
        self._is_closing = True
        for task in self.markings.values():
            if task.process:
                task.process.terminate()
        self._marker.shutdown(cancel_futures=True)
        self._writer.shutdown()
        if self.written.fault and (fault := _perform(self._folder, "", "").get("fault")):
            print(f"The grades are NOT up to date: {fault}", file=sys.stderr)

    @property
    def is_behind(self) -> bool:
        return any(task.ended is None for task in (*self.markings.values(), self.reports))

    def is_marking(self, student: str) -> bool:
        return student in self.markings and self.markings[student].ended is None

    def publish(self) -> None:
        self.reports = Task()
        self._writer.submit(self._write, self.reports)

    def retry(self) -> None:
        if self.reports.fault and time.monotonic() - (self.reports.ended or 0) > _SECONDS_BETWEEN_TRIES:
            self.publish()

    def mark(self, student: str, edition: str) -> None:
        self.markings[student] = Task(student, edition)
        self._marker.submit(self._mark, self.markings[student])

    def _write(self, task: Task) -> None:
        if task is self.reports:  # Otherwise a later request does its work too.
            self._run(task)
            self.written, task.ended = task, time.monotonic()

    def _mark(self, task: Task) -> None:
        self._run(task)
        self.markings_ended += 1
        self.publish()
        task.ended = time.monotonic()

    def _run(self, task: Task) -> None:
        # With -P, a student's grader.py in the current folder is not imported.
        command = [sys.executable, "-P", "-m", __name__, str(self._folder), task.student, task.edition]
        try:
            # In a session of its own, it leaves Ctrl-C to the desk.
            with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as task.process:
                if task.student and self._is_closing:
                    task.process.terminate()
                for line in task.process.stdout or ():
                    vars(task).update(json.loads(line))
        except (OSError, ValueError) as error:
            task.fault = str(error)
        if task.process and task.process.returncode:
            task.fault = "The process that does this failed. The desk's terminal may say why."


def _perform(folder: Path, student: str, edition: str) -> dict[str, object]:
    """Do a task. Returns its `lines` or its `fault`."""
    try:
        with open_results(folder) as marked:
            if not student:
                published = marked.publish()
                return {"lines": [*published.results.notes, *published.upload_steps]}
            entry, cores = marked.find(student), os.cpu_count() or 1
            if not edition:
                return {"lines": marked.remark(entry, None, cores, lambda done: _tell(fraction=done))}
            judge_as(marked, entry, edition, cores, lambda done: _tell(fraction=done))
            return {"lines": [f"Total now: {total(marked.result(marked.find(student)))}."]}
    except SetupError as error:
        return {"fault": str(error)}
    except OSError as error:
        return {"fault": f"{error.filename2 or error.filename or folder}: {error.strerror}."}


def _tell(**fields: object) -> None:
    """Set fields of the desk's `Task`."""
    print(json.dumps(fields), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the students' code is ended too
    if not sys.argv[2] and hasattr(os, "nice"):
        os.nice(19)
    try:
        with redirect_stdout(sys.stderr):  # A lab's own code may print.
            _tell(**_perform(Path(sys.argv[1]), *sys.argv[2:]))
    except (KeyboardInterrupt, BrokenPipeError):  # The desk has stopped, or was killed.
        sys.exit(1)
