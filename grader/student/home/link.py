"""The link that `check` uses: the marker's runner in a plain child process, timed by the clock."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from grader.student.core.answer import place_in
from grader.student.core.link import LONGEST_REPLY, ORPHAN_CPU_SECONDS, Link, is_mid_game
from grader.student.core.plan import Plan
from grader.student.runner.lab_calls import Message

_CLOCK_ALLOWANCE = 2  # the marker counts CPU time, and a busy laptop's clock runs ahead of that
_START_SECONDS = 60
_LAST_WORDS_SECONDS = 1
_RUNNERS_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_BOOT = "import sys; sys.path.append(sys.argv.pop()); from runner.main import main; sys.path.pop(); main()"


class HomeLink(Link):
    def __init__(
        self, files: Mapping[str, bytes], module: str, plan: Plan, supplied: Mapping[str, bytes]
    ) -> None:
        super().__init__(files, module, plan.reader, plan.cpu_factor)
        self._plan = plan
        self._supplied = supplied
        self._child: subprocess.Popen[bytes] | None = None

    def end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(OSError), child:  # which closes its pipes, and waits for it
                child.kill()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        child = self._child or self._start()
        started = time.monotonic()
        try:
            reply = self._ask(child, request, cpu_seconds * _CLOCK_ALLOWANCE)
        except KeyboardInterrupt:  # Ctrl-C reaches the child too, whose reply has the line.
            if place := place_in(self._last_line(), self.files):
                print(f"\nYour code was at {place.part}", file=sys.stderr)
            raise
        took = time.monotonic() - started
        self.seconds_used += took / _CLOCK_ALLOWANCE / self.cpu_factor
        if reply is None:
            reply = {"outcome": "out-of-time"}
            if sys.platform != "win32":  # which has no signal to interrupt the code, and get its line
                child.send_signal(signal.SIGALRM)
                reply["where"] = self._last_line()
        elif took > cpu_seconds and not is_mid_game(request):
            limit = f"When we mark, we stop it after {cpu_seconds:.1f} seconds."
            self.advise("slow", f"One case or game took {took:.1f} seconds here. {limit}")
        if reply["outcome"] not in ("returned", "raised"):
            self.end_child()
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="pacgrade-"))
        for name, source in {**self.files, **self._supplied}.items():
            Path(self._folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self._folder, name).write_bytes(source)
        # -S and -s keep installed packages out, as at marking. A Windows venv's own executable is a
        # launcher, and ending it would leave the interpreter running.
        python = getattr(sys, "_base_executable", sys.executable)
        withheld = ("PYTHON", "PACGRADE")  # an instructor may run `check` with a platform's token set
        environment = {name: value for name, value in os.environ.items() if not name.startswith(withheld)}
        child = self._child = subprocess.Popen(
            [python, "-S", "-s", "-X", "utf8", "-c", _BOOT, _RUNNERS_FOLDER],
            cwd=self._folder,
            env={**environment, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        pipe, child.stdout = child.stdout, None  # it is the listener's to close
        threading.Thread(target=_listen, args=[pipe, self._replies], daemon=True).start()
        plan, limits = self._plan, {"cpu": ORPHAN_CPU_SECONDS, "reply": LONGEST_REPLY}
        limits |= {"memory": plan.memory_bytes, "output": plan.output_bytes, "file": plan.file_bytes}
        if self._ask(child, limits, _START_SECONDS) != {"outcome": "ready"}:
            self.end_child()
            raise OSError(f"a second Python could not be started from {python}")
        return child

    def _ask(self, child: subprocess.Popen[bytes], request: Message, seconds: float) -> Message | None:
        assert child.stdin
        with contextlib.suppress(OSError, ValueError):  # a dead child shows as the end of its replies
            child.stdin.write(json.dumps(request).encode() + b"\n")
            child.stdin.flush()
        return self._receive(seconds)

    def _last_line(self) -> object:
        """Where the code was when it was interrupted."""
        return (self._receive(_LAST_WORDS_SECONDS) or {}).get("where")

    def _receive(self, seconds: float) -> Message | None:
        """The reply, or None if it does not come in time."""
        try:
            return dict(json.loads(self._replies.get(timeout=seconds)))
        except queue.Empty:
            return None
        except ValueError:
            return {"outcome": "died"}


def _listen(pipe: IO[bytes], replies: queue.SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")
