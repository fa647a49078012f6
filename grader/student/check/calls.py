"""Call one problem's function as the marker would: in a clean folder, under time limits."""

from __future__ import annotations

import time
from dataclasses import dataclass

from grader.student.core.home_link import Message, Workplace
from grader.student.core.plan import Plan, ProblemPlan
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import ONE_MOVE_GAME, Ending, Outcome, judge_game

# The marker counts CPU time, and a busy laptop's clock runs ahead of that.
CLOCK_ALLOWANCE = 2
_IMPORT_SECONDS = 10
_SECONDS_PER_PROBLEM = 90
_HOPELESS_TIMEOUTS = 3
_NOT_WRITTEN = "This function isn't written yet."

_BY_OUTCOME = {
    "too-much-output": "Your code was stopped by the limit on printing.",
    "died": "Python ended in the middle of your code.",
}
_BY_ERROR = {
    "NotImplementedError": _NOT_WRITTEN,
    "SystemExit": "Your code called exit(). It must return its result.",
    "EOFError": "Your code asked for input(). Nobody is at the keyboard during marking.",
}


@dataclass(frozen=True)
class Reply:
    value: object = None
    failure: str = ""  # why there is no value
    timed_out: bool = False
    printed: bool = False


class Caller:
    def __init__(self, place: Workplace, files: dict[str, bytes], plan: Plan, problem: ProblemPlan) -> None:
        self.problem = problem
        self.advice: dict[str, str] = {}  # by code, so that each kind is given once
        self._files = files
        self._plan = plan
        self._function = ""
        self._place = place
        self._seconds_used = self._import_seconds = 0.0
        self._timeouts = self._finished = 0

    @property
    def out_of_time(self) -> bool:
        hopeless = self._timeouts >= _HOPELESS_TIMEOUTS and not self._finished
        return hopeless or self._seconds_used > _SECONDS_PER_PROBLEM * self._plan.cpu_factor

    def find_function(self) -> str | None:
        """Import the student's file. Returns what stands in the way, if anything does."""
        for name in (f"{self.problem.id}.py", "parse.py"):
            if name not in self._files:
                return f"There is no {name}."
        reply = self._ask(
            {"functions": self.problem.functions, "seed": 0, "obey_seeding": True}, _IMPORT_SECONDS
        )
        self._import_seconds = round(self._seconds_used)  # paid again at each call, so allowed for again
        if reply.failure:
            return reply.failure
        if not (isinstance(reply.value, list) and reply.value):
            return f"{self.problem.id}.py does not define the function {self.problem.functions[0]}."
        self._function = reply.value[0]
        return None

    def is_blank(self) -> bool:
        request = {"seed": 0, "obey_seeding": True, "deep_copy": False}
        return self._call(ONE_MOVE_GAME, 1, request).failure.startswith(_NOT_WRITTEN)

    def transcribe(self, layout: Layout, seconds: float, seed: int = 0) -> Reply:
        """For P1 and P3. `seed` matters only to code that forgets to seed."""
        return self._call(layout, seconds, {"seed": seed, "obey_seeding": True, "deep_copy": False})

    def play(self, layout: Layout, k: int, seconds: float, seed: int) -> Outcome:
        request = {
            "seed": seed,
            "obey_seeding": False,
            "deep_copy": True,
            "keep": layout.variant.move_pattern,
        }
        reply = self._call(layout, seconds, request, k)
        if reply.failure:
            ending = Ending.TIMED_OUT if reply.timed_out else Ending.FAILED
            return Outcome(ending, (ending.name, reply.failure))
        outcome = judge_game(layout, reply.value)
        self.advice = {**outcome.advice, **self.advice}
        return outcome

    def _call(self, layout: Layout, seconds: float, request: Message, k: int = 1) -> Reply:
        lendable = {"problem_id": int(self.problem.id[1:]), "test_case_id": 1}
        usual = {
            "function": self._function,
            "input_path": f"test_cases/{self.problem.id}/1.prob",
            "input_text": layout.text,
            "arguments": [k] * self.problem.takes_k,
            "globals": {**lendable, "k": k, "verbose": False, "num_trials": 1},
            "keep": None,
            "watch": False,
        }
        reply = self._ask({**usual, **request}, seconds + self._import_seconds)
        self._timeouts += reply.timed_out
        self._finished += not reply.timed_out and layout is not ONE_MOVE_GAME
        return reply

    def _ask(self, request: Message, seconds: float) -> Reply:
        process = self._place.process()
        limit = seconds * self._plan.cpu_factor
        target = {"module": self.problem.id, "reader": ["parse", "read_layout_problem"]}
        started = time.monotonic()
        message = process.ask({**request, **target}, limit * CLOCK_ALLOWANCE)
        took = time.monotonic() - started
        self._seconds_used += took
        if message["outcome"] == "out-of-time":
            failure = (
                "Your code was still running well after the time limit. "
                "To see where it is, run it yourself and press Ctrl-C."
            )
            return Reply(failure=failure, timed_out=True)
        if took > limit:
            slow = f"One game took {took:.1f} seconds here. At marking it would be stopped after {limit:.1f}."
            self.advice.setdefault("slow", slow)
        for name in message.get("lent_globals", ()):
            lent = f"Your code reads `{name}` as a global that only __main__ sets. Pass it as an argument."
            self.advice.setdefault("reads-global", lent)
        if message["outcome"] == "returned":
            return Reply(message["value"], printed=bool(message.get("printed")))
        return Reply(failure=describe_reply(message, self._files))


def describe_reply(message: Message, files: dict[str, bytes]) -> str:
    if message["outcome"] == "raised":
        error = ": ".join(filter(None, (message["error"], message["detail"])))
        text = _BY_ERROR.get(message["error"], f"Your code stopped with {error}")
    else:
        text = _BY_OUTCOME.get(message["outcome"], f"Your code was stopped: {message['outcome']}.")
    file, line = message.get("where") or (None, 0)
    for source in files.get(file or "", b"").splitlines()[line - 1 : line]:
        text += f"\n{file}, line {line}:  {source.decode('utf-8', 'replace').strip()}"
    return text
