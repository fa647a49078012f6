"""One student's feedback, as plain text and as a page. Neither holds anything meant for the staff."""

import textwrap

from grader.marking.results import Explanation, ProblemResult, Results, StudentResult
from grader.reports.rendering import render
from grader.reports.wording import MARKERS_OWN, change, partial_notice, parts, title, total
from grader.student.core.finding import for_student
from grader.student.watch import page as replay_page

FEEDBACK_NAMES = ("feedback.html", "feedback.txt")
_WIDTH = 96
_MOST_LOSSES_LISTED = 4
_INDENT = " " * 9
_UNDER_REVIEW = "Some of this has been passed to the teaching staff to look at, so the mark may change."


def feedback_files(results: Results, student: StudentResult) -> dict[str, str]:
    """What the student is sent, by file name."""
    texts = feedback_page(results, student), feedback_text(results, student)
    return dict(zip(FEEDBACK_NAMES, texts, strict=True))


def feedback_page(results: Results, student: StudentResult) -> str:
    problems = {id: _sorted_out(student, id, problem) for id, problem in student.problems.items()}
    findings = [*student.findings, *(finding for shown, _ in problems.values() for finding in shown)]
    advice = [finding for _, folded in problems.values() for finding in folded]
    return render(
        "feedback.html",
        assignment=results.assignment,
        student=student,
        total=total(student),
        notices=_notices(results, student),
        losses=_largest_losses(student),
        problems=problems,
        first_replay=next((finding for finding in (*findings, *advice) if finding.replay), None),
        player=replay_page,
    )


def feedback_text(results: Results, student: StudentResult) -> str:
    sections = [f"{student.name}: {total(student)}", *_notices(results, student)]
    if losses := _largest_losses(student):
        lines = (f"{change(each.points_lost):>7}  {id.upper()}: {title(each)}" for id, each, _ in losses)
        sections.append("\n".join(["What cost the most", *lines]))
    sections += map(_explanation, student.findings)
    for problem_id, problem in student.problems.items():
        points = "no mark" if problem.points is None else f"{problem.points:g} out of {problem.out_of:g}"
        heading = f"{problem_id.upper()}  {problem.title}: {points}"
        shown, folded = _sorted_out(student, problem_id, problem)
        sections += [f"{heading}\n{'-' * len(heading)}", *map(_explanation, (*shown, *folded))]
    return "\n\n".join(sections) + "\n"


def _largest_losses(student: StudentResult) -> list[tuple[str, Explanation, str]]:
    """The few findings that cost the most, each with its problem's id and the gist of it."""
    losses = [
        (id, finding, _gist(finding))
        for id, problem in student.problems.items()
        for finding in problem.findings
        if finding.points_lost > 0 and (problem.points or 0) < problem.out_of
    ]
    return sorted(losses, key=lambda loss: -loss[1].points_lost)[:_MOST_LOSSES_LISTED]


def _gist(finding: Explanation) -> str:
    """The cause if one is named, else the rule that was broken, else the line of code."""
    by_kind = {part.kind: str(part) for part in reversed(parts(finding))}
    return by_kind.get("cause") or by_kind.get("rule") or str(finding.place or "")


def _sorted_out(
    student: StudentResult, id: str, problem: ProblemResult
) -> tuple[list[Explanation], list[Explanation]]:
    """What bears on the mark or comes from the staff, and then what cost nothing."""
    kept = {*MARKERS_OWN, *(item.code for item in student.review if item.problem == id)}
    shown = [
        each for each in problem.findings if each.points_lost or each.code in kept or problem.points is None
    ]
    return shown, [each for each in problem.findings if each not in shown]


def _notices(results: Results, student: StudentResult) -> list[str]:
    return list(filter(None, [partial_notice(results), _UNDER_REVIEW if student.review else ""]))


def _explanation(finding: Explanation) -> str:
    room = _WIDTH - len(_INDENT)
    lines = []
    for part in for_student(parts(finding)):
        for line in str(part).split("\n"):
            may_wrap = part.kind not in ("picture", "place", "diff", "command") and len(line) > room
            lines += textwrap.wrap(line, room) if may_wrap else [line]
    cost = change(finding.points_lost) if finding.points_lost else "*"
    return f"{cost:>7}  " + f"\n{_INDENT}".join(lines)
