"""Write index.html: the class's figures, the queue of items to review, and the table of students."""

import shlex
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote

from grader.marking.marks.parts import UNMARKED, subtotal, unmarked_parts
from grader.marking.results import Results, ReviewItem, StudentResult
from grader.reports.overview import Overview, overview
from grader.reports.rendering import render
from grader.reports.wording import partial_notice, title, to_review

_STATUS_BY_CODE = {"late": "Late", "draft": "Draft", "no-submission": "No submission", "override": "Override"}


@dataclass(frozen=True)
class QueueEntry:
    """One student's review items on one problem, which one command settles together."""

    student: StudentResult
    problem: str | None  # None for the submission as a whole
    items: list[ReviewItem]
    to_keep: str
    to_change: str


def review_queue(students: list[StudentResult]) -> list[QueueEntry]:
    """What needs a decision. A group's item comes once, and parts that only wait for a mark are not in it."""
    return [
        QueueEntry(
            student,
            problem,
            [item for item in _questions(student) if item.problem == problem],
            _arguments(student.id, problem, "--keep"),
            _arguments(student.id, problem, "--points N"),
        )
        for student in students
        for problem in dict.fromkeys(item.problem for item in _questions(student))
    ]


def _questions(student: StudentResult) -> list[ReviewItem]:
    return [item for item in student.review if item.code != UNMARKED and not item.listed_under]


def _arguments(student_id: str, problem: str | None, action: str) -> str:
    """What follows `pacgrade override DIR`. The page adds its own folder, so that a copy names the copy."""
    options = [*([f"--problem {shlex.quote(problem)}"] if problem else []), action, '--reason "..."']
    student = shlex.quote(student_id)
    # An id can be a folder's name, and one that starts with a dash would be read as an option.
    words = [*options, "--", student] if student_id.startswith("-") else [student, *options]
    return " ".join(words)


@dataclass(frozen=True)
class Group:
    """Students to whom the table can be narrowed."""

    key: str
    label: str
    students: list[StudentResult]


def class_page(results: Results, file_stems: dict[str, str]) -> str:
    figures = overview(results.students)
    statuses = {student.id: _statuses(student) for student in results.students}
    filters = _filters(results.students, statuses, figures)
    keys = defaultdict(list)
    for group in (group for groups in filters.values() for group in groups):
        for student in group.students:
            keys[student.id].append(group.key)
    queue = review_queue(results.students)
    return render(
        "index.html",
        results=results,
        partial_notice=partial_notice(results),
        overview=figures,
        subtotals={student.id: subtotal(student, figures.left_out) for student in results.students},
        to_mark=filters["To mark"],
        queue=queue,
        to_review=to_review(results.students),
        first_in_queue={item.student.id: place for place, item in reversed(list(enumerate(queue, 1)))},
        statuses=statuses,
        filters=filters,
        group_keys=keys,
        links={id: f"feedback/{quote(stem)}.html" for id, stem in file_stems.items()},
    )


def _statuses(student: StudentResult) -> list[str]:
    findings = [*student.findings, *(f for problem in student.problems.values() for f in problem.findings)]
    codes = {finding.code for finding in findings}
    return [status for code, status in _STATUS_BY_CODE.items() if code in codes]


def _filters(
    students: list[StudentResult], statuses: dict[str, list[str]], figures: Overview
) -> dict[str, list[Group]]:
    by_status = [
        Group("review", "To review", [student for student in students if _questions(student)]),
        Group("ungraded", "No grade", [student for student in students if student.total is None]),
        *(
            Group(code, status, [student for student in students if status in statuses[student.id]])
            for code, status in _STATUS_BY_CODE.items()
        ),
    ]
    by_total = [
        Group(f"b{index}", f"Total {band.low:g} to {band.high:g}", band.students)
        for index, band in enumerate(figures.bands)
    ]
    by_mistake = [
        Group(f"m{index}", mistake.title.replace("`", ""), [*mistake.students.values()])
        for index, mistake in enumerate(figures.mistakes)
    ]
    by_part = [
        Group(f"w{index}", part.title, [student for student in students if id in unmarked_parts(student)])
        for index, (id, part) in enumerate(students[0].problems.items())
    ]
    sections = {"Status": by_status, "To mark": by_part, "Total": by_total, "Found hard": by_mistake}
    return {name: [group for group in groups if group.students] for name, groups in sections.items()}
