"""Keep a crash that is the machine's fault from costing points: try another Python, or else ask a person."""

from collections.abc import Sequence
from dataclasses import replace

from grader.marking.errors import MarkerFault
from grader.marking.sandbox.link import ContainedLink, Crash
from grader.student.core.answer import Answer, describe_failure
from grader.student.core.finding import Finding
from grader.student.core.surroundings import SYNTAX_ERRORS, outside_cause
from grader.student.core.versions import as_numbers

# The errors of code that was written for another version.
_OF_VERSIONS = (
    *SYNTAX_ERRORS,
    *("ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "TypeError", "ValueError"),
)


def may_be_of_version(crash: Crash) -> bool:
    return crash.answer.error in _OF_VERSIONS and bool(crash.requests)


def better_python(link: ContainedLink, versions: Sequence[str]) -> tuple[str, Finding] | None:
    """A version on which the code gets past one of its crashes, and a note of that for the student."""
    for crash in filter(may_be_of_version, link.crashes):
        for version in (version for version in versions if version != link.limits.python):
            try:
                answer = link.repeat(crash, version)
            except MarkerFault:  # this Python cannot be contained here
                continue
            if _gets_further(answer, crash.answer, as_numbers(version) > as_numbers(link.limits.python)):
                seen = (
                    f"On Python {link.limits.python} your code stops with {crash.answer.error}. "
                    f"On {version} it does not, so it was marked with that. This costs nothing."
                )
                return version, Finding("other-python", seen, place=crash.place, title="Another Python")
    return None


def _gets_further(answer: Answer, before: Answer, is_newer: bool) -> bool:
    is_readable = answer.outcome == "raised" and answer.error not in SYNTAX_ERRORS
    is_later_fault = is_readable and (answer.error, answer.place) != (before.error, before.place)
    return answer.returned or (is_newer and is_later_fault)


def ask_about_surroundings(findings: list[Finding], crashes: Sequence[Crash]) -> list[Finding]:
    """Send to review a loss that the marker's Python or machine may have caused."""
    doubts = [(crash, cause) for crash in crashes if (cause := _cause(crash.answer))]
    if not doubts or not any(finding.cost for finding in findings):
        return findings
    crash, cause = doubts[0]
    remedy = (
        "Install a Python that has it, and mark again: this is then settled. Or try a fix."
        if "Python 3" in cause
        else "Does the code work apart from this? Try a fix."
    )
    question = f"This may have worked at home: {cause} {describe_failure(crash.answer).seen}\n{remedy}"
    shown = next((each for each in findings if each.cost and crash.place and each.place == crash.place), None)
    if not shown:
        seen = "Your code may have failed only because of where it was marked, so a person will look at it."
        return [*findings, Finding("surroundings", seen, question=question, title="Perhaps not your fault")]
    return [replace(each, question=question) if each is shown else each for each in findings]


def _cause(answer: Answer) -> str | None:
    if answer.outcome == "too-many-processes":
        return "`check` does not limit the number of processes."
    return outside_cause(answer)
