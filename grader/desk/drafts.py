"""Check what a person asks for, and word it as decisions. `MarkedClass.decide` saves them."""

import re
from collections.abc import Iterable
from itertools import chain, count

from grader.appeals import MarkedClass
from grader.desk.files import source_text
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Adjustment, Comment, Decision, Decisions, RubricChange, Undo
from grader.marking.marks.parts import rubric_of
from grader.marking.settings import HandMarkedPart, RubricItem, checked
from grader.marking.store.ledger import Entry
from grader.workflow.deciding import as_reason


def adjustment(marked: MarkedClass, entry: Entry, kind: str, amount: float | None, reason: str) -> Adjustment:
    amount = 0 if kind == "waiver" else amount or 0
    about = {"student": entry.submission.id, "work": entry.work, "out_of": marked.out_of(None)}
    return checked(Adjustment, kind=kind, amount=amount, reason=as_reason(reason), **about)


def comment(
    marked: MarkedClass, entry: Entry, problem: str | None, file: str, line: int, text: str
) -> Comment:
    marked.out_of(problem)
    code = marked.code(entry)
    if file not in code:
        raise SetupError(f"{entry.submission.id} has no {file}. Their code is: {', '.join(code) or 'none'}.")
    lines = source_text(code[file]).removesuffix("\n").split("\n")
    if not 1 <= line <= len(lines):
        raise SetupError(f"{file} has no line {line}. It has {len(lines)}.")
    source, student, text = lines[line - 1].strip()[:200], entry.submission.id, as_reason(text)
    return Comment(student=student, problem=problem, file=file, line=line, source=source, text=text)


def part_named(marked: MarkedClass, id: str | None) -> HandMarkedPart:
    if part := marked.part(id):
        return part
    known = ", ".join(part.id for part in marked.marking.parts)
    remedy = f"Choose from: {known}." if known else "Add a [[part]] to the settings, and mark again."
    raise SetupError(f"There is no hand-marked part '{id}'. {remedy}")


def rubric_item(
    marked: MarkedClass, part: HandMarkedPart, id: str | None, cost: float | None, text: str | None
) -> RubricChange:
    """Add an item to a rubric, or change one. A new one with no `id` is named after its text."""
    rubric = rubric_of(part, marked.decisions)
    old = rubric.get((id or "").lower())
    text = as_reason(text or (old.text if old else ""))
    cost = old.cost if old and cost is None else cost
    if cost is None or not 0 <= cost <= part.points:
        raise SetupError(f"An item of this rubric needs a cost between 0 and {part.points:g}.")
    item = checked(RubricItem, id=id or _name_for(text, rubric), cost=cost, text=text)
    return RubricChange(part=part.id, item=item.id, cost=item.cost, out_of=part.points, text=item.text)


def last_action(decisions: Decisions, by: str) -> list[Decision]:
    """What this person decided last, and has not undone."""
    own = (each for each in decisions.entries if each.by == by and not isinstance(each, Undo))
    last = max((e for e in own if e.id not in decisions.undone), key=lambda each: each.when, default=None)
    return decisions.actions[last.id] if last else []


def undo(decisions: Decisions, id: str) -> Undo:
    if id not in decisions.actions:
        raise SetupError(f"There is no decision '{id}'. `pacgrade history` lists them.")
    if id in decisions.undone:
        raise SetupError("That decision is undone already.")
    if isinstance(decisions.actions[id][0], Undo):
        raise SetupError("That is itself an undoing. Make the decision again instead.")
    return Undo(undoes=id)


def _name_for(text: str, taken: Iterable[str]) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", text.lower())[:5])[:35].strip("-") or "item"
    return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
