"""Answer requests, one line of JSON each, on a channel that is not the student's stdin or stdout."""

from __future__ import annotations

import contextlib
import io
import os
import signal
import site
import sys
from json import dumps, loads
from types import FrameType

from . import loading
from .calling import Message, answer
from .watching import Drain, Stack, student_stack, where_it_stays

_SAMPLES = 12
_SECONDS_BETWEEN_SAMPLES = 0.007


def main() -> None:
    requests, replies = _take_over_pipes()

    def send(message: Message) -> None:
        replies.write(dumps(message).encode() + b"\n")
        replies.flush()

    def give_up(outcome: str, samples: list[Stack]) -> None:
        """Exits rather than raises, which the student's own `except:` could swallow."""
        try:
            send({"outcome": outcome, "where": where_it_stays(samples)})
        finally:
            os._exit(0)

    samples: list[Stack] = []

    def on_stop_signal(number: int, frame: FrameType | None) -> None:
        samples.append(student_stack(frame))
        if len(samples) == _SAMPLES:
            give_up("stopped", samples)
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_SAMPLES)

    limits = loads(requests.readline())
    _limit_resources(limits)
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, on_stop_signal)
    site.setquit()
    loading.install()
    send({"outcome": "ready"})

    for line in requests:
        drain = Drain(limits["output"], lambda: give_up("too-much-output", [student_stack(sys._getframe())]))
        sys.stdout = sys.stderr = io.TextIOWrapper(io.BufferedWriter(drain), "utf-8", "replace")
        reply = answer(loads(line))
        send({**reply, "printed": drain.size})
    os._exit(0)  # without waiting for the student's threads


def _take_over_pipes() -> tuple[io.BufferedReader, io.BufferedWriter]:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(nowhere, standard_stream)
    return requests, replies


def _limit_resources(limits: Message) -> None:
    """The parent enforces time and memory everywhere. These act sooner, and hold if the parent dies."""
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_AS, limits["memory"]),
        (resource.RLIMIT_FSIZE, limits["file"]),
        (resource.RLIMIT_CPU, limits["cpu"]),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError, OSError):  # macOS refuses some; a lower limit may be in force
            resource.setrlimit(kind, (most, most))
