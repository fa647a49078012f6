"""A link that runs edited copies of the student's files, contained as the originals are."""

from collections.abc import Mapping

from grader.marking.sandbox.link import ContainedLink
from grader.repair.source import Line
from grader.student.core.answer import Answer
from grader.student.core.link import Call, Link
from grader.student.runner.lab_calls import Message


class EditedLink(ContainedLink):
    """Its CPU time is added to the original's. Its calls are not recorded: they are not the student's.

    A step is a call of a function or a pass of a loop. Unlike seconds, steps are the same on any machine.
    """

    def __init__(self, original: ContainedLink, edited: Mapping[str, str]) -> None:
        code = original.files, original.module, original.reader
        super().__init__(*code, original.limits, original.cancel, original.supplied)
        self.edited = edited
        self.most_steps: int | None = None  # in one request
        self.steps = 0
        self.requests = 0
        self.lines_run: set[Line] | None = None  # filled in, if it is a set
        self.crash: Answer | None = None  # the latest
        self.wrong_line: tuple[str, str] | None = None  # the latest, as given and as wanted
        self._original = original

    def __exit__(self, *exception: object) -> None:
        self.end_child()
        self._original.cpu_seconds += self.cpu_seconds

    def call(self, call: Call) -> Answer:
        return Link.call(self, call)

    def ask(self, request: Message, seconds: float, hidden: bool = False) -> Answer:
        answer = super().ask(request, seconds, hidden)
        self.crash = answer if answer.outcome == "raised" else self.crash
        return answer

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        request = {**request, "edited": self.edited}
        if self.most_steps is None:
            return super()._exchange(request, cpu_seconds)
        is_traced = self.lines_run is not None
        reply = super()._exchange({**request, "steps": self.most_steps, "trace": is_traced}, cpu_seconds)
        steps, lines = reply.get("steps"), reply.get("lines")
        steps = steps if isinstance(steps, int) and 0 <= steps < self.most_steps else self.most_steps
        self.steps, self.requests = self.steps + steps, self.requests + 1
        for line in lines if isinstance(lines, list) and self.lines_run is not None else ():
            if self.lines_run is not None and isinstance(line, list) and list(map(type, line)) == [str, int]:
                self.lines_run.add((line[0], line[1]))
        return reply if steps < self.most_steps else {"outcome": "out-of-time"}
