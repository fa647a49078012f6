"""One student's feedback, as plain text and as a page. Neither holds anything meant for the staff."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.marking.marks.parts import UNMARKED, subtotal, unmarked_parts
from grader.marking.results import Explanation, Results, StudentResult
from grader.reports.rendering import render
from grader.reports.wording import MARKERS_OWN, change, partial_notice, parts, title, total
from grader.student.core.finding import Part, for_student
from grader.student.watch import page as replay_page

FEEDBACK_NAMES = ("feedback.html", "feedback.txt")
_WIDTH = 96
_MOST_LOSSES_LISTED = 4
_INDENT = " " * 9
_UNDER_REVIEW = "A teacher will look at some of your work, so your mark may change."
_ONE_AT_A_TIME = "Fix one thing at a time."
_HOW_TO_CHECK = f"{_ONE_AT_A_TIME} Then test your code in the kit's folder: `python -m grader check`"
_WRONG, _WHERE, _TO_DO, _AGAIN, _SUMS = "What is wrong", "Where", "What to do", "See it again", "Your marks"
_STEP_OF = {"place": _WHERE, "diff": _TO_DO, "remedy": _TO_DO, "command": _AGAIN, "sums": _SUMS}
_NEVER_FOLDED = (*MARKERS_OWN, "edition", "practice-game")  # the last shows why a lab's games were lost


def feedback_files(results: Results, student: StudentResult) -> dict[str, str]:
    """What the student is sent, by file name."""
    texts = feedback_page(results, student), feedback_text(results, student)
    return dict(zip(FEEDBACK_NAMES, texts, strict=True))


def feedback_page(results: Results, student: StudentResult) -> str:
    sections = {id: _sorted_out(student, id) for id in (None, *student.problems)}
    findings = [finding for folded in (0, 1) for section in sections.values() for finding in section[folded]]
    return render(
        "feedback.html",
        assignment=results.assignment,
        student=student,
        so_far=subtotal(student, unmarked_parts(student)),
        total=_total(results, student),
        practice=results.practice,
        notices=_notices(results, student),
        losses=_largest_losses(student),
        how_to_check=_how_to_check(student),
        sections=sections,
        steps=_steps,
        first_replay=next((finding for finding in findings if finding.replay), None),
        player=replay_page,
    )


def feedback_text(results: Results, student: StudentResult) -> str:
    sections = [f"{student.name}: {_total(results, student)}", *_notices(results, student)]
    if losses := _largest_losses(student):
        lines = (f"{change(each.points_lost):>7}  {id.upper()}: {title(each)}" for id, each, _ in losses)
        sections += ["\n".join(["What cost the most", *lines]), _how_to_check(student)]
    shown, folded = _sorted_out(student, None)
    sections += map(_explanation, shown)
    notes = [_explanation(finding) for finding in folded]
    for id, problem in student.problems.items():
        points = "no mark" if problem.points is None else f"{problem.points:g} out of {problem.out_of:g}"
        shown, folded = _sorted_out(student, id)
        sections += [_underlined(f"{id.upper()}  {problem.title}: {points}"), *map(_explanation, shown)]
        notes += [_explanation(finding, id.upper()) for finding in folded]
    sections += [_underlined("Notes that cost no points"), *notes] if notes else []
    return "\n\n".join(sections) + "\n"


def _total(results: Results, student: StudentResult) -> str:
    if results.practice:
        return f"practice estimate, {total(student)}"
    waiting = unmarked_parts(student)
    return f"{total(subtotal(student, waiting))} so far" if waiting else total(student)


def _largest_losses(student: StudentResult) -> list[tuple[str, Explanation, str]]:
    """The few findings that cost the most, each with its problem's id and the gist of it."""
    losses = [
        (id, replace(finding, points_lost=lost), _gist(finding))
        for id, problem in student.problems.items()
        for finding in problem.findings
        # The staff may have given some of it back.
        if (lost := min(finding.points_lost, round(problem.out_of - (problem.points or 0), 2))) > 0
    ]
    return sorted(losses, key=lambda loss: -loss[1].points_lost)[:_MOST_LOSSES_LISTED]


