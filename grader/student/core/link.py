"""The line from a check to the student's code. A check is written once, and runs over any kind of link."""

from __future__ import annotations

import math
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar

from grader.student.core.answer import Answer, describe_failure, read_answer
from grader.student.core.finding import Finding, Part, Place
from grader.student.runner.lab_calls import Message

LONGEST_REPLY = 16 * 2**20
ORPHAN_CPU_SECONDS = 900  # above any problem's total; ends a child whose parents were all killed
IMPORT_SECONDS = 10
_HOPELESS_TIMEOUTS = 5
_FLOOD_BYTES = 100_000
_MOST_HIDDEN_PLACES = 3
_MOST_MATCHES = 100_000  # of `Call.keep`, in one answer
_BYTES_PER_MATCH = 250  # what a check makes of one
_MOST_BYTES_PER_STAGE = 48 * 2**20

AnyLink = TypeVar("AnyLink", bound="Link")


@dataclass(frozen=True)
class Call:
    """A request for `function(reader(input_path), *arguments)`, in freshly imported modules."""

    input_path: str
    input_text: str
    seed: int
    cpu_seconds: float
    arguments: tuple[Any, ...] = ()
    obey_seeding: bool = False  # whether the student's own random.seed(n) takes effect
    deep_copy: bool = False
    globals: Mapping[str, Any] = field(default_factory=dict)  # lent if the code turns out to need them
    keep: str | None = None  # of a very long text, send back only the matches of this pattern
    watch: bool = False  # look for a log; several times slower
    hidden: bool = False  # nothing that the code learns from this call may reach the student
    log: Any = None  # from a watched call: where the code keeps its moves, as runner/move_log.py describes
    stop_after: int = 0  # with a log: end the game once it holds this many moves
    record: Any = None  # what to watch: a plan for runner/recording.py, or for runner/following.py


class Link(ABC):
    """One student's code for one problem. Times are given, and counted, before `cpu_factor` scales them."""

    def __init__(
        self, files: Mapping[str, bytes], module: str, reader: Sequence[str] | None, cpu_factor: float
    ) -> None:
        self.files = files
        self.module = module
        self.reader = reader  # the student's module and function that read a case, if they write one
        self.function = ""  # the one that `call` calls
        self.cpu_factor = cpu_factor
        self.seconds_used = 0.0  # CPU time and waiting
        self.import_seconds = 0.0  # paid again in each case, so allowed for again
        self.bytes_returned = 0  # roughly the memory that the answers so far take to judge
        self.advice: dict[str, Finding] = {}
        self.reading: Any = None  # what a check has learnt of the code, kept for the search for slips
        self._folder = "\0"  # where the code runs
        self._child_saw_hidden = False
        self._hidden_places: set[Place] = set()

    def __enter__(self: AnyLink) -> AnyLink:
        return self

    def __exit__(self, *exception: object) -> None:
        self.end_child()

    @abstractmethod
    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        """Get the runner's reply within this limit, which is already scaled. Adds to `seconds_used`."""

    @abstractmethod
    def end_child(self) -> None:
        """End the process that runs the code. The next request starts another, in a clean folder."""

    def ask(self, request: Message, seconds: float, hidden: bool = False) -> Answer:
        """Send any request of the runner's protocol."""
        if self._child_saw_hidden and not hidden:
            self.end_child()  # with its memory and its folder, where a case could have been kept
        self._child_saw_hidden = hidden
        limit = seconds * self.cpu_factor
        answer = read_answer(self._exchange(request, limit), self.files, limit, self._folder)
        if answer.printed_bytes > _FLOOD_BYTES:
            self.advise("prints-a-lot", "Your code prints a lot. That makes it slow.")
        if answer.left_running and not is_mid_game(request):
            self.advise("left-running", "Your code left a thread or a process running. We stopped it.")
        return self._withhold(answer) if hidden else answer

    def find_functions(self, names: Sequence[str], **more: object) -> list[str] | Finding:
        """Import the problem's file. Gives those of `names` that it defines, or why it cannot be imported."""
        modules = [self.module, *(self.reader or ())[:1]]
        for file in (f"{module}.py" for module in modules if f"{module}.py" not in self.files):
            remedy = Part("remedy", f"Add {file}. Then make your zip with `python -m grader pack`.")
            return Finding("missing-file", f"No {file} was found in the submission.", details=(remedy,))
        before = self.seconds_used
        request = {"do": "find", "modules": modules, "names": names, "seed": 0, "obey_seeding": True, **more}
        answer = self.ask(request, IMPORT_SECONDS)
        self.import_seconds = round(self.seconds_used - before)
        self._advise_on_imports(answer)
        if not answer.returned:
            return describe_failure(answer)
        return [name for name in names if isinstance(answer.value, tuple) and name in answer.value]

    def choose_function(self, spellings: Sequence[str], others: Mapping[str, Finding]) -> Finding | None:
        """Point `call` at the student's function, or say why that cannot be done.

        `others` are names that show the work to be for something else, each with what to say then.
        """
        defined = self.find_functions([*spellings, *others])
        if isinstance(defined, Finding):
            return defined
        if not defined or defined[0] in others:
            return others[defined[0]] if defined else self.missing(spellings[:1])
        self.function = defined[0]
        if len(re.findall(rb"(?m)^def %b\(" % self.function.encode(), self.files[f"{self.module}.py"])) > 1:
            seen = f"{self.module}.py defines {self.function} more than once. Python uses only the last one."
            self.advise("defined-twice", seen)
        if self.function != spellings[0]:
            self.advise("other-spelling", f"Your {self.function} was accepted as {spellings[0]}.")
        return None

    def missing(self, names: Sequence[str]) -> Finding:
        seen = f"{self.module}.py does not define {', '.join(names)}."
        remedy = Part("remedy", "Give each function exactly the name that it has in the handout.")
        question = "Was it renamed, or are these another assignment's files?"
        return Finding("missing-function", seen, details=(remedy,), question=question)

    def call(self, call: Call) -> Answer:
        target = {"module": self.module, "reader": self.reader, "function": self.function}
        answer = self.ask(
            {"do": "play", **vars(call), **target}, call.cpu_seconds + self.import_seconds, call.hidden
        )
        size, matches = _size_of(answer.value, call.keep)
        if matches > _MOST_MATCHES:
            answer = replace(answer, outcome="too-large", value=None)
        else:
            self.bytes_returned += size + _BYTES_PER_MATCH * matches
        for name in sorted({"problem", *call.globals}.intersection(answer.lent_globals)):
            self.advise(
                "reads-global",
                f"Your code reads `{name}` as a global, but only your __main__ block sets it. "
                "We set it for you this time. Pass it as an argument instead.",
            )
        for name in sorted(set(call.globals).intersection(answer.lent_arguments)):
            self.advise(
                "extra-argument",
                f"Your {self.function} requires the argument `{name}`, which the handout does not give it. "
                "It was provided for you. Remove it, or give it a default value.",
            )
        return answer

    def advise(self, code: str, seen: str) -> None:
        """Add a finding that costs nothing. Each kind is given once."""
        self.advice.setdefault(code, Finding(code, seen))

    def _advise_on_imports(self, answer: Answer) -> None:
        for place, _ in answer.skipped_imports:
            seen = "We do not have this module when we mark, so we skipped the import."
            self.advice.setdefault("unused-import", Finding("unused-import", seen, place=place))
        for name in sorted(self.files):
            if name.removesuffix(".py") in getattr(sys, "stdlib_module_names", ()):
                self.advise(
                    "standard-module-name",
                    f"Your {name} has the name of a standard module. "
                    "An import may get the wrong one. Rename your file.",
                )

    def _withhold(self, answer: Answer) -> Answer:
        """Strip what could leak a hidden case: the error's text, and all but the first few line numbers."""
        if not (answer.place or answer.detail or answer.skipped_imports or answer.python):
            return answer
        if answer.place and len(self._hidden_places) < _MOST_HIDDEN_PLACES:
            self._hidden_places.add(answer.place)
        place = answer.place if answer.place in self._hidden_places else None
        return replace(answer, detail="", skipped_imports=(), place=place, python="")


