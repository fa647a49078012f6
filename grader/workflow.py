"""The instructor's main job, from the submissions to the results folder."""

from collections.abc import Callable, Collection
from pathlib import Path

from grader.course_files import SUBMITTED_FILES, TEST_CASES
from grader.marking.folder import prepare_folder
from grader.marking.intake import collect
from grader.marking.jobs import mark_class
from grader.marking.results import FORMAT, Results
from grader.pacman.assignment import build_assignment
from grader.reports.files import write_reports


def mark(
    source: Path,
    out: Path,
    *,
    assignment: str = "pacman",
    cases: Path = TEST_CASES,
    secret: str | None = None,
    only: Collection[str] = (),
    jobs: int = 1,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Results:
    """Raises SetupError, before any student's code has run, if the set-up is wrong."""
    submissions, notes = collect(source, SUBMITTED_FILES, ignore=out)
    built = build_assignment(assignment, prepare_folder(out, secret), cases, only)
    students = mark_class(built, submissions, jobs, progress=progress)
    results = Results(FORMAT, built.name, built.partial, [*built.notes, *notes], students)
    write_reports(results, out)
    return results
