"""Check a decision on a mark, and save decisions of any kind."""

import getpass
import secrets
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from grader.lms.roll import named
from grader.marking.errors import SetupError
from grader.marking.marks.basis import GROUP_DIFFERS
from grader.marking.marks.decisions import Decision, Override
from grader.marking.marks.overrides import covers, label
from grader.marking.marks.parts import ITEM_GONE, rubric_of
from grader.marking.results import StudentResult, total_of
from grader.marking.settings import HandMarkedPart, checked
from grader.marking.store.ledger import Entry
from grader.reports.wording import total
from grader.workflow.folder import ResultsFolder
from grader.workflow.platforms import withdraw_uploads
from grader.workflow.results import undecided

Seen = Collection[str] | None  # the ids of the decisions that a person had before them; None for all


def decide(
    marked: ResultsFolder, decisions: Sequence[Decision], by: str | None = None, seen: Seen = None
) -> str:
    """Sign decisions, and save them as one action. Returns its id.

    Each replaces those on its subject that were `seen`. Any other stands beside it, as a conflict.
    """
    id, now = secrets.token_hex(4), datetime.now(UTC)
    with adding(marked) as added:
        known = marked.decisions
        while id in known.actions:
            id = secrets.token_hex(4)
        for each in _for_whole_groups(marked, decisions):
            earlier = [old.id for old in known.history(each.subject) if seen is None or old.id in seen]
            signed = {"id": id, "by": staff_name(by), "at": now, "replaces": earlier}
            added.append(each.model_copy(update=signed))
    return id


@contextmanager
def adding(marked: ResultsFolder) -> Iterator[list[Decision]]:
    """Give a list for new decisions. The upload files are then out of date, and go until they are written."""
    if marked.marking.practice:
        raise SetupError(f"{marked.folder} holds a practice round, which has no grades to decide on.")
    marked.check_decisions()
    with marked.journal.adding() as added:
        yield added
    if added:
        withdraw_uploads(marked.folder)


def _for_whole_groups(marked: ResultsFolder, decisions: Sequence[Decision]) -> list[Decision]:
    """Repeat each mark for a hand-marked part for all the members of the student's group."""
    marks: dict[Hashable, Override] = {}
    for mark in (each for each in decisions if isinstance(each, Override)):
        for member in marked.marking.sharing(marked.find(mark.about), mark.problem):
            own = mark.model_copy(update={"student": member.submission.id})
            first = marks.setdefault(own.subject, own)
            if (first.points, first.rubric) != (own.points, own.rubric):
                raise SetupError(
                    f"{mark.about} is in a group, which gets one mark for {mark.problem}. Give its members "
                    "the same, and use `pacgrade adjust` for any one of them. Nothing was saved."
                )
    return [*marks.values(), *(each for each in decisions if not isinstance(each, Override))]


def draft(
    marked: ResultsFolder,
    entry: Entry,
    problem: str | None,
    points: float | None,
    reason: str,
    seen: Seen = None,
    **how: object,
) -> Override:
    """Check a decision on a mark, and save nothing. `how` may give a `rubric`'s items, or a mended slip."""
    student, out_of, part = entry.submission.id, marked.out_of(problem), marked.part(problem)
    if not problem and points is not None and marked.marking.partial:
        raise SetupError("Only some problems were marked, so there is no total to set. Name a --problem.")
    if points is not None and not 0 <= points <= out_of:
        raise SetupError(f"The points must be between 0 and {out_of:g}.")
    if "rubric" in how and not part:
        raise SetupError("Only a hand-marked part has a rubric.")
    if part and points == out_of and not how.get("rubric"):
        points, how = None, {"rubric": []}  # Full marks need no reason.
    if reason.strip() or not (part and points is None):
        reason = as_reason(reason)
    values = {"points": points, "reason": reason, **how}
    if points is None and not how:
        values |= _as_decided(marked, student, problem, reason, seen)
    if part:
        _check_rubric(marked, part, values, is_new=bool(how))
    basis, questions = undecided(marked.ledger, marked.marking, entry, marked.decisions, problem)
    values |= {"work": basis.work, "automatic": basis.automatic, "out_of": out_of or None}
    decision = checked(Override, student=student, problem=problem, **values)
    settles = {label(item) for item in questions if covers(decision, item) and item.code != GROUP_DIFFERS}
    if part and not how:  # This question comes from the earlier decision itself.
        settles |= {f"{part.id} {ITEM_GONE}"}.intersection(map(label, marked.result(entry).review))
    return decision.model_copy(update={"settles": sorted(settles)})


def cautions(marked: ResultsFolder, entry: Entry, before: StudentResult) -> list[str]:
    """What to tell the person who has just changed a student's marks."""
    after = marked.result(entry)
    lines = [f"Total before: {total(before)}. Now: {total(after)}."]
    is_fixed = before.total == after.total and total_of(before.problems) != total_of(after.problems)
    if is_fixed and after.total is not None:
        lines.append("The policy or an override fixes this total. To change it, override the total.")
    is_adjusted = any(each.code == "adjustment" and each.points_lost for each in after.findings)
    if is_adjusted and marked.decisions.override(entry.submission.id, None):
        lines.append("That includes their adjustments, which come after a total that you set.")
    others = [other for other in marked.marking.entries if other.submission.id != entry.submission.id]
    mates = [other.submission.id for other in others if other.downloaded == entry.downloaded]
    if mates and marked.ledger.files(entry.downloaded):
        lines.append(f"The same files were handed in for {named(mates)}.")
    return lines


def _as_decided(
    marked: ResultsFolder, student: str, problem: str | None, reason: str, seen: Seen
) -> dict[str, object]:
    """The mark and the words of any earlier decision, which keeping the mark must not take back."""
    shown = marked.decisions.narrowed(student, lambda each: seen is None or each.id in seen)
    earlier, out_of = shown.override(student, problem), marked.out_of(problem)
    if not earlier or not (earlier.sets_mark or earlier.rubric is not None):
        return {}
    return earlier.model_dump(include={"rubric", "slips", "edits", "reason"}) | {
        "points": earlier.scaled(earlier.points, out_of),
        "mended": earlier.scaled(earlier.mended, out_of),
        "kept_because": earlier.kept_because if reason in ("", earlier.reason) else reason,
    }


def _check_rubric(
    marked: ResultsFolder, part: HandMarkedPart, values: dict[str, object], is_new: bool
) -> None:
    known, chosen = rubric_of(part, marked.decisions), values.get("rubric")
    if chosen is None and values.get("points") is None:
        raise SetupError(f"{part.title} has no mark to keep yet. Give it points, or its rubric's items.")
    if is_new and isinstance(chosen, list) and (unknown := [id for id in chosen if id not in known]):
        raise SetupError(
            f"{part.title}'s rubric has no '{unknown[0]}'. It has: {', '.join(known) or 'none'}."
        )


def as_reason(text: str) -> str:
    """Tidy words that a student will read, and refuse a placeholder such as "..."."""
    text = text.encode("utf-8", "replace").decode().replace("\r\n", "\n").strip()
    if not any(char.isalnum() for char in text):
        raise SetupError("This needs a reason in words, which the student will see.")
    return text


def staff_name(given: str | None) -> str:
    """The name with which to sign: the one given, or else the login's."""
    with suppress(OSError, KeyError, ImportError):
        given = given or getpass.getuser()
    return " ".join((given or "").encode("utf-8", "replace").decode().split())[:80]
