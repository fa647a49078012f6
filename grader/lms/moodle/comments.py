"""A student's grade and comment, as Moodle takes them by either route."""

import html

from grader.lms.sheet import scaled
from grader.marking.results import Results, StudentResult
from grader.reports.feedback import feedback_text
from grader.reports.wording import number, partial_notice

_LONGEST_COMMENT = 50_000


def grade_out_of(student: StudentResult, maximum: float) -> str:
    """Scale a total. It stops at the maximum, since Moodle silently drops a grade above that."""
    return scaled(min(student.total or 0, student.out_of), student.out_of, maximum)


def short_comment(results: Results, student: StudentResult) -> str:
    """A short comment in HTML. The mark is first, since students see only the start until they expand it."""
    marks = ", ".join(f"{id.upper()} {number(p.points)}/{p.out_of:g}" for id, p in student.problems.items())
    paragraphs = [
        partial_notice(results),
        f"{number(student.total)} out of {student.out_of:g} ({marks})." if marks else "",
        *(finding.message for finding in student.findings),
        "The feedback files have the details.",
    ]
    return " ".join(f"<p>{_html(text)}</p>" for text in paragraphs if text)


def full_comment(results: Results, student: StudentResult) -> str:
    """The whole feedback in HTML, for a student who can be sent no file."""
    text = feedback_text(results, student).strip()
    if len(text) > _LONGEST_COMMENT:
        text = text[:_LONGEST_COMMENT] + "\n... Ask the teaching staff for the rest."
    return f'<pre style="white-space: pre-wrap">{_html(text)}</pre>'


def _html(text: str) -> str:
    return "<br>".join(html.escape(line, quote=False) for line in text.splitlines())
