"""One student's feedback, as plain text."""

import textwrap

from grader.marking.results import Explanation, Results, StudentResult
from grader.reports.wording import number, partial_notice

_WIDTH = 96
_INDENT = " " * 9


def feedback_files(results: Results, student: StudentResult) -> dict[str, str]:
    """What the student is sent, by file name."""
    return {"feedback.txt": feedback_text(results, student)}


def feedback_text(results: Results, student: StudentResult) -> str:
    total = "no total yet" if student.total is None else f"{student.total:g} out of {student.out_of:g}"
    sections = [f"{student.name}: {total}", partial_notice(results)]
    if student.review:
        sections.append(
            "Some of this has been passed to the teaching staff to look at, so the mark may change."
        )
    sections += map(_explanation, student.findings)
    for problem_id, problem in student.problems.items():
        heading = f"{problem_id.upper()}  {problem.title}: {number(problem.points)} out of {problem.out_of:g}"
        sections += [f"{heading}\n{'-' * len(heading)}", *map(_explanation, problem.findings)]
    return "\n\n".join(filter(None, sections)) + "\n"


def _explanation(finding: Explanation) -> str:
    """Prose is wrapped. Boards and side-by-side turns are not."""
    lines = []
    for line in finding.message.split("\n"):
        is_picture = "%%" in line or "   " in line or len(line) <= _WIDTH - len(_INDENT)
        lines += [line] if is_picture else textwrap.wrap(line, _WIDTH - len(_INDENT))
    cost = f"-{finding.points_lost:g}" if finding.points_lost else "*"
    return f"{cost:>7}  " + f"\n{_INDENT}".join(lines)
