"""Apply the marks that the staff have set or confirmed, and close the review items that those settle."""

from dataclasses import replace

from grader.marking.marks.basis import what_changed
from grader.marking.marks.decisions import Decisions, Override
from grader.marking.marks.parts import HAND_MARKED, UNMARKED
from grader.marking.results import (
    Explanation,
    ProblemResult,
    ReviewItem,
    StudentResult,
    explanation,
    total_of,
    with_total,
)
from grader.marking.slips import share_kept
from grader.marking.store.ledger import Basis, Entry, Marking
from grader.student.core.finding import HELD_BACK, Change, Finding, Part, as_text, words


def label(item: ReviewItem) -> str:
    return f"{item.problem or 'all'} {item.code}"


def covers(override: Override, item: ReviewItem) -> bool:
    """Whether an override decides an item. A new total covers all; a kept one, only those on no problem."""
    if item.code == UNMARKED:
        return item.problem == override.problem and override.points is not None
    if override.points is None and item.code == "marker-fault":
        return False  # there is no mark to keep
    return item.problem == override.problem or (override.problem is None and override.points is not None)


def override_problems(
    result: StudentResult, decisions: Decisions, marking: Marking, entry: Entry
) -> StudentResult:
    parts = {part.id for part in marking.parts}
    for id, problem in result.problems.items():
        if override := decisions.override(result.id, id):
            now = Basis(marking.work_for(entry, id), None if id in parts else problem.points, problem.out_of)
            if id in parts:
                problem = _marked_by_hand(problem, override)
            else:
                problem = _overridden(problem, override, marking.settings.slips.cost)
            problem = replace(problem, findings=[*problem.findings, *_kept_again(override)])
            problems = result.problems | {id: problem}
            result = replace(result, problems=problems, total=total_of(problems))
            result = _settle(result, override, what_changed(override, marking, now))
    return result


def override_total(
    result: StudentResult, decisions: Decisions, marking: Marking, entry: Entry
) -> StudentResult:
    """Apply any decision on the total. A new total is not applied to a partial marking."""
    override = decisions.override(result.id, None)
    if not override or (marking.partial and override.points is not None):
        return result
    given = override.scaled(override.points, result.out_of)
    why = Finding("override", _announce(override, given))
    change = what_changed(override, marking, Basis(entry.work, result.total, result.out_of))
    result = with_total(result, result.total if given is None else given, why)
    return _settle(replace(result, findings=[*result.findings, *_kept_again(override)]), override, change)


def _overridden(problem: ProblemResult, override: Override, slip_cost: float) -> ProblemResult:
    given = override.scaled(override.points, problem.out_of)
    mended = override.scaled(override.mended, problem.out_of)
    why = Explanation("override", _announce(override, given), 0)
    if given is None and mended is not None:
        given = max(problem.points or 0, round(mended * share_kept(slip_cost, override.slips), 2))
        why = explanation(_slip(override, mended, given, slip_cost), 0)
    if given is None:
        return replace(problem, findings=[*problem.findings, why])
    held = sum(finding.points_lost for finding in problem.findings if finding.held_back)
    if given >= round((problem.points or 0) + held, 2):  # the student is cleared, so the doubt goes
        problem = replace(problem, findings=[each for each in problem.findings if not each.held_back])
    return _set_to(problem, given, why)


def _marked_by_hand(part: ProblemResult, override: Override) -> ProblemResult:
    given = override.scaled(override.points, part.out_of)
    points = part.points if given is None else given
    if points is None or not override.reason:
        return part
    findings = [finding for finding in part.findings if finding.code != UNMARKED]
    return _set_to(replace(part, findings=findings), points, Explanation(HAND_MARKED, override.reason, 0))


def _set_to(problem: ProblemResult, points: float, why: Explanation) -> ProblemResult:
    lost = round(problem.out_of - sum(finding.points_lost for finding in problem.findings) - points, 2)
    return replace(problem, points=points, findings=[*problem.findings, replace(why, points_lost=lost or 0)])


def _slip(override: Override, mended: float, given: float, cost: float) -> Finding:
    edits = tuple(override.edits)
    details = [part for edit in edits for part in (words(f"{edit.file}, line {edit.line}:"), diff_of(edit))]
    slips = "the mistake" if override.slips == 1 else f"each of {override.slips} mistakes"
    sums = (
        f"With this change your code gets {mended:g}. We take off {100 * cost:g}% for {slips}. "
        f"You never get less than your own code got. So your mark is {given:g}."
    )
    seen = f"The teaching staff fixed your code: {override.reason}"
    return Finding("override", seen, details=(*details, words(sums)), edits=edits)


def diff_of(edit: Change) -> Part:
    sides = ("-", edit.old), ("+", edit.new)
    return Part("diff", "\n".join(sign + line for sign, text in sides for line in text.splitlines()))


def _announce(override: Override, points: float | None) -> str:
    what = "this mark" if override.problem else "the total"
    deed = f"looked at {what} and kept it" if points is None else f"set {what} to {points:g}"
    return f"The teaching staff {deed}: {override.reason}"


def _kept_again(override: Override) -> list[Explanation]:
    text = f"The teaching staff looked at this again, and kept it: {override.kept_because}"
    return [Explanation("override", text, 0)] if override.kept_because else []


def _settle(result: StudentResult, override: Override, change: ReviewItem | None) -> StudentResult:
    """Close the review items that the decision covers, unless a `change` puts it in doubt."""
    covered = [item for item in result.review if covers(override, item)]
    if not change:
        seen = override.settles
        settled = [item for item in covered if seen is None or item.code == UNMARKED or label(item) in seen]
        added = []
    else:
        settled = [item for item in covered if item.code == UNMARKED]
        added = [change]
    review = [item for item in result.review if item not in settled]
    problems = {
        id: replace(problem, findings=list(map(decided, problem.findings)))
        for id, problem in result.problems.items()
        if any(item.problem == id for item in settled)
    }
    return replace(result, review=review + added, problems=result.problems | problems)


def decided(finding: Explanation) -> Explanation:
    """Drop the words that tell a student to wait for a decision."""
    if not finding.held_back:
        return finding
    parts = [part for part in finding.parts if part != HELD_BACK]
    return replace(finding, message=as_text(parts), parts=parts, held_back=False)
