"""Score a hand-marked part by its rubric, as that now stands."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from grader.marking.marks.decisions import Decisions, RubricChange
from grader.marking.results import ReviewItem, StudentResult, question_for_staff, total_of
from grader.marking.settings import HandMarkedPart, RubricItem
from grader.marking.verdict import Verdict
from grader.student.core.finding import Finding

UNMARKED = "unmarked-part"
ITEM_GONE = "rubric-item-gone"
HAND_MARKED = "hand-marked"


def rubric_of(part: HandMarkedPart, decisions: Decisions) -> dict[str, RubricItem]:
    """A part's rubric by the items' ids: that of the settings, with the staff's changes."""
    items = {item.id: item for item in part.rubric}
    for change in decisions.in_force(None, RubricChange):
        if change.part == part.id:
            cost = round(change.cost * part.points / (change.out_of or part.points), 2)
            items[change.item] = RubricItem.model_construct(id=change.item, cost=cost, text=change.text)
    return items


def part_verdict(part: HandMarkedPart, student: str, decisions: Decisions) -> Verdict:
    """Charge for the rubric's items that were chosen. Points that were given outright are an override."""
    override = decisions.override(student, part.id)
    if not override or override.rubric is None:
        waiting = Finding(UNMARKED, "This part has not been marked yet.", question="What does it earn?")
        return Verdict([waiting], marked=False)
    rubric = rubric_of(part, decisions)
    chosen = [item for item in rubric.values() if item.id in override.rubric]
    findings = [
        Finding(f"rubric-{item.id}", item.text, item.cost / part.points, title=_title(part, item))
        for item in chosen
    ]
    if gone := [id for id in override.rubric if id not in rubric]:
        question = f"It was given {', '.join(gone)}, which the rubric no longer has. Does the mark stand?"
        findings.append(Finding(ITEM_GONE, "", question=question))
    return Verdict(findings)


def rubric_conflicts(part: str, student: str, decisions: Decisions) -> Iterator[ReviewItem]:
    """Ask about each item that a student was given, and that two people changed in different ways."""
    mark = decisions.override(student, part)
    for item in (mark and mark.rubric) or ():
        if len(rivals := decisions.standing((RubricChange.table, part, item))) > 1:
            lines = (f"{each.signature}: {each}" for each in rivals)
            yield question_for_staff(
                part, "rubric-conflict", lines, "Which should stand? Change the item again."
            )


def unmarked_parts(result: StudentResult) -> list[str]:
    waiting = {item.problem for item in result.review if item.code == UNMARKED}
    return [id for id in result.problems if id in waiting]


def subtotal(result: StudentResult, waiting: Collection[str]) -> StudentResult:
    """Leave out some parts, and add up the rest. No penalty or adjustment is in that sum."""
    if not waiting:
        return result
    problems = {id: problem for id, problem in result.problems.items() if id not in waiting}
    review = [item for item in result.review if item.problem not in waiting]
    out_of = sum(problem.out_of for problem in problems.values())
    return replace(result, problems=problems, total=total_of(problems), out_of=out_of, review=review)


def _title(part: HandMarkedPart, item: RubricItem) -> str:
    return f"{part.title}: {item.id.replace('-', ' ')}"
