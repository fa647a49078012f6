"""A lab's line to a student's code at marking."""

from collections.abc import Mapping

from grader.marking.failures import describe_failure
from grader.marking.sandbox.channel import Message
from grader.marking.sandbox.session import Session
from grader.student.lab.link import Link, Stop

_IN_GLUE = "\nIt arose where the lab calls your code. Check its name, its arguments and what it returns."


class ContainedLink(Link):
    """`references` gives, for each problem to be replaced, its model "source" and its "functions"."""

    def __init__(self, session: Session, references: Mapping[str, Message]) -> None:
        super().__init__(session.limits.cpu_factor)
        self._session = session
        self._references = references
        session.end_child()  # nothing is left of an attempt with other references

    def _exchange(self, request: Message, seconds: float) -> object:
        session = self._session
        if request["lab"] != "call":
            request = {**request, "references": self._references}
        before = session.seconds_used
        answer = session.converse(request, seconds, self.hidden, mid_game=request["lab"] in ("seat", "call"))
        self.seconds_used += (session.seconds_used - before) / self._cpu_factor
        if answer.returned:
            return answer.value
        if answer.outcome != "raised" or answer.error == "MemoryError":
            session.end_child()
            self.seated = None
        if answer.outcome == "out-of-time":
            raise self._out_of_time(f"\n{answer.place}:  {answer.place.source}" if answer.place else "")
        finding = describe_failure(answer, self.hidden)
        is_in_glue = finding.code == "crashed" and not answer.place
        raise Stop(finding.code, finding.message + _IN_GLUE * is_in_glue)
