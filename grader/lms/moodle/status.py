"""Read the worksheet's Status cell, such as `Submitted for grading - 1 day 3 hours late -  - `."""

import re
from typing import NamedTuple

from grader.marking.submission import Status

_STATES = {
    "submitted for grading": Status.SUBMITTED,
    "draft (not submitted)": Status.DRAFT,
    "no submission": Status.MISSING,
    "no attempt": Status.MISSING,
}
_UNIT_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = re.compile(rf"([0-9]{{1,4}}) ({'|'.join(_UNIT_SECONDS)})s? ")
_LATE = re.compile(rf"(?:{_AMOUNT.pattern}){{1,2}}late")
_YEAR = re.compile(r"[0-9]{4}")
_NOT_LATENESS = ("extension granted", "assignment is overdue")


class Standing(NamedTuple):
    phrase: str  # the cell's first part
    status: Status | None  # None if the phrase is not one of Moodle's English ones
    seconds_late: int | None  # None if the cell does not tell for sure
    has_extension: bool  # in any language, only an extension is given as a date
    is_overdue: bool  # or late: only these are given as a length of time


def read_status(cell: str) -> Standing:
    cell = cell.replace("\u2013", "-")  # a spreadsheet's autocorrection
    phrase, *parts = (part.strip() for part in f"{' '.join(cell.split())} ".split(" - "))
    seconds_late: int | None = 0
    for part in (part.lower().strip("- ") for part in parts):
        if _LATE.fullmatch(part):
            seconds_late = sum(int(amount) * _UNIT_SECONDS[unit] for amount, unit in _AMOUNT.findall(part))
            break
        if any(map(str.isdigit, part)) and not part.startswith(_NOT_LATENESS):
            seconds_late = None
    numbered = [part for part in parts if any(map(str.isdigit, part))]
    has_extension = any(map(_YEAR.search, numbered))
    if not phrase or (seconds_late and has_extension):
        seconds_late = None  # Moodle counts from an extension even once the deadline has been moved past it.
    is_overdue = not all(map(_YEAR.search, numbered))
    return Standing(phrase, _STATES.get(phrase.lower()), seconds_late, has_extension, is_overdue)
