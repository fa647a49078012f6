"""One student's feedback, as plain text and as a page. Neither holds anything meant for the staff."""

import textwrap

from grader.marking.results import Explanation, Results, StudentResult
from grader.reports.rendering import render
from grader.reports.wording import change, partial_notice, parts, total
from grader.student.watch import page as replay_page

FEEDBACK_NAMES = ("feedback.html", "feedback.txt")
_WIDTH = 96
_INDENT = " " * 9
_UNDER_REVIEW = "Some of this has been passed to the teaching staff to look at, so the mark may change."


def feedback_files(results: Results, student: StudentResult) -> dict[str, str]:
    """What the student is sent, by file name."""
    texts = feedback_page(results, student), feedback_text(results, student)
    return dict(zip(FEEDBACK_NAMES, texts, strict=True))


def feedback_page(results: Results, student: StudentResult) -> str:
    findings = [*student.findings, *(f for problem in student.problems.values() for f in problem.findings)]
    return render(
        "feedback.html",
        assignment=results.assignment,
        student=student,
        total=total(student),
        notices=_notices(results, student),
        first_replay=next((finding for finding in findings if finding.replay), None),
        player=replay_page,
    )


def feedback_text(results: Results, student: StudentResult) -> str:
    sections = [f"{student.name}: {total(student)}", *_notices(results, student)]
    sections += map(_explanation, student.findings)
    for problem_id, problem in student.problems.items():
        points = "no mark" if problem.points is None else f"{problem.points:g} out of {problem.out_of:g}"
        heading = f"{problem_id.upper()}  {problem.title}: {points}"
        sections += [f"{heading}\n{'-' * len(heading)}", *map(_explanation, problem.findings)]
    return "\n\n".join(sections) + "\n"


def _notices(results: Results, student: StudentResult) -> list[str]:
    return list(filter(None, [partial_notice(results), _UNDER_REVIEW if student.review else ""]))


def _explanation(finding: Explanation) -> str:
    room = _WIDTH - len(_INDENT)
    lines = []
    for part in parts(finding):
        for line in str(part).split("\n"):
            may_wrap = part.kind not in ("picture", "place", "diff", "command") and len(line) > room
            lines += textwrap.wrap(line, room) if may_wrap else [line]
    cost = change(finding.points_lost) if finding.points_lost else "*"
    return f"{cost:>7}  " + f"\n{_INDENT}".join(lines)
