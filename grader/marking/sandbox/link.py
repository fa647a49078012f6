"""The link that the marker uses: a contained child process, timed by its CPU."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from grader.marking.calls import Calls, call_record
from grader.marking.limits import Limits
from grader.marking.sandbox.child import Child
from grader.student.core.answer import Answer, read_answer
from grader.student.core.finding import Place
from grader.student.core.link import Call, Link, is_mid_game
from grader.student.runner.lab_calls import Message

_MOST_CRASHES = 3
_MOST_REQUESTS_KEPT = 2000  # of one game


@dataclass(frozen=True)
class Crash:
    """The first time that the code raised some error at some line."""

    answer: Answer  # with the error's text, even of a hidden case
    requests: tuple[tuple[Message, float], ...]  # that lead to it, each with its limit. Empty if too many
    place: Place | None  # as far as the student may be told


class ContainedLink(Link):
    """Runs requests in a contained child, counts their CPU time and keeps a record of each call."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        module: str,
        reader: Sequence[str] | None,
        limits: Limits,
        cancel: threading.Event,
        supplied: Mapping[str, bytes] | None = None,
    ) -> None:
        super().__init__(files, module, reader, limits.cpu_factor)
        self.record: Calls = []  # of each case or game, so that it can be run again and compared
        self.cpu_seconds = 0.0
        self.limits = limits
        self.cancel = cancel
        self.supplied = supplied or {}
        self.crashes: list[Crash] = []
        self._child: Child | None = None
        self._game: list[tuple[Message, float]] = []

    def call(self, call: Call) -> Answer:
        answer = super().call(call)
        self.record.append(call_record(self, call, answer))
        return answer

    def end_child(self) -> None:
        if self._child:
            self._child.close()

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        if not (self._child and self._child.alive):
            self._child = Child({**self.files, **self.supplied}, self.limits, self.cancel)
            self._folder = str(self._child.scratch.path)
        child = self._child
        cpu_before, waiting_before = child.cpu_seconds, child.waiting_seconds
        reply = child.ask(request, cpu_seconds, is_mid_game(request))
        cpu, waiting = child.cpu_seconds - cpu_before, child.waiting_seconds - waiting_before
        self.cpu_seconds += cpu
        self.seconds_used += (cpu + waiting) / self.cpu_factor
        self._note(request, cpu_seconds, reply)
        return reply

    def _note(self, request: Message, cpu_seconds: float, reply: Message) -> None:
        if request["do"] != "call":
            self._game = [(request, cpu_seconds)]
        elif 0 < len(self._game) < _MOST_REQUESTS_KEPT:
            self._game.append((request, cpu_seconds))
        else:
            self._game = []
        if reply["outcome"] in ("raised", "too-many-processes") and len(self.crashes) < _MOST_CRASHES:
            answer = read_answer(reply, self.files, cpu_seconds, self._folder)
            if (answer.error, answer.place) not in [(c.answer.error, c.answer.place) for c in self.crashes]:
                place = None if self._child_saw_hidden else answer.place
                self.crashes.append(Crash(answer, tuple(self._game), place))

    def repeat(self, crash: Crash, python: str) -> Answer:
        """Send the requests that led to a crash again, to another version of Python."""
        child = Child({**self.files, **self.supplied}, replace(self.limits, python=python), self.cancel)
        with closing(child):
            for request, cpu_seconds in crash.requests:
                reply = child.ask(request, cpu_seconds, is_mid_game(request))
                if reply["outcome"] != "returned":
                    break
        self.cpu_seconds += child.cpu_seconds
        return read_answer(reply, self.files, cpu_seconds, str(child.scratch.path))
