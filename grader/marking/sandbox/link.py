"""The link that the marker uses: a contained child process, timed by its CPU."""

import threading
from collections.abc import Mapping, Sequence

from grader.marking.sandbox.child import Child, Limits
from grader.marking.store.records import Calls, call_record
from grader.student.core.answer import Answer
from grader.student.core.link import Call, Link, is_mid_game
from grader.student.runner.lab_calls import Message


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
        self._child: Child | None = None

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
        return reply
