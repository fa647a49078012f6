"""Keep a crash that is the machine's fault from costing points: try another Python, or else ask a person."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from grader.marking.errors import MarkerFault
from grader.marking.sandbox.link import ContainedLink, Crash
from grader.student.core.answer import Answer, describe_failure
from grader.student.core.finding import Finding
from grader.student.core.surroundings import SYNTAX_ERRORS, Cause, outside_cause

_ON_ANY_VERSION = ("NotImplementedError", "MemoryError")


def may_be_of_version(crash: Crash) -> bool:
    answer = crash.answer
    return answer.outcome == "raised" and answer.error not in _ON_ANY_VERSION and bool(crash.requests)


def promising_pythons(link: ContainedLink, versions: Sequence[str]) -> dict[str, Finding]:
    """The versions on which the code gets past one of its crashes, likeliest first, each with a note."""
    for crash in filter(may_be_of_version, link.crashes):
        answers = {}
        for version in (version for version in versions if version != link.limits.python):
            with suppress(MarkerFault):  # this Python cannot be contained here
                answers[version] = link.repeat(crash, version)
        further = [version for version in answers if _gets_further(answers[version], crash.answer)]
        # A crash that comes of an earlier call, as through a file, would seem cured on any version.
        if further and not link.repeat(crash, link.limits.python).returned:
            further.sort(key=lambda version: not answers[version].returned)
            return {version: _note(crash, link.limits.python, version) for version in further}
    return {}


def _gets_further(answer: Answer, before: Answer) -> bool:
    """Another error may come earlier, so it counts only if the first was plainly for want of a version."""
    is_readable = answer.outcome == "raised" and answer.error not in SYNTAX_ERRORS
    is_other_fault = is_readable and (answer.error, answer.place) != (before.error, before.place)
    cause = outside_cause(before)
    was_of_version = before.error in SYNTAX_ERRORS or bool(cause and cause.is_version)
    return answer.returned or (is_other_fault and was_of_version)


def _note(crash: Crash, usual: str, other: str) -> Finding:
    seen = (
        f"On Python {usual} your code stops with {crash.answer.error or 'an error'}. "
        f"On {other} it does not, so we marked it with that version. This costs nothing."
    )
    return Finding("other-python", seen, place=crash.place, title="Another Python")


def ask_about_surroundings(findings: list[Finding], crashes: Sequence[Crash]) -> list[Finding]:
    """Send to review a loss that the marker's Python or machine may have caused."""
    doubts = [(crash, cause) for crash in crashes if (cause := _cause(crash))]
    if not doubts or not any(finding.cost for finding in findings):
        return findings
    crash, cause = doubts[0]
    failure = "" if crash.answer.returned else f"{describe_failure(crash.answer).seen}\n"
    question = f"This may have worked at home, because {cause.words}\n{failure}{_remedy(crash, cause)}"
    shown = next((each for each in findings if each.cost and crash.place and each.place == crash.place), None)
    if not shown:
        seen = "Your code may have failed only because of our computer. A teacher will look at it."
        return [*findings, Finding("surroundings", seen, question=question, title="Perhaps not your fault")]
    return [replace(each, question=question) if each is shown else each for each in findings]


def _cause(crash: Crash) -> Cause | None:
    if crash.answer.outcome == "too-many-processes":
        return Cause("`check` does not limit the number of processes.")
    return Cause(crash.lack) if crash.lack else outside_cause(crash.answer)


def _remedy(crash: Crash, cause: Cause) -> str:
    if crash.lack:
        return "It ran in WebAssembly. Mark it on Linux, with bubblewrap. Or try a fix."
    if cause.is_version:
        return "Install a Python that can run it, and mark again: this is then settled. Or try a fix."
    return "Does the code work apart from this? Try a fix."
