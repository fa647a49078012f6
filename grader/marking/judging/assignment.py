"""An assignment as the marker sees it: some files, and for each problem a judge that gives a verdict."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.marking.errors import SetupError
from grader.marking.sandbox.link import ContainedLink
from grader.marking.verdict import ProblemHeading, Rerun
from grader.student.core.finding import Finding

Judge = Callable[[ContainedLink], list[Finding]]


@dataclass(frozen=True)
class PreparedJudge:
    """An assignment's part in each step of marking a problem."""

    judge: Judge
    find_slips: Callable[[ContainedLink, list[Finding]], list[Finding]] = lambda link, findings: findings
    ask_questions: Callable[[list[Finding]], list[Finding]] = lambda findings: findings
    notes: tuple[str, ...] = ()  # for the instructor, about the set-up


@dataclass(frozen=True)
class MarkedProblem(ProblemHeading):
    """A problem, with the means to judge it and to run any of its games again."""

    fingerprint: str  # changes with anything that could change a verdict: cases, secret, the marker's code
    prepare: Callable[[], PreparedJudge]  # the slow part: cases, lines, probes. It may raise SetupError
    again: Callable[[ContainedLink, dict[str, Any]], Rerun]  # repeats a case or game from its record

    @cached_property
    def prepared(self) -> PreparedJudge:
        """The judge and its notes. Made once for the class, and not at all if every verdict is stored."""
        return self.prepare()

    @property
    def judge(self) -> Judge:
        return self.prepared.judge


@dataclass(frozen=True)
class Assignment:
    name: str
    files: tuple[str, ...]
    reader: tuple[str, str] | None  # the student's module and function that read a case, if they write one
    problems: tuple[MarkedProblem, ...]
    partial: bool = False  # some problems are left out
    supplied: Mapping[str, bytes] = field(default_factory=dict)  # files that are put beside the student's

    def prepare(self) -> list[str]:
        """Prepare every problem now, which finds any fault in the set-up. Returns the notes."""
        return [note for problem in self.problems for note in problem.prepared.notes]


def problems_to_mark(known: Collection[str], only: Collection[str]) -> Collection[str]:
    """Those that are asked for, or else all that are set. Raises SetupError for any other."""
    if unknown := sorted(set(only) - set(known)):
        raise SetupError(f"There is no problem '{unknown[0]}'. Choose from: {', '.join(known)}.")
    return set(only or known)
