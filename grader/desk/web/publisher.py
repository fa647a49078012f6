"""Write the reports and uploads after each decision, in another process, so that nobody waits for them."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from grader.appeals import MarkedClass, open_results
from grader.marking.errors import ReadOnly, SetupError
from grader.marking.store.locks import lock_file


class Publisher:
    def __init__(self, marked: MarkedClass) -> None:
        self.lines: list[str] = []  # the marking's notes and the steps of the upload
        self.fault = ""
        self._folder = marked.folder
        self._asked = self._done = 0
        self._is_read_only = False
        self._news, self._closing = threading.Condition(), False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        try:
            lock_file(self._folder, "reports")
        except ReadOnly as cause:
            self.fault, self._is_read_only = str(cause), True
        else:
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_read_only:
            return
        with self._news:
            self._closing = True
            self._news.notify()
        self._thread.join()
        if self.is_behind or self.fault:
            _publish(self._folder)

    @property
    def is_behind(self) -> bool:
        return self._done < self._asked and not self._is_read_only

    def ask(self) -> None:
        with self._news:
            self._asked += 1
            self._news.notify()

    def _is_asked(self) -> bool:
        """Wait for a request. False once the desk is closing."""
        with self._news:
            self._news.wait_for(lambda: self.is_behind or self._closing)
        return not self._closing

    def _work(self) -> None:
        while self._is_asked():
            try:
                self._relay()
            except (OSError, ValueError) as error:
                self.fault = (
                    str(error) if isinstance(error, OSError) else "The process that writes them ended."
                )
                self._done = self._asked

    def _relay(self) -> None:
        """Pass each request to one process, since starting it takes longer than a small class's reports."""
        # With -P, a student's grader.py in the current folder is not imported.
        command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
        with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
            assert writer.stdin and writer.stdout
            while self._is_asked():
                asked = self._asked
                writer.stdin.write(b"\n")
                self.lines, self.fault = json.loads(writer.stdout.readline())
                self._done = asked


def _publish(folder: Path) -> list[str]:
    with open_results(folder) as marked:
        published = marked.publish()
    return [*published.results.notes, *published.upload_steps]


def _publish_when_asked(folder: Path) -> None:
    """Answer each line of input with the notes and any fault. The input ends when the desk does."""
    for _ in sys.stdin:
        try:
            answer = _publish(folder), ""
        except (SetupError, OSError) as error:
            answer = [], str(error)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the desk, which waits for the reports
    if hasattr(os, "nice"):
        os.nice(19)
    with suppress(BrokenPipeError):
        _publish_when_asked(Path(sys.argv[1]))
