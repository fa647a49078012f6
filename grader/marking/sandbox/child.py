"""One contained child process and its scratch folder: start it, ask it things under limits, end it."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping

import psutil

from grader.marking.errors import MarkerFault
from grader.marking.limits import Limits
from grader.marking.sandbox.channel import Channel
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.containment.exposure import last_line
from grader.marking.sandbox.containment.launch import launch
from grader.marking.sandbox.meter import MOST_PROCESSES, SLOWEST_MACHINE, Meter, Usage
from grader.marking.sandbox.pythons import path_of
from grader.marking.sandbox.scratch import Scratch
from grader.student.core.link import LONGEST_REPLY, ORPHAN_CPU_SECONDS
from grader.student.runner.lab_calls import Message

_MEGABYTE = 2**20
_POLL_SECONDS = 0.02
_START_SECONDS = 120
_LAST_WORDS_SECONDS = 0.3  # of CPU time and waiting
_KEEPER_SECONDS = 2
_MOST_THREADS = 200


class Cancelled(Exception):
    """The run is being abandoned, after Ctrl-C."""


class Child:
    """A running child. MarkerFault is raised only before any student's code has run, so none can cause it."""

    def __init__(self, files: Mapping[str, bytes], limits: Limits, cancel: threading.Event) -> None:
        self._limits = limits
        self._cancel = cancel
        self.alive = True
        self.cpu_seconds = self.waiting_seconds = self._wall_seconds = self._measured_at = 0.0
        self._usage = Usage()
        self._bytes_written = 0
        with contextlib.ExitStack() as undo:
            try:
                self._start(files, undo)
            except (OSError, psutil.Error) as error:
                raise MarkerFault(f"Python could not be started: {error}") from error
            self._undo = undo.pop_all()

    def ask(self, request: Message, cpu_seconds: float, mid_game: bool = False) -> Message:
        """Send a request, and return the reply or else an outcome that names the limit that was reached.

        Requests made `mid_game` are many and small, and the next needs what this one leaves in memory.
        """
        cpu_limit = self.cpu_seconds + cpu_seconds
        waiting_limit = self.waiting_seconds + self._limits.waiting_seconds
        wall_limit = self._wall_seconds + SLOWEST_MACHINE * (cpu_seconds + self._limits.waiting_seconds)
        self._channel.send(request)
        replies = self._poll(sparingly=mid_game)
        while (reply := next(replies)) is None:
            if excess := self._excess():
                return self._stop(excess)
            if self.cpu_seconds > cpu_limit:
                return self._stop("out-of-time")
            if self.waiting_seconds > waiting_limit or self._wall_seconds > wall_limit:
                return self._stop("waiting")
        if excess := self._excess():
            reply = {"outcome": excess}
        if self._usage.processes > 1:
            reply["left_running"] = True
        is_burden = not mid_game and self._would_burden_next_call(reply)
        if is_burden or reply["outcome"] not in ("returned", "raised"):
            self.close()
        return reply

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._undo.close()

    def _start(self, files: Mapping[str, bytes], undo: contextlib.ExitStack) -> None:
        limits = self._limits
        level = limits.containment or choose_level()
        self.scratch = Scratch(files, limits.file_bytes)
        undo.callback(self.scratch.remove)
        process = self._process = launch(level, path_of(limits.python), self.scratch.path)
        assert process.stdin and process.stdout and process.stderr
        self._channel = Channel(process.stdin, process.stdout)
        undo.callback(self._channel.close)
        undo.callback(self._kill_group)

        caps = {"memory": limits.memory_bytes, "output": limits.output_bytes, "file": limits.file_bytes}
        cpu_seconds = round(ORPHAN_CPU_SECONDS * max(1, limits.cpu_factor))
        self._channel.send({**caps, "cpu": cpu_seconds, "reply": LONGEST_REPLY})
        with process.stderr as errors:
            if self._channel.receive(_START_SECONDS) != {"outcome": "ready"}:
                self._kill_group()
                raise OSError(f"{last_line(errors.read().decode(errors='replace'))} (containment: {level})")
        self._meter = Meter(process.pid)
        undo.callback(self._kill_students_processes)

    def _poll(self, sparingly: bool = False) -> Iterator[Message | None]:
        """Yield the reply or None, every few milliseconds, with the measurements brought up to date."""
        while True:
            cpu_before, started = self.cpu_seconds, time.monotonic()
            reply = self._channel.receive(_POLL_SECONDS)
            if self._cancel.is_set():
                raise Cancelled
            # Capped, so that a laptop's suspend is not counted against the student.
            seconds = min(time.monotonic() - started, 2 * _POLL_SECONDS)
            if not (sparingly and reply and time.monotonic() - self._measured_at < _POLL_SECONDS):
                self._measure()
            self._wall_seconds += seconds
            if reply is None and self.cpu_seconds - cpu_before < 1e-6:
                self.waiting_seconds += self._meter.time_asleep(seconds, self._channel.is_receiving)
            yield reply

    def _measure(self) -> None:
        self._usage = self._meter.read()
        self._bytes_written = self.scratch.bytes_written() + self._meter.unlinked_bytes()
        self.cpu_seconds = self._usage.cpu_seconds
        self._measured_at = time.monotonic()

    def _excess(self) -> str | None:
        if self._usage.processes > MOST_PROCESSES or self._usage.extra_threads > _MOST_THREADS:
            return "too-many-processes"
        if self._usage.memory_bytes > self._limits.memory_bytes:
            return "out-of-memory"
        return "too-much-written" if self._bytes_written >= self._limits.file_bytes else None

    def _would_burden_next_call(self, reply: Message) -> bool:
        """Whether the call left so much running, in memory or on the disk that it could fail the next."""
        return (
            self._usage.processes > 1
            or self._usage.extra_threads > 0
            or self._usage.memory_bytes > self._limits.memory_bytes / 2
            or self._bytes_written > self._limits.file_bytes / 2
            or reply.get("error") in ("MemoryError", "OSError")
        )

    def _stop(self, outcome: str) -> Message:
        """End the child. If time ran out, ask first where the code is; any other excess could still grow."""
        where = self._last_words().get("where") if outcome in ("out-of-time", "waiting") else None
        self.close()
        return {"outcome": outcome, "where": where}

    def _last_words(self) -> Message:
        if sys.platform == "win32":
            return {}
        with contextlib.suppress(psutil.Error):
            self._meter.runner.send_signal(signal.SIGALRM)
        limit = self.cpu_seconds + self.waiting_seconds + _LAST_WORDS_SECONDS
        wall_limit = self._wall_seconds + SLOWEST_MACHINE * _LAST_WORDS_SECONDS
        for reply in self._poll():
            out_of_time = self.cpu_seconds + self.waiting_seconds > limit or self._wall_seconds > wall_limit
            if reply or out_of_time or self._excess():
                break
        return reply or {}

    def _kill_students_processes(self) -> None:
        """Kill the code's processes. Unless they may be multiplying, wait for the keeper to reap them."""
        if self._meter.kill_all() <= MOST_PROCESSES:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_KEEPER_SECONDS)

    def _kill_group(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
