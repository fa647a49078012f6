"""The record of each case or game in a job: enough to list it, run it again and compare the two runs."""

from typing import Any

from grader.student.core.answer import Answer
from grader.student.core.hashing import digest
from grader.student.core.link import Call, Link

# Each has "outcome" and "digest"; "what" and "given", by which it is listed; and what its judge needs.
# An outcome may go on, after a colon, to state the rule that was broken.
Calls = list[dict[str, Any]]


def call_record(link: Link, call: Call, answer: Answer) -> dict[str, Any]:
    target = {"module": link.module, "reader": link.reader, "function": link.function}
    result = {"outcome": answer.outcome, "digest": digest(_text(answer.value))}
    return {**target, "call": vars(call), **result}


def _text(value: object) -> object:
    """Reduce an answer to what its digest covers: text and lists of it, and of anything else the type."""
    if isinstance(value, tuple):
        return list(map(_text, value))
    return value if value is None or isinstance(value, str) else {"type": getattr(value, "type_name", "")}


def listed(stored: dict[str, Any]) -> dict[str, Any]:
    """Add "what" and "given", which follow from the rest and so are not stored."""
    if call := stored.get("call"):
        what, given = " ".join(map(str, call["arguments"])), call["input_text"].replace("\n", "/")
    else:
        what, given = f"{stored['check']} {stored['number']}", "hidden" if stored["hidden"] else "public"
    return {**stored, "what": what, "given": given}
