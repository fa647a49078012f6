"""Write index.html: the class's figures, the queue of items to review, and the table of students."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from grader.marking.marks.parts import unmarked_parts
from grader.marking.results import Results, ReviewItem, StudentResult
from grader.reports.overview import Overview
from grader.reports.rendering import render
from grader.reports.wording import partial_notice, questions, to_review

_STATUS_BY_CODE = {"late": "Late", "draft": "Draft", "no-submission": "No submission", "override": "Override"}
_Statuses = dict[str, list[str]]  # by student


class QueueEntry(NamedTuple):
    """One student's review items on one problem, which one command settles together."""

    student: StudentResult
    problem: str | None  # None for the submission as a whole
    items: list[ReviewItem]

    def arguments(self, action: str) -> str:
        """What follows `pacgrade override DIR`. The page adds its own folder, so a copy names the copy."""
        problem = [f"--problem {shlex.quote(self.problem)}"] if self.problem else []
        options, id = [*problem, action, '--reason "..."'], shlex.quote(self.student.id)
        # An id can be a folder's name, and one that starts with a dash would be read as an option.
        return " ".join([*options, "--", id] if self.student.id.startswith("-") else [id, *options])


class Group(NamedTuple):
    """Students to whom the table can be narrowed."""

    section: str
    key: str
    label: str
    students: list[StudentResult]


def review_queue(students: list[StudentResult]) -> list[QueueEntry]:
    return [QueueEntry(student, *each) for student in students for each in questions(student).items()]


def class_page(results: Results, file_stems: dict[str, str]) -> str:
    figures, queue = Overview(results.students), review_queue(results.students)
    statuses = {student.id: _statuses(student) for student in results.students}
    filters, keys = defaultdict(list), defaultdict(list)
    for group in (group for group in _groups(results.students, statuses, figures) if group.students):
        filters[group.section].append(group)
        for student in group.students:
            keys[student.id].append(group.key)
    return render(
        "index.html",
        results=results,
        partial_notice=partial_notice(results),
        overview=figures,
        to_mark=filters.get("To mark"),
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


def _groups(students: list[StudentResult], statuses: _Statuses, figures: Overview) -> Iterator[Group]:
    yield Group("Status", "review", "To review", list(filter(questions, students)))
    yield Group("Status", "ungraded", "No grade", [each for each in students if each.total is None])
    for code, status in _STATUS_BY_CODE.items():
        yield Group("Status", code, status, [each for each in students if status in statuses[each.id]])
    for index, (id, part) in enumerate(students[0].problems.items()):
        yield Group("To mark", f"w{index}", part.title, [s for s in students if id in unmarked_parts(s)])
    for index, band in enumerate(figures.bands):
        yield Group("Total", f"b{index}", f"Total {band.low:g} to {band.high:g}", band.students)
    for index, hard in enumerate(figures.mistakes):
        yield Group("Found hard", f"m{index}", hard.title.replace("`", ""), [*hard.students.values()])
