"""Read, add and apply the staff's decisions. They are kept apart from verdicts, and survive re-marking."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from pydantic import Field, StringConstraints

from grader.marking.errors import SetupError
from grader.marking.results import Explanation, ReviewItem, StudentResult, total_of, with_total
from grader.marking.saved_text import SavedText, decode_saved, read_bytes
from grader.marking.settings import Points, Section, parse_toml
from grader.marking.writing import write_atomically
from grader.student.core.finding import Finding

FILE = "overrides.toml"

_HEADING = """\
# Written by `pacgrade override`. The last entry for a student and problem is the one in force.
# You may edit or delete entries; `pacgrade review` then brings the results up to date.
format = 1
"""


class Override(Section):
    """One entry of overrides.toml: a mark that a person has set or confirmed."""

    student: str | int
    problem: str | None = None  # None for the student's total
    points: Points | None = None  # None to keep the mark and close the review
    out_of: Annotated[float, Field(gt=0)] | None = None  # at the time; the points scale with the weight
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    work: str | None = None  # which files the person looked at
    settles: list[str] | None = None  # the review items that they saw; None for all that it covers

    def covers(self, item: ReviewItem) -> bool:
        """Whether this decides the item. A new total covers all; a kept one, only those on no problem."""
        if self.points is None and item.code == "marker-fault":
            return False  # there is no mark to keep
        problem = self.problem and self.problem.lower()
        return item.problem == problem or (problem is None and self.points is not None)

    def points_out_of(self, out_of: float) -> float | None:
        if self.points is None:
            return None
        if self.points > (self.out_of or out_of):
            what = f"{self.student}'s {self.problem or 'total'}"
            raise SetupError(f"An override gives {what} {self.points:g} out of {self.out_of or out_of:g}.")
        return round(self.points * out_of / self.out_of if self.out_of else self.points, 2)


class _File(Section):
    format: Literal[1] = 1
    override: list[Override] = []  # noqa: RUF012


Overrides = dict[tuple[str, str | None], Override]  # by student and problem


def label(item: ReviewItem) -> str:
    return f"{item.problem or 'all'} {item.code}"


def read_overrides(folder: Path) -> Overrides:
    entries = _entries(saved_overrides(folder), folder / FILE)
    return {(str(entry.student), entry.problem and entry.problem.lower()): entry for entry in entries}


def saved_overrides(folder: Path) -> SavedText:
    return decode_saved(_bytes(folder / FILE), FILE)


def add_override(folder: Path, override: Override) -> None:
    """Append an entry, leaving the file's bytes as they are. Refuses if the whole would not read back."""
    path, saved = folder / FILE, saved_overrides(folder)
    wanted = [*_entries(saved, path), override]
    entry = "\n[[override]]\n" + tomli_w.dumps(override.model_dump(exclude_none=True))
    if saved.notes:  # TOML's escapes are ASCII, which is right whatever the true encoding is
        entry = re.sub(r"[^\x00-\x7f]", lambda char: f"\\U{ord(char[0]):08X}", entry)
    encoding = saved.encoding if saved.encoding.startswith("utf") else "utf-8"
    data = _bytes(path) + entry.encode(encoding).removeprefix("".encode(encoding))  # without a second BOM
    with suppress(SetupError):
        if _entries(decode_saved(data, FILE), path) == wanted:
            return write_atomically(path, data)
    raise SetupError(
        f"Nothing was added to {path}, which was read as {saved.encoding}: it would not read right with "
        "another entry at its end. Save it as UTF-8, with each entry under an [[override]] line."
    )


def _bytes(path: Path) -> bytes:
    return read_bytes(path) if path.exists() else _HEADING.encode()


def _entries(saved: SavedText, path: Path) -> list[Override]:
    try:
        return parse_toml(saved.text, path, _File).override
    except SetupError as error:
        raise SetupError("\n".join([str(error), *saved.notes])) from None


def override_problems(result: StudentResult, overrides: Overrides, work: str) -> StudentResult:
    for problem_id, problem in result.problems.items():
        if override := overrides.get((result.id, problem_id)):
            given = override.points_out_of(problem.out_of)
            points = problem.points if given is None else given
            lost = round((problem.out_of if problem.points is None else problem.points) - (points or 0), 2)
            finding = Explanation("override", _announce(override, given), 0 if given is None else lost)
            problem = replace(problem, points=points, findings=[*problem.findings, finding])
            problems = result.problems | {problem_id: problem}
            result = _settle(replace(result, problems=problems, total=total_of(problems)), override, work)
    return result


def override_total(result: StudentResult, overrides: Overrides, work: str, partial: bool) -> StudentResult:
    """Apply any decision on the total. A new total is not applied to a partial marking."""
    override = overrides.get((result.id, None))
    if not override or (partial and override.points is not None):
        return result
    given = override.points_out_of(result.out_of)
    why = Finding("override", _announce(override, given))
    return _settle(with_total(result, result.total if given is None else given, why), override, work)


def _announce(override: Override, points: float | None) -> str:
    what = "this mark" if override.problem else "the total"
    deed = f"looked at {what} and kept it" if points is None else f"set {what} to {points:g}"
    return f"The teaching staff {deed}: {override.reason}"


def _settle(result: StudentResult, override: Override, work: str) -> StudentResult:
    """Close the review items that the decision covers, unless it was made about other files."""
    problem = override.problem and override.problem.lower()
    if override.work not in (None, work):
        message = "This override was made before the files changed. It still applies; check that it should."
        return replace(result, review=[*result.review, ReviewItem(problem, "override-is-older", message)])

    def is_settled(item: ReviewItem) -> bool:
        return override.covers(item) and (override.settles is None or label(item) in override.settles)

    return replace(result, review=[item for item in result.review if not is_settled(item)])
