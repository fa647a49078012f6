"""Phrases that every report shares."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from markupsafe import Markup

from grader.marking.calls import Calls
from grader.marking.marks.parts import UNMARKED
from grader.marking.results import Explanation, Results, ReviewItem, StudentResult
from grader.student.core.finding import Part, free_text

# For the marker's own codes. Any other has a title, or reads well enough as words.
_TITLES = {
    "draft": "Left as a draft",
    "late": "Late submission",
    "override": "Decision of the teaching staff",
    "override-is-older": "Changed since it was decided",
    "decision-without-student": "Decided under another id",
    "group-marks-differ": "One group, different marks",
    "conflict": "Decisions in conflict",
    "hand-marked": "From the teaching staff",
    "comment": "A comment on your code",
    "unmarked-part": "Not marked yet",
    "marker-fault": "A fault in our marking program",
    "adjustment": "Adjustment",
}
MARKERS_OWN = tuple(_TITLES)
_PRACTICE = (
    "This is a practice round. The points are an estimate for the code as it is, and not a grade. "
    "The final marking uses other hidden tests."
)


def number(points: float | None) -> str:
    return "no mark" if points is None else f"{points:g}"


def partial_notice(results: Results) -> str:
    """A warning that the marks are for practice, or for only some problems. Empty if they are final."""
    only = f"Partial marking: only {', '.join(results.students[0].problems)}. This is not the final mark."
    notices = {_PRACTICE: results.practice, only: results.partial}
    return " ".join(notice for notice, applies in notices.items() if applies)


def total(student: StudentResult) -> str:
    return "no grade" if student.total is None else f"{student.total:g} out of {student.out_of:g}"


def change(points_lost: float) -> str:
    """A loss as a signed change. An override that raises a mark is a negative loss."""
    return f"{-points_lost:+g}"


def count(how_many: float, noun: str) -> str:
    return f"{how_many:,.10g} {noun}{'' if how_many == 1 else 's'}"


def questions(student: StudentResult) -> dict[str | None, list[ReviewItem]]:
    """What needs a decision, by problem: not what a group has elsewhere, nor a part that waits for a mark."""
    items = [item for item in student.review if item.code != UNMARKED and not item.listed_under]
    return {each.problem: [item for item in items if item.problem == each.problem] for each in items}


def to_review(students: Sequence[StudentResult]) -> str:
    """The size of the queue, whose items are each one student's problem or whole submission, or a part."""
    items = [len(questions(student)) for student in students]
    to_mark = sum(item.code == UNMARKED and not item.listed_under for s in students for item in s.review)
    by_hand = f". {count(to_mark, 'part')} to mark by hand" if to_mark else ""
    return queue_size(sum(items), sum(map(bool, items))) + by_hand


def queue_size(items: int, students: int) -> str:
    if not items:
        return "Nothing to review"
    return f"{count(items, 'item')} to review, for {count(students, 'student')}"


def outcomes(calls: Calls) -> list[tuple[str, int]]:
    """How the games on record ended, and how many of each, the commonest first."""
    return Counter(call["outcome"] for call in calls).most_common()


def title(finding: Explanation | ReviewItem) -> str:
    words = finding.code.replace("-", " ")
    return finding.title or _TITLES.get(finding.code) or words[:1].upper() + words[1:]


def parts(finding: Explanation | ReviewItem) -> Sequence[Part]:
    return finding.parts or free_text(finding.message)


def unindented(diff: str) -> list[str]:
    """A diff's lines without the indentation that they share, which would push the change out of sight."""
    lines = diff.split("\n")
    code = textwrap.dedent("\n".join(line[1:] for line in lines)).split("\n")
    return [line[:1] + rest for line, rest in zip(lines, code, strict=True)]


def breakable(code: str) -> Markup:
    """Let a line of code wrap after its punctuation, so that a narrow screen need not break a name."""
    return Markup("<wbr>").join(re.split(r"(?<=[(\[,.=/])(?=[A-Za-z_])", code))


def compared(picture: str) -> tuple[list[list[str]], list[int]]:
    """A comparison's columns, and its rows that are marked with ">". Any other picture has neither."""
    rows = picture.split("\n")
    marked = [number for number, row in enumerate(rows) if row.startswith("> ")]
    if not marked or not all(row[:2] in ("> ", "  ", "") for row in rows):
        return [], []
    rows = [row[2:] for row in rows]
    ink = "".join("x" if "".join(cells).strip() else " " for cells in zip_longest(*rows, fillvalue=""))
    spans = (column.span() for column in re.finditer("x( {0,3}x)*", ink))
    return [[row[start:end].rstrip() for row in rows] for start, end in spans], marked
