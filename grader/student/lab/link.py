"""The line from a check to the student's code: in a contained child, a plain child, or this process."""

from __future__ import annotations

import base64
import math
import pickle
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.student.runner.lab_calls import Desk, Importer, Message
from grader.student.runner.plain import decode
from grader.student.runner.siblings import ModuleSet

_IMPORT_SECONDS = 10
_HOPELESS_TIMEOUTS = 3


class Stop(Exception):
    """The student's code gave no usable answer. That fails one case, or forfeits one game."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    @property
    def timed_out(self) -> bool:
        return self.code in ("out-of-time", "waiting")


class Illegal(Stop):
    """Raised by a referee: the answer is not allowed, and the game is forfeit."""

    def __init__(self, message: str) -> None:
        super().__init__("illegal-answer", message)


def is_hopeless(stops: Sequence[Stop | None]) -> bool:
    """Code that runs out of time more often than not is not waited for again."""
    timeouts = sum(stop.timed_out for stop in stops if stop)
    return timeouts >= _HOPELESS_TIMEOUTS and 2 * timeouts > len(stops)


def not_written(stops: Sequence[Stop | None]) -> str:
    """The message, if a blank function is all that these cases or games met with."""
    return stops[0].message if stops[0] and all(stop and stop.code == "not-written" for stop in stops) else ""


class Link(ABC):
    """Every request raises Stop if it has no answer. Time is allowed by the case or game, not by the call."""

    def __init__(self, cpu_factor: float = 1) -> None:
        self._cpu_factor = cpu_factor
        self.seated: object = None  # whom the present player was made for, while it lasts
        self.hidden = False  # nothing that the code learns now may reach the student
        self.seconds_used = 0.0  # divided by the factor, as are all times here
        self._import_seconds = self._allowed = self._deadline = 0.0

    @abstractmethod
    def _exchange(self, request: Message, seconds: float) -> object:
        """The encoded answer. Adds to `seconds_used`, and clears `seated` if the player is lost."""

    def begin(self, seconds: float, hidden: bool) -> None:
        """Start the clock for a case or a game."""
        self.hidden = hidden
        self._allowed = seconds
        self._deadline = self.seconds_used + seconds + self._import_seconds

    def require(self, problem: str, names: Sequence[str]) -> None:
        """Import the problem's file, and see that it defines these."""
        self.begin(_IMPORT_SECONDS, hidden=False)
        before = self.seconds_used
        missing = self._ask({"lab": "missing", "problem": problem, "names": names, "seed": 0})
        self._import_seconds = round(self.seconds_used - before)  # paid again in each case, so allowed again
        if missing == tuple(names):  # with only some missing, the checks of the others still count
            raise Stop("missing-function", f"{problem}.py does not define {', '.join(names)}.")

    def probe(self, glue: str, case: object, longest: float = math.inf) -> Any:
        """`longest` bounds the encoded answer, for a caller that will keep it."""
        return self._ask({"lab": "probe", "glue": glue, "seed": 0, "arguments": _packed((case,))}, longest)

    def seat(self, glue: str, seed: int, arguments: tuple[object, ...]) -> None:
        self._ask({"lab": "seat", "glue": glue, "seed": seed, "arguments": _packed(arguments)})

    def call(self, method: str, arguments: tuple[object, ...]) -> Any:
        return self._ask({"lab": "call", "method": method, "arguments": _packed(arguments)})

    def _ask(self, request: Message, longest: float = math.inf) -> Any:
        if request["lab"] != "call":
            self.seated = None
        if self.seconds_used > self._deadline:
            raise self._out_of_time()
        text = self._exchange(request, self._deadline - self.seconds_used)
        if isinstance(text, str) and len(text) > longest:
            raise Stop("too-large", "Your result is many times the size of the expected one.")
        try:
            return decode(text if isinstance(text, str) else "")
        except ValueError:
            raise Stop("unreadable", "Your code's result could not be read as plain data.") from None

    def _out_of_time(self, where: str = "") -> Stop:
        limit = f"{self._allowed * self._cpu_factor:g} CPU seconds"
        return Stop(
            "out-of-time", f"Your code was stopped by the limit of {limit} for one case or game.{where}"
        )


def _packed(arguments: tuple[object, ...]) -> str:
    return base64.b64encode(pickle.dumps(arguments)).decode()


class LocalLink(Link):
    """For trusted code, and for a student's own run, where print and a debugger should work. No limits.

    An exception is put into words by `explain`; without one, it is raised as it is.
    """

    def __init__(
        self,
        sources: Mapping[str, str | bytes],
        folder: str,
        explain: Callable[[BaseException], str] | None = None,
    ) -> None:
        def start_afresh(request: Message) -> Importer:
            random.seed(request["seed"] + 1)
            return ModuleSet(sources, folder).load

        super().__init__()
        self._desk = Desk(start_afresh)
        self._explain = explain

    def _exchange(self, request: Message, seconds: float) -> object:
        try:
            return self._desk.answer(request)
        except (Exception, SystemExit) as error:
            if not self._explain:
                raise
            code = "not-written" if isinstance(error, NotImplementedError) else "crashed"
            raise Stop(code, self._explain(error)) from None
