"""Write the reports and uploads after each decision, in another process, so that nobody waits for them."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from grader.appeals import open_results
from grader.marking.errors import SetupError

_SECONDS_BETWEEN_TRIES = 3


class Publisher:
    def __init__(self, folder: Path) -> None:
        self.lines: list[str] = []  # the marking's notes and the steps of the upload
        self.fault = ""
        self._folder, self._next_try = folder, 0.0
        self._writer = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._writer.shutdown()
        if self.fault and (fault := _publish(self._folder)[1]):
            print(f"The grades are NOT up to date: {fault}", file=sys.stderr)

    @property
    def is_behind(self) -> bool:
        return bool(self._latest and not self._latest.done())

    def ask(self) -> None:
        if self._latest:
            self._latest.cancel()  # If it has not begun, the new request does its work too.
        self._latest = self._writer.submit(self._write)

    def retry(self) -> None:
        if self.fault and not self.is_behind and time.monotonic() > self._next_try:
            self.ask()

    def _write(self) -> None:
        # With -P, a student's grader.py in the current folder is not imported.
        command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
        try:
            self.lines, self.fault = json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))
        except (OSError, ValueError, subprocess.CalledProcessError):
            self.lines, self.fault = [], "The process that writes them failed."
        self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES


def _publish(folder: Path) -> tuple[list[str], str]:
    """Write the reports. Returns the notes, and any fault."""
    try:
        with open_results(folder) as marked:
            published = marked.publish()
    except SetupError as error:
        return [], str(error)
    except OSError as error:
        return [], f"{error.filename2 or error.filename or folder}: {error.strerror}."
    return [*published.results.notes, *published.upload_steps], ""


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the desk, which waits for the reports.
    if hasattr(os, "nice"):
        os.nice(19)
    print(json.dumps(_publish(Path(sys.argv[1]))))