def _gist(finding: Explanation) -> str:
    """The cause if one is named, else the rule that was broken, else the line of code."""
    by_kind = {part.kind: str(part) for part in reversed(parts(finding))}
    return by_kind.get("cause") or by_kind.get("rule") or str(finding.place or "")


def _sorted_out(student: StudentResult, id: str | None) -> tuple[list[Explanation], list[Explanation]]:
    """Of a problem or the whole: what bears on the mark or comes from the staff, and what cost nothing."""
    findings = student.problems[id].findings if id else student.findings
    told = [each for each in findings if each.points_lost or for_student(parts(each))]
    kept = {*_NEVER_FOLDED, *(item.code for item in student.review if item.problem == id)}
    has_no_mark = student.problems[id].points is None if id else not student.total
    shown = [each for each in told if each.points_lost or each.code in kept or has_no_mark]
    return shown, [each for each in told if each not in shown]


def _how_to_check(student: StudentResult) -> str:
    """Work for an edition that has no kit is given no command."""
    kinds = (
        part.kind for problem in student.problems.values() for each in problem.findings for part in each.parts
    )
    return _HOW_TO_CHECK if "command" in kinds else _ONE_AT_A_TIME


def _notices(results: Results, student: StudentResult) -> list[str]:
    waiting = [student.problems[id] for id in unmarked_parts(student)]
    notices = [f"{part.title} ({part.out_of:g} points) is not marked yet." for part in waiting]
    notices += [_UNDER_REVIEW] if any(item.code != UNMARKED for item in student.review) else []
    return list(filter(None, [partial_notice(results), *notices]))


def _steps(finding: Explanation) -> dict[str, Sequence[Part]]:
    """A loss's parts under their headings, in the order in which a student needs them.

    What is no loss, comes from the staff, or only says what is wrong, has no heading.
    """
    told = for_student(parts(finding))
    if finding.points_lost <= 0 or finding.code in MARKERS_OWN or all(p.kind not in _STEP_OF for p in told):
        return {"": told}
    steps: dict[str, list[Part]] = {step: [] for step in (_WRONG, _WHERE, _TO_DO, _AGAIN, _SUMS)}
    step = _WRONG
    for index, part in reversed(list(enumerate(told))):
        introduces_the_next = index > 0 and part.kind == "text" and part.text.endswith(":")
        step = step if introduces_the_next else _STEP_OF.get(part.kind, _WRONG)
        opens_an_edit = not index and finding.edits and [each.kind for each in told[1:3]] == ["place", "diff"]
        unlabelled = Part("text", part.text) if part.kind == "remedy" else part
        steps[_TO_DO if opens_an_edit else step].insert(0, unlabelled)
    return {step: some for step, some in steps.items() if some}


def _explanation(finding: Explanation, margin: str = "*") -> str:
    steps = _steps(finding)
    lines = [] if "" in steps else [title(finding)]
    for step, some in steps.items():
        lines += [f"{step}:"] if step else []
        lines += ["  " * bool(step) + line for part in some for line in _lines(part, bool(step))]
    cost = change(finding.points_lost) if finding.points_lost else margin
    return f"{cost:>7}  " + f"\n{_INDENT}".join(lines)


def _lines(part: Part, is_under_heading: bool) -> Iterator[str]:
    room = _WIDTH - len(_INDENT)
    for line in (part.text if is_under_heading and part.kind == "command" else str(part)).split("\n"):
        may_wrap = part.kind not in ("picture", "place", "diff", "command") and len(line) > room
        yield from textwrap.wrap(line, room) if may_wrap else [line]


def _underlined(heading: str) -> str:
    return f"{heading}\n{'-' * len(heading)}"
