"""What `check` runs, as data. A plan is written from the marker's own checks, less what must stay hidden."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from grader.student.runner.plain import from_json, to_json
from grader.student.text import read_text

FORMAT = 1
PUBLIC_SHARE = 0.1  # of the points for a set of cases; the answers to these are in the student's hands


@dataclass(frozen=True)
class ProblemPlan:
    id: str
    title: str
    points: float
    functions: Sequence[str]  # that it asks for or, where there is a reader, the spellings of one
    checks: Sequence[Any]  # of the kinds that the assignment defines


@dataclass(frozen=True)
class PartPlan:
    """Something that is marked by hand."""

    title: str
    points: float
    files: Sequence[str]  # names, or patterns such as "report.*"


@dataclass(frozen=True)
class SlipPlan:
    """What the marker gives for code that a small edit is proved to mend."""

    cost: float  # the share of a problem that a slip takes
    never: Sequence[str]  # the codes of the findings for which no edit is looked for


@dataclass(frozen=True)
class Plan:
    files: Sequence[str]  # that a student submits
    library: Sequence[str]  # a lab's own files, which are put beside the student's
    cpu_factor: float
    memory_bytes: int
    output_bytes: int
    file_bytes: int
    problems: Sequence[ProblemPlan]
    reader: Sequence[str] | None = None  # the student's module and function that read a case
    parts: Sequence[PartPlan] | None = None
    slips: SlipPlan | None = None

    def to_json(self, indent: int | None = 1) -> str:
        data = {name: value for name, value in to_json(self).items() if value is not None}
        return json.dumps({"format": FORMAT, **data}, indent=indent) + "\n"


def read_plan(path: str, read_check: Callable[[Mapping[str, Any]], object]) -> Plan:
    with stored_json(path) as data:
        problems = [
            ProblemPlan(**{**problem, "checks": list(map(read_check, problem["checks"]))})
            for problem in data["problems"]
        ]
        parts = [PartPlan(**part) for part in data.get("parts", ())]
        slips = SlipPlan(**data["slips"]) if "slips" in data else None
        return Plan(**{**data, "problems": problems, "parts": parts or None, "slips": slips})


def is_named(file: str, patterns: Sequence[str]) -> bool:
    """Whether a file is among those that a part names, whatever its capitals."""
    return any(fnmatchcase(file.lower(), pattern.lower()) for pattern in patterns)


@contextmanager
def stored_json(path: str) -> Iterator[dict[str, Any]]:
    """Read one of the kit's own files. Any fault in it, or in using it, is raised as DamagedFile."""
    try:
        data = from_json(json.loads(read_text(path)))
        if data.pop("format") != FORMAT:
            raise ValueError("it is from another version")
        yield data
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFile(f"{path} cannot be read ({error}).") from None


class DamagedFile(OSError):
    """A file of the kit is missing, or is not as it was written."""
