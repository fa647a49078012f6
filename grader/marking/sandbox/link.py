"""The link that the marker uses: a contained child process, timed by its CPU."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from grader.marking.calls import Calls, call_record
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.sandbox.child import Child, start_child
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.wasm.lacks import lack_behind
from grader.student.core.answer import TIMED_OUT, Answer, read_answer
from grader.student.core.finding import Place
from grader.student.core.link import Call, Link, is_mid_game
from grader.student.runner.lab_calls import Message

_MOST_CRASHES = 3
_MOST_REQUESTS_KEPT = 2000  # of one game
_SECONDS_TO_LOCATE = 1
_HANGS_WITH_MARGIN = 3


@dataclass(frozen=True)
class Crash:
    """The first time that the code raised some error at some line."""

    answer: Answer  # with the error's text, even of a hidden case
    requests: tuple[tuple[Message, float], ...]  # that lead to it, each with its limit. Empty if too many
    place: Place | None  # as far as the student may be told
    lack: str | None = None  # what it may have missed in WebAssembly, even if it caught the error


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
        self.limits = replace(limits, containment=limits.containment or choose_level())
        self.cancel = cancel
        self.supplied = supplied or {}
        self.crashes: list[Crash] = []
        self._is_wasm = self.limits.containment == Level.WASM
        self._hangs, self._was_slow = 0, False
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
            self._child = start_child({**self.files, **self.supplied}, self.limits, self.cancel)
            self._folder = self._child.folder
        child = self._child
        cpu_before, waiting_before = child.worked_seconds, child.waiting_seconds
        # Half of the fuel is a margin for slow code. Code that only ever hangs or is quick has no use for it.
        only_hangs = self._is_wasm and self._hangs >= _HANGS_WITH_MARGIN and not self._was_slow
        reply = child.ask(request, cpu_seconds / 2 if only_hangs else cpu_seconds, is_mid_game(request))
        cpu, waiting = child.worked_seconds - cpu_before, child.waiting_seconds - waiting_before
        if reply["outcome"] == "out-of-time":
            cpu, self._hangs = max(cpu, cpu_seconds), self._hangs + 1
        else:
            self._was_slow |= cpu > cpu_seconds / 8
        self.cpu_seconds += cpu
        self.seconds_used += (cpu + waiting) / self.cpu_factor
        self._note(request, cpu_seconds, reply)
        if self._is_wasm and reply["outcome"] in TIMED_OUT and self._game:
            # No signal can ask where the code is, so it is run again, and watched.
            watched = {**request, "locate": reply["outcome"]}, min(cpu_seconds, _SECONDS_TO_LOCATE)
            reply["where"] = self._replay([*self._game[:-1], watched], self.limits)[0].get("where")
        return reply

    def _note(self, request: Message, cpu_seconds: float, reply: Message) -> None:
        if request["do"] != "call":
            self._game = [(request, cpu_seconds)]
        elif 0 < len(self._game) < _MOST_REQUESTS_KEPT:
            self._game.append((request, cpu_seconds))
        else:
            self._game = []
        lacked = reply.pop("lacked", None) if self._is_wasm else None
        if not (lacked or reply["outcome"] in ("raised", "too-many-processes")):
            return
        answer = read_answer(reply, self.files, cpu_seconds, self._folder)
        lack = lack_behind(answer, lacked) if self._is_wasm else None
        is_new = (answer.error, answer.place) not in [(c.answer.error, c.answer.place) for c in self.crashes]
        is_first_lack = lack and not any(crash.lack for crash in self.crashes)
        if is_first_lack or (is_new and len(self.crashes) < _MOST_CRASHES):
            place = None if self._child_saw_hidden else answer.place
            self.crashes.append(Crash(answer, tuple(self._game), place, lack))

    def repeat(self, crash: Crash, python: str) -> Answer:
        """Send the requests that led to a crash again, to another version of Python."""
        reply, folder = self._replay(crash.requests, replace(self.limits, python=python))
        return read_answer(reply, self.files, crash.answer.cpu_limit, folder)

    def _replay(self, requests: Sequence[tuple[Message, float]], limits: Limits) -> tuple[Message, str]:
        """Send requests to a new child until one fails. Gives the last reply, and the child's folder."""
        with closing(start_child({**self.files, **self.supplied}, limits, self.cancel)) as child:
            for request, cpu_seconds in requests:
                reply = child.ask(request, cpu_seconds, is_mid_game(request))
                if reply["outcome"] != "returned":
                    break
        self.cpu_seconds += child.worked_seconds
        return reply, child.folder
