"""Send a decision back to review when what it was made on has changed.

docs/review.md has the rules as a table. A rubric's own are in `parts.py`.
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
    is_unscaled = override.sets_mark and not override.out_of
    # The rubric's costs did not scale if this mark was on a copy when the part's points changed.
    is_unscaled |= bool(override.rubric) and override.problem not in marking.rubric_out_of
    if (override.work or then.work) != now.work:
        earns = "" if now.automatic is None else f", and earn {now.automatic:g} out of {now.out_of:g}"
        change = f"the files have changed{earns}"
    elif is_unscaled and (out_of != now.out_of or (override.points or 0) > out_of):
        change = f"the maximum has become {now.out_of:g}"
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


def older_adjustments(decisions: Decisions, marking: Marking, entry: Entry) -> Iterator[ReviewItem]:
    """Ask about points that were given or taken for other files, or out of another maximum.

    A later decision on the total, even one to keep it, has looked at them again.
    """
    id, now = entry.submission.id, (entry.work, sum(marking.points.values()))
    total = decisions.override(id, None)
    for each in decisions.in_force(id, Adjustment):
        latest: Adjustment | Override = total if total and total.when >= each.when else each
        then = marking.bases.get(latest.key, Basis(now[0], None, now[1]))
        work, out_of = latest.work or then.work, latest.out_of or then.out_of
        if each.is_of_points and work != now[0]:
            yield _ask_again(each, None, "the files have changed")
        elif each.is_of_points and out_of != now[1] and not marking.partial:
            yield _ask_again(each, None, f"the maximum has changed from {out_of:g} to {now[1]:g}")


def _ask_again(decision: StudentDecision, problem: str | None, change: str) -> ReviewItem:
    lines = [f"{decision.signature}: {decision}", f"Since that decision, {change}."]
    return question_for_staff(problem, OLDER, lines, "Should it stand?")


def other_ids(entry: Entry) -> list[str]:
    """Under what else a student's decisions may be filed: an earlier id, or their name if it was typed."""
    return [id for id in (*entry.former_ids, entry.submission.name) if id != entry.submission.id]


def left_behind(entry: Entry, decisions: Decisions, resubmitted: list[str]) -> Iterator[ReviewItem]:
    """Ask about what was decided, or `resubmitted`, under an id that this student may have had."""
    lines = [f"{id}: {each}" for id in other_ids(entry) for each in decisions.in_force(id, StudentDecision)]
    lines += [f"{id}: files were handed in again." for id in resubmitted]
    if lines:
        heading = "These are filed under an id that is not in the class, and may be this student's:"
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
