"""An assignment, as the marker sees it: some files, and for each problem a function and a judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grader.marking.session import Session
from grader.marking.verdict import Finding

Judge = Callable[[Session], list[Finding]]


@dataclass(frozen=True)
class Prepared:
    judge: Judge
    notes: tuple[str, ...] = ()  # for the instructor, about the set-up


@dataclass(frozen=True)
class Heading:
    id: str  # also the name of the student's module
    title: str
    points: float


@dataclass(frozen=True)
class Problem(Heading):
    fingerprint: str  # changes with anything that could change a verdict: cases, secret, the marker's code
    functions: tuple[str, ...]  # the function's name, then other spellings that are accepted
    prepare: Callable[[], Prepared]  # the slow part: cases, lines, probes. It may raise SetupError
    other_editions: Mapping[str, str] = field(default_factory=dict)  # function name -> assignment name

    @cached_property
    def prepared(self) -> Prepared:
        """Made once for the class, and not at all if every verdict is already stored."""
        return self.prepare()

    @property
    def judge(self) -> Judge:
        return self.prepared.judge


@dataclass(frozen=True)
class Assignment:
    name: str
    files: tuple[str, ...]
    reader: tuple[str, str]  # the student's module and function that read a case
    problems: tuple[Problem, ...]
    partial: bool = False  # some problems are left out

    def prepare(self) -> list[str]:
        """Prepare every problem now, which finds any fault in the set-up. Returns the notes."""
        return [note for problem in self.problems for note in problem.prepared.notes]
