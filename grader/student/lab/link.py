"""A lab's requests to the student's code, and the link that runs that code in this very process."""

from __future__ import annotations

import base64
import json
import pickle
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.student.core.answer import TIMED_OUT, Answer, describe_failure
from grader.student.core.finding import Finding, free_text, words
from grader.student.core.link import Link
from grader.student.runner.lab_calls import Importer, Message, ModuleSet, Responder
from grader.student.text import printable

_IN_GLUE = "This happened where the lab calls your function. Check its name, arguments and result."


class Stop(Exception):
    """No usable answer came. `raise Stop("gave-up", "Your player resigned.")` forfeits one game."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        shown = "\n".join(printable(line, 400) for line in message.split("\n")[:40])
        self.finding = Finding(code, "", details=free_text(shown))

    @classmethod
    def because(cls, finding: Finding) -> Stop:
        stop = cls(finding.code, finding.message)
        stop.finding = finding
        return stop

    @property
    def timed_out(self) -> bool:
        return self.code in TIMED_OUT


class Illegal(Stop):
    """Forfeits the game, for an answer that is not allowed: `raise Illegal("That heap is empty.")`."""

    def __init__(self, message: str) -> None:
        super().__init__("illegal-answer", message)


def not_written(stops: Sequence[Stop | None]) -> Finding | None:
    """The finding that a function is blank, if that is all that these cases or games met with."""
    is_blank = all(stop and stop.code == "not-written" for stop in stops)
    return replace(stops[0].finding, cost=1) if stops[0] and is_blank else None


class LabLink:
    """Words a lab's requests, and sends them over any link. One that gets no answer raises Stop.

    `references` gives, for each earlier problem to be replaced, its model "source" and its "functions".
    """

    def __init__(self, child: Link, references: Mapping[str, Message] | None = None) -> None:
        self.child = child
        self._references = references or {}
        self.seated: object = None  # the match for which the child holds a player
        self._hidden = False
        self._allowed = self._deadline = 0.0

    def require(self, names: Sequence[str]) -> Finding | None:
        """Import the problem's file. With only some names missing, the checks of the others still count."""
        defined = self.child.find_functions(names, seed=1, references=self._references)
        return defined if isinstance(defined, Finding) else None if defined else self.child.missing(names)

    def begin(self, seconds: float, hidden: bool) -> None:
        """Start the clock for a case or a game. Time is allowed for the whole of it, not by the request."""
        self._hidden = hidden
        self._allowed = seconds
        self._deadline = self.child.seconds_used + seconds + self.child.import_seconds

    def probe(self, glue: str, case: object) -> Any:
        return self._start("probe", glue, 0, (case,))

    def seat(self, glue: str, seed: int, arguments: tuple[object, ...]) -> None:
        self._start("seat", glue, seed, arguments)

    def call(self, method: str, arguments: tuple[object, ...]) -> Any:
        return self._ask({"do": "call", "method": method}, arguments)

    def _start(self, do: str, glue: str, seed: int, arguments: tuple[object, ...]) -> Any:
        self.seated = None
        seeds = {"player_seed": seed, "seed": seed + 1, "obey_seeding": True}
        return self._ask({"do": do, "glue": glue, "references": self._references, **seeds}, arguments)

    def _ask(self, request: Message, arguments: tuple[object, ...]) -> Any:
        request["arguments"] = base64.b64encode(pickle.dumps(arguments)).decode()
        seconds = self._deadline - self.child.seconds_used
        answer = self.child.ask(request, seconds, self._hidden) if seconds >= 0 else Answer("out-of-time", 0)
        if answer.returned:
            return answer.value
        if answer.outcome != "raised" or answer.error == "MemoryError":
            self.child.end_child()
            self.seated = None
        finding = describe_failure(replace(answer, cpu_limit=self._allowed * self.child.cpu_factor))
        # Glue that knows the cause says so with a plain LookupError.
        is_in_glue = finding.code == "crashed" and not answer.place and answer.error != "LookupError"
        raise Stop.because(finding.adding(words(_IN_GLUE)) if is_in_glue else finding)


class LocalLink(Link):
    """A link that runs trusted code, or a student's own, in this process and with no limits.

    So print and a debugger work. An exception is put into words by `explain`, or else raised as it is.
    """

    def __init__(
        self,
        files: Mapping[str, str | bytes],
        folder: str,
        explain: Callable[[BaseException], str] | None = None,
        module: str = "",
    ) -> None:
        def start_afresh(request: Message) -> Importer:
            random.seed(request["seed"])
            return ModuleSet(files, folder).load

        super().__init__(dict.fromkeys(files, b""), module, None, cpu_factor=1)
        self._responder = Responder(start_afresh)
        self._explain = explain

    def end_child(self) -> None:
        """There is none."""

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        try:
            return dict(json.loads(json.dumps(self._responder.answer(request))))  # as if through a pipe
        except (Exception, SystemExit) as error:
            if not self._explain:
                raise
            code = "not-written" if isinstance(error, NotImplementedError) else "crashed"
            raise Stop(code, self._explain(error)) from None
