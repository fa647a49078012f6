"""Send a decision back to review when what it was made on has changed.

| What changed | The decision |
|---|---|
| The files | Returns to review. An extension or a waiver stands |
| The automatic mark, as after a new limit or edition | Returns to review, unless the two marks now agree |
| The maximum | Scales with it. Points that were typed with no `out_of` return to review |
| A rubric's item | Follows it, or returns to review if the item has gone (see `parts.py`) |
| The student's id, or their group | Returns to review |
"""

from collections.abc import Iterator

from grader.marking.marks.decisions import Adjustment, Decisions, Override, StudentDecision
from grader.marking.results import ReviewItem, question_for_staff
from grader.marking.store.ledger import Basis, Entry, Marking

OLDER = "override-is-older"
WITHOUT_STUDENT = "decision-without-student"
GROUP_DIFFERS = "group-marks-differ"
_ROUNDING = 0.011  # of a mark, in points


def what_changed(override: Override, marking: Marking, now: Basis) -> ReviewItem | None:
    """The question to ask if an override no longer rests on what it was made on."""
    then = marking.bases.get(override.key, now)
    automatic = then.automatic if override.automatic is None else override.automatic
    out_of = override.out_of or then.out_of
    if (override.work or then.work) != now.work:
        change = "the files have changed"
    elif override.sets_mark and not override.out_of and out_of != now.out_of:
        change = f"the maximum has changed from {out_of:g} to {now.out_of:g}"
    elif _has_moved(override, automatic, out_of, now):
        was = "no mark" if automatic is None else f"{automatic:g} out of {out_of:g}"
        change = f"the automatic mark has changed from {was} to {now.automatic:g} out of {now.out_of:g}"
    else:
        return None
    return _ask_again(override, override.problem, change)


def _has_moved(override: Override, automatic: float | None, out_of: float, now: Basis) -> bool:
    """Whether the automatic mark is neither what it was, nor what the override gives."""
    if now.automatic is None or not (override.problem or override.sets_mark):
        return False  # Keeping a total only answers questions about the submission as a whole.
    scale = now.out_of / out_of if out_of else 1
    expected = (mark * scale for mark in (automatic, override.points) if mark is not None)
    return all(abs(now.automatic - mark) > _ROUNDING * max(1, scale) for mark in expected)


def older_adjustments(adjustments: list[Adjustment], marking: Marking, entry: Entry) -> Iterator[ReviewItem]:
    """Ask about points that were given or taken for other files."""
    for each in adjustments:
        then = marking.bases.get(each.key)
        if each.is_of_points and (each.work or (then and then.work)) not in (None, entry.work):
            yield _ask_again(each, None, "the files have changed")


def _ask_again(decision: StudentDecision, problem: str | None, change: str) -> ReviewItem:
    lines = [f"{decision.signature}: {decision}", f"Since that decision, {change}."]
    return question_for_staff(problem, OLDER, lines, "Should it stand?")


def left_behind(entry: Entry, decisions: Decisions, resubmitted: list[str]) -> Iterator[ReviewItem]:
    """Ask about what was decided, or `resubmitted`, under an id that this student may have had."""
    lines = [f"{id}: {each}" for id in entry.former_ids for each in decisions.in_force(id, StudentDecision)]
    lines += [f"{id}: files were handed in again." for id in resubmitted]
    if lines:
        heading = "This id joined the class when another left it. For that one:"
        question = "Is this the same student? If so, decide those things again here. Then keep the total."
        yield question_for_staff(None, WITHOUT_STUDENT, [heading, *lines], question)


def group_differs(part: str, members: list[Entry], decisions: Decisions) -> Iterator[ReviewItem]:
    """Ask if the members of a group have different marks for the one thing that they sent."""
    marks = {each.submission.id: decisions.override(each.submission.id, part) for each in members}
    given = {
        mark and (mark.points, mark.points and mark.out_of, *sorted(mark.rubric or ()))
        for mark in marks.values()
    }
    if len(given) > 1:
        lines = (f"{id}: {mark or 'not marked'}" for id, mark in marks.items())
        yield question_for_staff(part, GROUP_DIFFERS, lines, "Which mark should the whole group get?")
