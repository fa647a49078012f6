"""Write the reports and uploads after each decision, in another process, so that nobody waits for them."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Self

from grader.appeals import MarkedClass, open_results
from grader.marking.errors import SetupError


class Publisher:
    def __init__(self, marked: MarkedClass) -> None:
        self.lines: list[str] = []  # the marking's notes and the steps of the upload
        self.fault = ""
        self._folder = marked.folder
        self._asked = self._done = 0
        self._wake, self._closing = threading.Event(), False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        if self.is_behind or self.fault:  # Ctrl-C also ends the other process
            _publish(self._folder)

    @property
    def is_behind(self) -> bool:
        return self._done < self._asked

    def ask(self) -> None:
        self._asked += 1
        self._wake.set()

    def _work(self) -> None:
        # With -P, a student's grader.py in the current folder is not imported.
        command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(self._folder)]
        while self._wake.wait():
            self._wake.clear()
            if self._closing:
                return
            asked = self._asked
            try:
                run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
                self.fault = (run.stderr.strip()[-500:] or "It was stopped.") if run.returncode else ""
                self.lines = run.stdout.strip().splitlines()
            except OSError as error:
                self.fault = str(error)
            self._done = asked


def _publish(folder: Path) -> list[str]:
    with open_results(folder) as marked:
        published = marked.publish()
    return [*published.results.notes, *published.upload_steps]


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        print("\n".join(_publish(Path(sys.argv[1]))))
    except (SetupError, OSError) as error:
        sys.exit(str(error))
