"""What a check has to say. Points are only ever lost through a finding, so every loss is explained."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

# The kinds of part that are introduced by a label. The others are "text", "picture", "place", "diff", and
# "sums", which says how the mark was worked out.
LABELS = {
    "rule": "The rule:",
    "cause": "Likely cause:",
    "remedy": "Try:",
    "command": "Run it again:",
    "question": "To decide:",
    "method": "For the staff:",  # how it was measured, which students are not shown
}


@dataclass(frozen=True)
class Part:
    """One piece of a finding. Text may be wrapped; a picture, such as a board, may not."""

    kind: str
    text: str

    def __str__(self) -> str:
        return f"{LABELS[self.kind]} {self.text}" if self.kind in LABELS else self.text


HELD_BACK = Part("text", "These points are held back until a person has looked.")


@dataclass(frozen=True)
class Place:
    """A line of the student's code."""

    file: str
    line: int
    source: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def part(self) -> Part:
        return Part("place", f"{self}:  {self.source}")


@dataclass(frozen=True)
class Change:
    """Whole lines of the student's code, from `line` on, and what they should be."""

    file: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Finding:
    code: str
    seen: str  # what was observed, in words
    cost: float = 0  # the share of the problem's points that it takes away
    details: tuple[Part, ...] = ()  # the evidence, the likely cause, what to try
    place: Place | None = None
    question: str | None = None  # sends it to review. Only the staff read this
    title: str = ""  # if the code does not read well as one
    replay: dict[str, Any] | None = None  # plain data from which a page can show the game
    edits: tuple[Change, ...] = ()  # that were proved to mend it, which makes it one slip
    held_back: bool = False  # its cost is only withheld, until a person has looked
    edition: str = ""  # of the assignment, if the work was written for another
    suspects: tuple[Place, ...] = ()  # the lines behind a wrong transcript, where edits are tried first

    @property
    def review(self) -> bool:
        return self.question is not None

    @property
    def parts(self) -> tuple[Part, ...]:
        """All that there is to say, in order. `message` is the student's share of it."""
        seen = [words(self.seen)] if self.seen else []
        place = [self.place.part] if self.place and self.place.part not in self.details else []
        held_back = [HELD_BACK] if self.held_back else []
        if self.seen.endswith(":"):  # Nothing may come between those words and what they introduce.
            return (*held_back, *seen, *place, *self.details)
        return (*seen, *held_back, *place, *self.details)

    @property
    def message(self) -> str:
        return as_text(self.parts)

    def under(self, heading: str) -> Finding:
        return replace(self, seen=f"{heading}\n{self.seen}".strip())

    def adding(self, *details: Part) -> Finding:
        return replace(self, details=(*self.details, *details))


@dataclass(frozen=True)
class Checked:
    """What one check found. The first finding is its tally; the marker uses the findings alone."""

    findings: list[Finding]
    summary: str  # for the table that `check` prints
    least: float  # the shares of the check's points between which the real mark should fall
    most: float
    share: float = 1  # of the problem's points that the check carries
    next_step: Finding | None = None  # at home: the one thing to mend first

    @property
    def passed(self) -> bool:
        return not any(finding.cost or finding.review for finding in self.findings)

    def weighted(self) -> list[Finding]:
        """The findings, with their costs as shares of the whole problem."""
        return [replace(finding, cost=finding.cost * self.share) for finding in self.findings]


def stopped_by(obstacle: Finding) -> Checked:
    """For something that would spoil every case, so that it is said once."""
    return Checked([replace(obstacle, cost=1)], "cannot be run", 0, 0)


def words(text: str) -> Part:
    return Part("text", text)


def picture(text: str) -> Part:
    return Part("picture", text)


def method(text: str) -> Part:
    return Part("method", text)


def for_student(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if part.kind != "method"]


def as_text(parts: Iterable[Part], for_staff: bool = False) -> str:
    return "\n".join(map(str, parts if for_staff else for_student(parts)))


def free_text(text: str) -> tuple[Part, ...]:
    """Parts for text that comes without any, such as a lab's own: a line that is no sentence is a picture."""

    def kind(line: str) -> str:
        is_sentence = re.search(r"[A-Za-z]{2} [A-Za-z]+ |\w[.:]$", line) and not re.search("^[ >]|   ", line)
        return "text" if is_sentence else "picture"

    return tuple(Part(each, "\n".join(lines)) for each, lines in groupby(text.split("\n"), key=kind))
