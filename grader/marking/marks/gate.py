"""Say whether a grade may leave. Every upload file and every push asks here."""

from collections import Counter
from enum import StrEnum

from grader.marking.marks.parts import UNMARKED
from grader.marking.results import Results, StudentResult


class Held(StrEnum):
    """Why a grade stays here. The value follows a count, or the word "is"."""

    PRACTICE = "marked for practice only"
    PARTIAL = "marked for only some problems"
    UNMARKED = "waiting for a hand-marked part"
    IN_REVIEW = "in review"


def why_held(student: StudentResult, results: Results, despite_review: bool = False) -> Held | None:
    """Give the cause, if there is one. `despite_review` lets any grade pass that lacks no part's mark."""
    if results.practice:
        return Held.PRACTICE
    if any(item.code == UNMARKED for item in student.review):
        return Held.UNMARKED
    if despite_review:
        return None
    if results.partial and student.total is not None:
        return Held.PARTIAL
    return Held.IN_REVIEW if student.review else None


def cleared(results: Results) -> dict[str, StudentResult]:
    """The students who have a grade that may leave, by id."""
    graded = (student for student in results.students if student.total is not None)
    return {student.id: student for student in graded if not why_held(student, results)}


def held_summary(results: Results) -> str:
    """Say in one line how many grades are held, and why. Empty if none is."""
    counts = Counter(why_held(student, results) for student in results.students)
    causes = ", ".join(f"{counts[cause]} {cause}" for cause in Held if counts[cause])
    return causes and f"Held back from the upload: {causes}."
