"""An assignment, as the marker sees it: some files, and for each problem a function and a judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from grader.marking.session import Session
from grader.marking.verdict import Finding


@dataclass(frozen=True)
class Heading:
    id: str  # also the name of the student's module
    title: str
    points: float


@dataclass(frozen=True)
class Problem(Heading):
    fingerprint: str  # changes with anything that could change a verdict: cases, secret, the marker's code
    functions: tuple[str, ...]  # the function's name, then other spellings that are accepted
    judge: Callable[[Session], list[Finding]]
    other_editions: Mapping[str, str] = field(default_factory=dict)  # function name -> assignment name


@dataclass(frozen=True)
class Assignment:
    name: str
    files: tuple[str, ...]
    reader: tuple[str, str]  # the student's module and function that read a case
    problems: tuple[Problem, ...]
    partial: bool = False  # some problems are left out
    notes: tuple[str, ...] = ()  # for the instructor, about the set-up
