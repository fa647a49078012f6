"""One contained child process and its scratch folder: start it, ask it things under limits, end it."""

import contextlib
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

import psutil

from grader.marking.errors import MarkerFault
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.sandbox import wasm
from grader.marking.sandbox.containment.exposure import interpreter
from grader.marking.sandbox.containment.launch import started
from grader.marking.sandbox.meter import MOST_PROCESSES, SLOWEST_MACHINE, FamilyMeter, Meter, Usage
from grader.marking.sandbox.pythons import path_of
from grader.marking.sandbox.scratch import Scratch
from grader.student.core.link import LONGEST_REPLY, ORPHAN_CPU_SECONDS
from grader.student.runner.lab_calls import Message

_POLL_SECONDS = 0.02
_LAST_WORDS_SECONDS = 0.3  # of CPU time and waiting
_KEEPER_SECONDS = 2
_MOST_THREADS = 200
_FUEL_PER_SECOND = 60 * 10**9  # twice what a CPU second of typical code burns, and more than any measured
_SLOWEST_WASM = 20  # real CPU seconds for one of fuel. Work in the host, such as on files, burns none


class Cancelled(Exception):
    """The run is being abandoned, after Ctrl-C."""


class Child(ABC):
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
                self.scratch = Scratch(files, limits.file_bytes)
                undo.callback(self.scratch.remove)
                self.folder = str(self.scratch.path)  # as the code sees it
                self._meter = self._start(undo)
            except (OSError, psutil.Error) as error:
                raise MarkerFault(
                    f"Python could not be started: {error} (containment: {limits.containment})"
                ) from error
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

    @property
    def worked_seconds(self) -> float:
        """The work that the code has been charged for."""
        return self.cpu_seconds

    @abstractmethod
    def _start(self, undo: contextlib.ExitStack) -> Meter:
        """Start the runner, and have `undo` end it."""

    def _last_words(self) -> Message:
        """What the runner says of where the code is."""
        return {}

    def _launch(self, python: str, undo: contextlib.ExitStack) -> None:
        limits = self._limits
        caps = {"memory": limits.memory_bytes, "output": limits.output_bytes, "file": limits.file_bytes}
        caps |= {"cpu": round(ORPHAN_CPU_SECONDS * max(1, limits.cpu_factor)), "reply": LONGEST_REPLY}
        assert limits.containment
        runner = started(limits.containment, python, self.scratch.path, caps)
        self._process, self._channel = undo.enter_context(runner)

    def _poll(self, sparingly: bool = False) -> Iterator[Message | None]:
        """Yield the reply or None, every few milliseconds, with the measurements brought up to date."""
        while True:
            cpu_before, since = self.cpu_seconds, time.monotonic()
            reply = self._channel.receive(_POLL_SECONDS)
            if self._cancel.is_set():
                raise Cancelled
            # Capped, so that a laptop's suspend is not counted against the student.
            seconds = min(time.monotonic() - since, 2 * _POLL_SECONDS)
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


class BubblewrapChild(Child):
    """One of this machine's Pythons. The code is charged for its CPU time."""

    def _start(self, undo: contextlib.ExitStack) -> Meter:
        self._launch(path_of(self._limits.python), undo)
        meter = FamilyMeter(self._process.pid)
        undo.callback(self._kill_students_processes, meter)
        return meter

    def _last_words(self) -> Message:
        with contextlib.suppress(psutil.Error):
            self._meter.runner.send_signal(signal.SIGALRM)
        limit = self.cpu_seconds + self.waiting_seconds + _LAST_WORDS_SECONDS
        wall_limit = self._wall_seconds + SLOWEST_MACHINE * _LAST_WORDS_SECONDS
        for reply in self._poll():
            out_of_time = self.cpu_seconds + self.waiting_seconds > limit or self._wall_seconds > wall_limit
            if reply or out_of_time or self._excess():
                break
        return reply or {}

    def _kill_students_processes(self, meter: FamilyMeter) -> None:
        """Kill the code's processes. Unless they may be multiplying, wait for the keeper to reap them."""
        if meter.kill_all() <= MOST_PROCESSES:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_KEEPER_SECONDS)


class WasmChild(Child):
    """Python in WebAssembly. The code is charged for fuel, which counts instructions. A clock backs it."""

    _fuel_burnt = 0

    @property
    def worked_seconds(self) -> float:
        return max(self._fuel_burnt / _FUEL_PER_SECOND, self.cpu_seconds / _SLOWEST_WASM)

    def ask(self, request: Message, cpu_seconds: float, mid_game: bool = False) -> Message:
        fuel = round(cpu_seconds * _FUEL_PER_SECOND)
        reply = super().ask({**request, "fuel": fuel}, cpu_seconds * _SLOWEST_WASM, mid_game)
        self._fuel_burnt += reply.pop("fuel", 0)
        return reply

    def _start(self, undo: contextlib.ExitStack) -> Meter:
        self.folder = wasm.FOLDER
        self._launch(interpreter(), undo)
        return Meter(self._process.pid)


def start_child(files: Mapping[str, bytes], limits: Limits, cancel: threading.Event) -> Child:
    return (WasmChild if limits.containment == Level.WASM else BubblewrapChild)(files, limits, cancel)
