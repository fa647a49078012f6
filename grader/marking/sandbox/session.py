"""One student's code for one problem, ready to be called any number of times."""

import re
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Self

from grader.marking.answer import Answer, Place, read_answer
from grader.marking.sandbox.channel import Message
from grader.marking.sandbox.child import Child, Limits
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest

_IMPORT_CPU_SECONDS = 10
_FLOOD_BYTES = 100_000
_HOPELESS_TIMEOUTS = 5
_MOST_HIDDEN_PLACES = 3
_MOST_MATCHES = 100_000  # of `Call.keep`, in one answer
_BYTES_PER_MATCH = 250  # what a judge makes of one: in Pac-Man, a turn and its position
_MOST_BYTES_PER_STAGE = 48 * 2**20


@dataclass(frozen=True)
class Call:
    """`function(reader(input_path), *arguments)`, in freshly imported modules."""

    input_path: str
    input_text: str
    seed: int
    cpu_seconds: float
    arguments: tuple[Any, ...] = ()
    obey_seeding: bool = False  # whether the student's own random.seed(n) takes effect
    deep_copy: bool = False
    globals: Mapping[str, Any] = field(default_factory=dict)  # lent if the code turns out to need them
    keep: str | None = None  # of a very long text, send back only the matches of this pattern
    watch: bool = False  # count calls and look out for infinite values; several times slower
    hidden: bool = False  # nothing that the code learns from this call may reach the student


class Session:
    def __init__(
        self,
        files: dict[str, bytes],
        module: str,
        reader: tuple[str, str] | None,
        limits: Limits,
        cancel: threading.Event,
        supplied: Mapping[str, bytes] | None = None,
    ) -> None:
        self.files = files
        self._supplied = supplied or {}
        self.function = ""
        self.record: list[dict[str, Any]] = []  # of each call, so that it can be made again and compared
        self.advice: dict[str, Finding] = {}
        self.cpu_seconds = 0.0
        self.seconds_used = 0.0  # CPU time and waiting
        self.bytes_returned = 0  # roughly the memory that the answers so far take to judge
        self._target = {"module": module, "reader": reader}
        self.limits = limits
        self._cancel = cancel
        self._child: Child | None = None
        self._import_seconds = 0.0
        self._child_saw_hidden = False
        self._hidden_places: set[Place] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.end_child()

    def find_functions(self, names: list[str]) -> Answer:
        """Import the module. The answer's value lists which of `names` it defines."""
        request = {"functions": names, "seed": 0, "obey_seeding": True, **self._target}
        answer = self._ask(request, _IMPORT_CPU_SECONDS)
        self._import_seconds = round(self.cpu_seconds)  # paid again at each call, so allowed for again
        self._advise_on_imports(answer)
        return answer

    def call(self, call: Call) -> Answer:
        request = {**vars(call), "function": self.function, **self._target}
        answer = self._ask(request, call.cpu_seconds + self._import_seconds, call.hidden)
        size, matches = _size_of(answer.value, call.keep)
        if matches > _MOST_MATCHES:
            answer = replace(answer, outcome="too-large", value=None)
        else:
            self.bytes_returned += size + _BYTES_PER_MATCH * matches
        outcome = {"call": vars(call), "outcome": answer.outcome, "digest": digest(answer.value)}
        self.record.append({**self._target, "function": self.function, **outcome})
        for name in sorted({"problem", *call.globals}.intersection(answer.lent_globals)):
            self.advise(
                "reads-global",
                f"Your code reads `{name}` as a global, which only your __main__ block sets. "
                "It was provided for you; pass it as an argument instead.",
            )
        return answer

    def converse(self, request: Message, cpu_seconds: float, hidden: bool, mid_game: bool) -> Answer:
        """For a judge that words its own requests, and keeps its own record."""
        answer = self._ask(request, cpu_seconds, hidden, mid_game)
        if not mid_game:
            self._advise_on_imports(answer)
        return answer

    def advise(self, code: str, message: str) -> None:
        """Advice costs nothing, and each kind is given once."""
        self.advice.setdefault(code, Finding(code, message))

    def end_child(self) -> None:
        """The next request starts another."""
        if self._child:
            self._child.close()

    def _advise_on_imports(self, answer: Answer) -> None:
        for place, _ in answer.skipped_imports:
            self.advise(
                "unused-import",
                f"The import at {place} is not available at marking, so it was skipped:  {place.source}",
            )
        for name in sorted(self.files):
            if name.removesuffix(".py") in sys.stdlib_module_names:
                self.advise(
                    "standard-module-name",
                    f"Your {name} has the name of a standard module, so an import may get the wrong one "
                    "of the two. Rename it.",
                )

    def _withhold(self, answer: Answer) -> Answer:
        """Without the code's own words. Few places are named: a run of line numbers can spell anything."""
        if answer.place and len(self._hidden_places) < _MOST_HIDDEN_PLACES:
            self._hidden_places.add(answer.place)
        place = answer.place if answer.place in self._hidden_places else None
        return replace(answer, detail="", skipped_imports=(), place=place)

    def _ask(
        self, request: Message, cpu_seconds: float, hidden: bool = False, mid_game: bool = False
    ) -> Answer:
        if self._child_saw_hidden and not hidden:
            self.end_child()  # with its memory and its scratch folder, where a case could have been kept
        self._child_saw_hidden = hidden
        if not (self._child and self._child.alive):
            self._child = Child({**self.files, **self._supplied}, self.limits, self._cancel)
        child = self._child
        cpu_seconds *= self.limits.cpu_factor
        cpu_before, waiting_before = child.cpu_seconds, child.waiting_seconds
        reply = child.ask(request, cpu_seconds, mid_game)
        self.cpu_seconds += child.cpu_seconds - cpu_before
        self.seconds_used += child.cpu_seconds - cpu_before + child.waiting_seconds - waiting_before
        is_quiet = mid_game and reply["outcome"] == "returned" and not reply.get("printed")
        if is_quiet and isinstance(reply.get("value"), str):
            return Answer("returned", cpu_seconds, reply["value"])  # the usual case, many thousands of times
        answer = read_answer(reply, self.files, cpu_seconds, str(child.scratch.path))
        if answer.printed_bytes > _FLOOD_BYTES:
            self.advise("prints-a-lot", "Your code prints a great deal, which slows it down.")
        if answer.left_running and not mid_game:
            self.advise("left-running", "Your code left a thread or a process running, which was stopped.")
        return self._withhold(answer) if hidden else answer


