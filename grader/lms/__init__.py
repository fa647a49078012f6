"""From a learning platform's download to the files that it takes back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.marking.intake import collect
from grader.marking.results import Results
from grader.marking.submission import Submission


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    notes: list[str]
    uploads: dict[str, Any] = field(default_factory=dict)


def read_class(
    source: Path,
    expected: tuple[str, ...],
    ignore: Path,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
) -> Intake:
    return Intake(*collect(source, expected, ignore), {"format": 1, "platform": None})


def write_uploads(uploads: dict[str, Any], results: Results, folder: Path) -> list[str]:
    return []
