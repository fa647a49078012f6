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
        self._child: _PlainChild | None = None

    def end_child(self) -> None:
        if self._child:
            self._child.close()
            shutil.rmtree(self._folder, ignore_errors=True)
        self._child = None

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        child = self._child = self._child or self._start()
        started = time.monotonic()
        reply = child.ask(request, cpu_seconds * _CLOCK_ALLOWANCE)
        took = time.monotonic() - started
        self.seconds_used += took / _CLOCK_ALLOWANCE / self.cpu_factor
        if reply is None:
            reply = {"outcome": "out-of-time", "where": child.where_it_is()}
        elif took > cpu_seconds and not is_mid_game(request):
            limit = f"When we mark, we stop it after {cpu_seconds:.1f} seconds."
            self.advise("slow", f"One case or game took {took:.1f} seconds here. {limit}")
        if reply["outcome"] not in ("returned", "raised"):
            self.end_child()
        return reply

    def _start(self) -> _PlainChild:
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="pacgrade-"))
        for name, source in {**self.files, **self._supplied}.items():
            path = os.path.join(self._folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(source)
        return _PlainChild(self._folder, self._plan)


class _PlainChild:
    def __init__(self, folder: str, plan: Plan) -> None:
        # -S and -s keep installed packages out, as at marking. A Windows venv's own executable is a
        # launcher, and ending it would leave the interpreter running.
        python = getattr(sys, "_base_executable", sys.executable)
        withheld = ("PYTHON", "PACGRADE")  # an instructor may run `check` with a platform's token set
        environment = {name: value for name, value in os.environ.items() if not name.startswith(withheld)}
        self._process = subprocess.Popen(
            [python, "-S", "-s", "-X", "utf8", "-c", _BOOT, _RUNNERS_FOLDER],
            cwd=folder,
            env={**environment, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        limits = {"memory": plan.memory_bytes, "output": plan.output_bytes, "file": plan.file_bytes}
        limits |= {"cpu": ORPHAN_CPU_SECONDS, "reply": LONGEST_REPLY}
        if self.ask(limits, _START_SECONDS) != {"outcome": "ready"}:
            self.close()
            raise OSError(f"a second Python could not be started from {python}")

    def ask(self, request: Message, seconds: float) -> Message | None:
        """The reply, or None if it does not come in time."""
        assert self._process.stdin
        with contextlib.suppress(OSError):  # a dead child shows as the end of its replies
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        return self._receive(seconds)

    def where_it_is(self) -> object:
        """Interrupt the running code, and get its file and line. Windows has no signal for that."""
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGALRM)
            return (self._receive(_LAST_WORDS_SECONDS) or {}).get("where")
        return None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()

    def _receive(self, seconds: float) -> Message | None:
        try:
            return dict(json.loads(self._replies.get(timeout=seconds)))
        except queue.Empty:
            return None
        except ValueError:
            return {"outcome": "died"}

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                self._replies.put(line)
        self._replies.put(b"")
