"""Say on stderr how a long run is going. A short run says nothing."""

from __future__ import annotations

import sys
import threading
import time

_QUIET_SECONDS = 2
_SECONDS_BETWEEN_UPDATES = 0.5
_SECONDS_BETWEEN_LOG_LINES = 15


class Progress:
    """Shows `status`, which may be set at any time. A thread does it, so one long game shows life too."""

    def __init__(self, status: str = "") -> None:
        self.status = status
        self._width_shown = 0
        self._started = time.monotonic()
        self._done = threading.Event()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Progress:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()
        self.clear()

    def clear(self) -> None:
        with self._lock:
            if self._width_shown:
                print(f"\r{' ' * self._width_shown}\r", end="", file=sys.stderr, flush=True)
            self._width_shown = 0

    def _run(self) -> None:
        pause: float = _QUIET_SECONDS
        while not self._done.wait(pause):
            line = f"{self.status} ({time.monotonic() - self._started:.0f} s)"
            with self._lock:
                if sys.stderr.isatty():
                    print(f"\r{line:<{self._width_shown}}", end="", file=sys.stderr, flush=True)
                    self._width_shown, pause = len(line), _SECONDS_BETWEEN_UPDATES
                else:
                    print(line, file=sys.stderr, flush=True)
                    pause = _SECONDS_BETWEEN_LOG_LINES
