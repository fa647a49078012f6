"""One child process: start it, exchange messages with it under limits, end it."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from grader.marking.containment import Level

Message = dict[str, Any]

_MEGABYTE = 2**20
_POLL_SECONDS = 0.02
_START_SECONDS = 120
_LAST_WORDS_SECONDS = 2
_LONGEST_REPLY = 16 * _MEGABYTE
_ORPHAN_CPU_SECONDS = 900  # above any problem's total; ends a child whose marker was killed

_RUNNERS_FOLDER = str(Path(__file__).parent.with_name("student"))
# The runner is imported as a package of its own, then taken off the path and out of sys.modules.
_BOOT = """import sys
sys.path.append(sys.argv.pop())
from runner.main import main
sys.path.pop()
for name in [name for name in sys.modules if name.split(".")[0] == "runner"]: del sys.modules[name]
main()"""


@dataclass(frozen=True)
class Limits:
    """Per call. Each call names its own CPU time, which `cpu_factor` scales."""

    cpu_factor: float = 1
    waiting_seconds: float = 3  # wall time spent neither running nor queueing for a core
    memory_bytes: int = 1024 * _MEGABYTE
    output_bytes: int = 64 * _MEGABYTE
    file_bytes: int = 128 * _MEGABYTE
    containment: Level | None = None  # None: the strongest that works here


class MarkerFault(Exception):
    """Something went wrong that is not the student's doing."""


class Cancelled(Exception):
    """The run is being abandoned, after Ctrl-C."""


class Child:
    def __init__(self, folder: Path, limits: Limits, cancel: threading.Event) -> None:
        self._limits = limits
        self._cancel = cancel
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=1)
        self.alive = True
        self.cpu_seconds = self.waiting_seconds = self._start_up_seconds = 0.0
        self._process = _start(folder)
        self._meter = psutil.Process(self._process.pid)
        threading.Thread(target=self._listen, daemon=True).start()
        caps = {"memory": limits.memory_bytes, "output": limits.output_bytes, "file": limits.file_bytes}
        self._send({**caps, "cpu": _ORPHAN_CPU_SECONDS})
        if self._receive(_START_SECONDS) != {"outcome": "ready"}:
            self.close()
            raise MarkerFault(f"Python could not be started (exit status {self._process.returncode})")
        self._start_up_seconds = self._read_cpu_clock()

    def ask(self, request: Message, cpu_seconds: float) -> Message:
        """The reply; or, if there is none within the limits, an outcome that says which limit it was."""
        cpu_limit = self.cpu_seconds + cpu_seconds
        waiting_limit = self.waiting_seconds + self._limits.waiting_seconds
        self._send(request)
        while True:
            cpu_before, started = self.cpu_seconds, time.monotonic()
            reply = self._receive(_POLL_SECONDS)
            self.cpu_seconds = max(cpu_before, self._read_cpu_clock())
            if self._cancel.is_set():
                raise Cancelled
            if reply is not None:
                if reply["outcome"] not in ("returned", "raised"):
                    self.close()
                return reply
            with contextlib.suppress(psutil.Error):
                if self.cpu_seconds == cpu_before and self._is_asleep():
                    # Capped, so that a laptop's suspend is not counted against the student.
                    self.waiting_seconds += min(time.monotonic() - started, 2 * _POLL_SECONDS)
                if self._meter.memory_info().rss > self._limits.memory_bytes:
                    return self._stop("out-of-memory")
            if self.cpu_seconds > cpu_limit:
                return self._stop("out-of-time")
            if self.waiting_seconds > waiting_limit:
                return self._stop("waiting")

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()

    def _stop(self, outcome: str) -> Message:
        """Ask the runner where the student's code is, then end it."""
        last_words = None
        if sys.platform != "win32":
            with contextlib.suppress(psutil.Error):
                self._meter.send_signal(signal.SIGALRM)
                last_words = self._receive(_LAST_WORDS_SECONDS)
        self.close()
        return {"outcome": outcome, "where": (last_words or {}).get("where")}

    def _read_cpu_clock(self) -> float:
        try:
            return float(sum(self._meter.cpu_times()[:4])) - self._start_up_seconds
        except psutil.Error:
            return self.cpu_seconds

    def _is_asleep(self) -> bool:
        """Waiting for a core or for the disk is the machine's doing. Windows cannot tell them apart."""
        busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return sys.platform == "win32" or self._meter.status() not in busy

    def _send(self, message: Message) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # a dead child shows as the end of its replies
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, seconds: float) -> Message | None:
        try:
            line = self._replies.get(timeout=seconds)
        except queue.Empty:
            return None
        if not line:
            return {"outcome": "died"}
        with contextlib.suppress(ValueError, RecursionError):
            message = json.loads(line)
            if isinstance(message, dict) and isinstance(message.get("outcome"), str):
                return message
        return {"outcome": "unreadable"}

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            line = b"\n"
            while line and self.alive:
                line = pipe.readline(_LONGEST_REPLY)
                while self.alive:
                    with contextlib.suppress(queue.Full):
                        self._replies.put(line, timeout=1)
                        break


def _start(folder: Path) -> subprocess.Popen[bytes]:
    # -S and -s keep installed packages out; -I would too, but it ignores PYTHONHASHSEED.
    # In a Windows venv, sys.executable is a launcher whose CPU time is not the interpreter's.
    python = getattr(sys, "_base_executable", sys.executable)
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    try:
        return subprocess.Popen(
            [python, "-S", "-s", "-P", "-X", "utf8", "-c", _BOOT, _RUNNERS_FOLDER],
            cwd=folder,
            env={**needed, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise MarkerFault(f"Python could not be started: {error}") from error
