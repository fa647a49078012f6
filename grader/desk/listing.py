"""The queue, the decisions and a tried fix, as lines for the terminal."""

import shlex
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress

from grader.appeals import MarkedClass
from grader.desk.files import documents_for, line_in_question, source_text
from grader.desk.fixes import Fix
from grader.desk.queue import QueueItem
from grader.desk.suggestions import suggest
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, Decisions, Undo
from grader.marking.marks.overrides import diff_of
from grader.reports.terminal import program
from grader.reports.wording import count, number, queue_size, title
from grader.student.text import printable

_LINES_OF_CODE = 12
_INDENT = " " * 6


def review_lines(marked: MarkedClass, items: list[QueueItem]) -> Iterator[str]:
    last = None
    for item in sorted(items, key=lambda item: item.place):
        entry = marked.find(item.student)
        result = marked.result(entry)
        if item.student != last:
            name = "" if item.name == item.student else f" {item.name}"
            yield f"\n{item.student}{name}: {number(result.total)}"
        last, problem = item.student, result.problems.get(item.problem or "")
        stake = f"{item.problem}, {number(problem.points)} of {problem.out_of:g}" if problem else "submission"
        yield f"  {stake}: {item.cause}"
        lines = [each.message for each in result.review if each.problem == item.problem]
        if part := marked.part(item.problem):
            lines.append(f"Documents: {', '.join(documents_for(part, entry)) or 'none'}.")
        elif item.problem:
            code = marked.code(entry)
            file, line = line_in_question(marked, result, item.problem, code)
            lines += _excerpt(file, line, code[file]) if file in code else []
        if advice := suggest(marked, result, item.problem):
            lines.append(f"Suggested: {advice.headline}. {advice.why}")
        yield textwrap.indent("\n".join(lines), _INDENT)
    if not items:
        yield "Nothing to review."
        return
    folder, students = shlex.quote(str(marked.folder)), len({item.student for item in items})
    yield f"\n{queue_size(len(items), students)}. Settle each with one of:"
    yield f"  {program()} serve {folder}"
    for choice in ("--keep", "--points N"):
        yield f'  {program()} override {folder} ID [--problem pN] {choice} --reason "..."'


def _excerpt(file: str, first: int, source: bytes) -> list[str]:
    lines = source_text(source).rstrip().split("\n")
    shown = list(enumerate(lines, 1))[first - 1 : first - 1 + _LINES_OF_CODE]
    heading = f"{file}, from line {first} of {len(lines)}:"
    return [heading, *(f"{place:5}  {printable(line.expandtabs(4), 110)}" for place, line in shown)]


def standing_of(decisions: Decisions, decision: Decision) -> str:
    """Whether a decision is undone, replaced or in conflict. Empty if it simply applies."""
    if isinstance(decision, Undo):
        return ""
    if decision.id in decisions.undone:
        return "undone"
    standing = decisions.standing(decision.subject)
    if decision not in standing:
        return "replaced"
    return "in conflict" if standing[1:] else ""


def in_words(marked: MarkedClass, decision: Decision) -> str:
    """A decision, with the name and id of its student. An undoing says what it undid."""
    if isinstance(decision, Undo) and decision.undoes in marked.decisions.actions:
        return f"{decision}: {in_words(marked, marked.decisions.actions[decision.undoes][0])}"
    name = id = decision.about
    with suppress(SetupError):  # The student may have left the class.
        name = id and marked.find(id).submission.name
    return f"{id if name == id else f'{name} {id}'}, {decision}" if id else str(decision)


def history_lines(marked: MarkedClass, some: Iterable[Decision]) -> Iterator[str]:
    for each in sorted(some, key=lambda each: each.when):
        standing = standing_of(marked.decisions, each)
        yield f"{each.id}  {each.signature}  {in_words(marked, each)}" + (standing and f" [{standing}]")


def fix_lines(fix: Fix, slips: int | None) -> Iterator[str]:
    for edit in fix.edits:
        yield f"{edit.file}, line {edit.line}:"
        yield from ("  " + printable(line.expandtabs(4)) for line in diff_of(edit).text.split("\n"))
    for id, score in fix.scores.items():
        as_slip, counted = fix.as_slip(id, slips), count(slips or fix.slips(id), "slip")
        yield (
            f"{id}: has {number(fix.before[id].points)}, and with the edit {number(score.points)} out of "
            f"{score.out_of:g}." + ("" if as_slip is None else f" As {counted}: {as_slip:g}.")
        )
        yield from (
            f"{_INDENT}-{each.points_lost:g} {title(each)}" for each in score.findings if each.points_lost
        )
    yield from fix.cautions
