"""Write the reports and uploads after each decision, in another process, so that nobody waits for them."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from grader.appeals import open_results
from grader.marking.errors import SetupError


class Publisher:
    def __init__(self, folder: Path) -> None:
        self.lines: list[str] = []  # the marking's notes and the steps of the upload
        self.fault = ""
        self._folder = folder
        self._writer = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._writer.shutdown()

    @property
    def is_behind(self) -> bool:
        return bool(self._latest and not self._latest.done())

    def ask(self) -> None:
        if self._latest:
            self._latest.cancel()  # If it has not begun, the new request does its work too.
        self._latest = self._writer.submit(self._write)

    def _write(self) -> None:
        # With -P, a student's grader.py in the current folder is not imported.
        command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
        answer = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout
        self.lines, self.fault = json.loads(answer) if answer else ([], "The process that writes them ended.")


def _publish(folder: Path) -> tuple[list[str], str]:
    """Write the reports. Returns the notes, and any fault."""
    try:
        with open_results(folder) as marked:
            published = marked.publish()
    except (SetupError, OSError) as error:
        return [], str(error)
    return [*published.results.notes, *published.upload_steps], ""


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the desk, which waits for the reports.
    if hasattr(os, "nice"):
        os.nice(19)
    print(json.dumps(_publish(Path(sys.argv[1]))))
