"""Check that a class belongs with its assignment and its results folder, and match it to the last marking."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from grader.assignments import Materials, assignment_names, find_assignment
from grader.lms.download import Platform
from grader.lms.roll import Intake, for_review, named
from grader.marking.errors import SetupError
from grader.marking.store.ledger import Marking
from grader.marking.submission import Submission
from grader.student.core.hashing import digest
from grader.workflow.platforms import activity_of

_DEFINITION = re.compile(rb"(?m)^(?:def|class) (\w+)")
_UNKNOWN = "another assignment"


def refuse_other_assignment(earlier: Marking, materials: Materials, out: Path) -> None:
    if earlier.entries and (title := Path(materials.key).name) != earlier.title:
        raise SetupError(f"{out} holds the marks for {earlier.title}. For {title}, choose another --out.")


def refuse_other_activity(earlier: Marking, intake: Intake, out: Path) -> None:
    if not earlier.entries:
        return
    was, now = activity_of(earlier.uploads), activity_of(intake.uploads)
    if was and now and was != now:
        raise SetupError(f"{out} holds the marks for {was}. For {now}, choose another --out.")
    is_by_files = earlier.uploads.get("platform") == intake.uploads["platform"] == Platform.MOODLE
    if is_by_files and not _ids(earlier) & {each.id for each in intake.submissions}:
        raise SetupError(
            f"Nobody in this download has a number that is in {out}, so it is from another Moodle activity. "
            "Choose another --out."
        )


def refuse_to_drop(earlier: Marking, submissions: list[Submission], out: Path) -> None:
    """Refuse to remove the marks of students whose work is not there, under their id or a new one."""
    were, are = _ids(earlier), {each.id for each in submissions if each.has_work}
    if len(were) == 1:
        return
    still_here = {digest({}), *(digest(each.code) for each in submissions if each.id not in were)}
    left = (entry for entry in earlier.entries if entry.submission.id not in are)
    if gone := [entry.submission.id for entry in left if entry.downloaded not in still_here]:
        raise SetupError(
            f"{out} holds the marks of {len(were)} students, and this would remove the work of {len(gone)}: "
            f"{named(gone)}. Nothing was changed.\n"
            "To mark one student again, use `pacgrade remark DIR ID --files PATH`. For another class, choose "
            "another --out. If they have left or withdrawn it, add --drop-missing."
        )


def with_former_ids(marking: Marking, earlier: Marking) -> Marking:
    """Give each new id those that have left the class, and may be the same student's.

    One that has left is taken for any new id with the same code. If there is none, and it left just now, it
    is taken for every new id.
    """
    were, are = _ids(earlier), _ids(marking)
    former = defaultdict(set, {entry.submission.id: {*entry.former_ids} for entry in earlier.entries})
    left = earlier.left | {entry.submission.id: entry.downloaded for entry in earlier.entries}
    left = {id: work for id, work in left.items() if id not in are}
    joined = [entry for entry in marking.entries if entry.submission.id not in were]
    for id, work in left.items():
        alike = [entry for entry in joined if entry.downloaded == work != digest({})]
        for entry in alike or (joined if id in were else []):
            former[entry.submission.id] |= {id, *former[id]}
    entries = [replace(e, former_ids=tuple(sorted(former[e.submission.id] - are))) for e in marking.entries]
    return replace(marking, entries=entries, left=left)


def _ids(marking: Marking) -> set[str]:
    return {entry.submission.id for entry in marking.entries}


def check_written_for(materials: Materials, submissions: list[Submission]) -> list[Submission]:
    """Send to review the work that is for another assignment. Raises SetupError if most of it is."""
    others = {each.id: name for each in submissions if (name := _other_assignment(each, materials))}
    title, with_code = Path(materials.key).name, sum(bool(each.code) for each in submissions)
    for name, _ in Counter(others.values()).most_common(1):
        if len(others) > with_code / 2 and (with_code > 1 or name != _UNKNOWN):
            raise SetupError(
                f"This work seems to be for {name}: in {len(others)} of {with_code} submissions, the "
                f"functions are not those that {title} asks for. Nothing was marked.\n"
                f"Give --assignment {'NAME' if name == _UNKNOWN else name}, and an --out of its own."
            )

    def reviewed(submission: Submission, name: str) -> Submission:
        seen = "Your files do not have the functions that this assignment asks for."
        return for_review(
            submission, "other-assignment", f"It seems to be for {name}. Is it the wrong upload?", seen
        )

    return [reviewed(each, others[each.id]) if each.id in others else each for each in submissions]


def _other_assignment(submission: Submission, materials: Materials) -> str | None:
    """What the work is for, if not for this assignment. Two assignments may have one name in common."""
    code = b"\n".join(submission.code.values()).replace(b"\0", b"")  # UTF-16 has the zeros.
    named_here = sum(name.encode() in code for name in materials.functions)
    if named_here > 1 or not (defined := {name.decode() for name in _DEFINITION.findall(code)}):
        return None
    best = max(assignment_names(), key=lambda name: len(defined & _functions_of(name)))
    if len(defined & _functions_of(best)) > 2:
        return best
    return None if named_here else _UNKNOWN


@cache
def _functions_of(assignment: str) -> set[str]:
    return find_assignment(assignment).functions
