"""Answer requests, one line of JSON each, on a channel that is not the student's stdin or stdout."""

from __future__ import annotations

import contextlib
import io
import os
import signal
import site
import sys
from collections.abc import Callable, Iterable
from json import dumps, loads
from types import FrameType

from . import loading
from .calling import answer
from .lab_calls import Message
from .watching import CountedStream, OutputCounter, Stack, student_stack, threads_left_running, where_it_stays

_SAMPLES = 12
_SECONDS_BETWEEN_SAMPLES = 0.007
_MOST_OPEN_FILES = 1024
_BUFFER_BYTES = 8192  # Python 3.14's own is so large that much printing would go uncounted.


def main() -> None:
    requests, replies = _take_over_pipes()
    limits = loads(requests.readline())

    def write(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    _limit_resources(limits)
    serve(limits, requests, write)


def serve(limits: Message, requests: Iterable[bytes | str], write: Callable[[bytes], None]) -> None:
    def send(message: Message) -> None:
        write(_encode(message, limits.get("reply", sys.maxsize)))

    def give_up(outcome: str, samples: list[Stack]) -> None:
        """Say where the code is, and exit. An exception could be swallowed by the student's `except:`."""
        try:
            send({"outcome": outcome, "where": where_it_stays(samples)})
        finally:
            os._exit(0)

    def on_flood() -> None:
        give_up("too-much-output", [student_stack(sys._getframe())])

    samples: list[Stack] = []

    def on_stop_signal(number: int, frame: FrameType | None) -> None:
        samples.append(student_stack(frame))
        if len(samples) == _SAMPLES:
            give_up("stopped", samples)
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_SAMPLES)

    site.setquit()
    loading.install()
    send({"outcome": "ready"})

    recursion_limit = sys.getrecursionlimit()
    for line in requests:
        request = loads(line)
        if request["do"] != "call":  # each game finds the interpreter as the first did
            sys.setrecursionlimit(recursion_limit)
            if hasattr(signal, "SIGALRM"):
                signal.signal(signal.SIGALRM, on_stop_signal)
            counter = OutputCounter(limits["output"], on_flood)
            _replace_standard_streams(counter)
        reply = answer(request)
        extras = {"printed": counter.size, "left_running": threads_left_running()}
        send({**reply, **{name: value for name, value in extras.items() if value}})
    os._exit(0)  # without waiting for the student's threads


def _encode(message: Message, longest: int) -> bytes:
    with contextlib.suppress(MemoryError, ValueError):
        line = dumps(message, separators=(",", ":")).encode() + b"\n"
        if len(line) <= longest:
            return line
    return b'{"outcome": "too-large"}\n'


def _replace_standard_streams(counter: OutputCounter) -> None:
    """Count and discard what is printed. `__stdout__` keeps a stream open when the code wraps its buffer."""
    streams: dict[str, object] = {"stdin": io.TextIOWrapper(io.BytesIO(), "utf-8")}
    for descriptor, name in enumerate(("stdout", "stderr"), 1):
        buffer = io.BufferedWriter(CountedStream(counter, descriptor), _BUFFER_BYTES)
        streams[name] = io.TextIOWrapper(buffer, "utf-8", "replace")
    for name, stream in streams.items():
        vars(sys).update({name: stream, f"__{name}__": stream})


def _take_over_pipes() -> tuple[io.BufferedReader, io.BufferedWriter]:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(nowhere, standard_stream)

    def let_go() -> None:
        """Disconnect a forked copy of the runner, which must not answer too."""
        with contextlib.suppress(OSError, ValueError):
            for pipe in (requests, replies):
                os.dup2(nowhere, pipe.fileno())

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=let_go)
    return requests, replies


def _limit_resources(limits: Message) -> None:
    """Set the system's own limits. They act sooner than the parent's, and hold if the parent dies."""
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_AS, limits["memory"]),
        (resource.RLIMIT_FSIZE, limits["file"]),
        (resource.RLIMIT_CPU, limits["cpu"]),
        (resource.RLIMIT_NOFILE, _MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # macOS refuses some; a lower limit may be in force
            resource.setrlimit(kind, (most, most))