def is_mid_game(request: Message) -> bool:
    """Whether the next request needs what this one leaves in the child's memory."""
    return request["do"] in ("seat", "call")


def _size_of(value: object, pattern: str | None) -> tuple[int, int]:
    """A value's bytes, and how often the pattern occurs in it. Counting stops past _MOST_MATCHES."""
    if not isinstance(value, (str, tuple)):
        return len(repr(value)), 0
    size, matches = sys.getsizeof(value), 0
    if isinstance(value, str) and pattern:
        matches = sum(1 for _ in islice(re.finditer(pattern, value), _MOST_MATCHES + 1))
    for item in value if isinstance(value, tuple) else ():
        if matches <= _MOST_MATCHES:
            more_size, more_matches = _size_of(item, pattern)
            size, matches = size + more_size, matches + more_matches
    return size, matches


class Allowance:
    """When to give up on one stage of a check.

    That is when its time is spent, or its answers fill their room in memory, or the code has run out of time
    five times and finished nothing.
    """

    def __init__(self, link: Link, seconds: float = math.inf) -> None:
        self._link = link
        self._deadline = link.seconds_used + seconds
        self._most_bytes = link.bytes_returned + _MOST_BYTES_PER_STAGE * max(1, link.cpu_factor)
        self._timeouts = 0
        self._any_finished = False

    def call(self, call: Call) -> Answer:
        answer = self._link.call(call)
        self.count(answer.timed_out)
        if self._is_full:
            seen = "Your answers reached the size limit for this problem, so we stopped early."
            self._link.advise("returns-a-lot", seen)
        return answer

    def count(self, timed_out: bool) -> None:
        """Note how a case or a game ended."""
        self._timeouts += timed_out
        self._any_finished |= not timed_out

    @property
    def spent(self) -> bool:
        hopeless = self._timeouts >= _HOPELESS_TIMEOUTS and not self._any_finished
        return hopeless or self._is_full or self._link.seconds_used >= self._deadline

    @property
    def _is_full(self) -> bool:
        return self._link.bytes_returned >= self._most_bytes