def _size_of(value: object, pattern: str | None) -> tuple[int, int]:
    """Its bytes, and how often the pattern occurs in it. Counting stops past _MOST_MATCHES."""
    size, matches = sys.getsizeof(value), 0
    if isinstance(value, str) and pattern:
        matches = sum(1 for _ in islice(re.finditer(pattern, value), _MOST_MATCHES + 1))
    for item in value if isinstance(value, list) else ():
        if matches <= _MOST_MATCHES:
            more_size, more_matches = _size_of(item, pattern)
            size, matches = size + more_size, matches + more_matches
    return size, matches


class Allowance:
    """The time for one stage of a check, and the room in the marker's memory for its answers.

    It ends early for code that has never finished anything.
    """

    def __init__(self, session: Session, seconds: float) -> None:
        self._session = session
        self._deadline = session.seconds_used + seconds * session.limits.cpu_factor
        self._most_bytes = session.bytes_returned + _MOST_BYTES_PER_STAGE * max(1, session.limits.cpu_factor)
        self._timeouts = 0
        self._any_finished = False

    def call(self, call: Call) -> Answer:
        answer = self._session.call(call)
        self._timeouts += answer.timed_out
        self._any_finished |= not answer.timed_out
        if self._is_full:
            message = "Your transcripts are so long that they used up this problem's limit early."
            self._session.advise("returns-a-lot", message)
        return answer

    @property
    def spent(self) -> bool:
        hopeless = self._timeouts >= _HOPELESS_TIMEOUTS and not self._any_finished
        return hopeless or self._is_full or self._session.seconds_used >= self._deadline

    @property
    def _is_full(self) -> bool:
        return self._session.bytes_returned >= self._most_bytes
