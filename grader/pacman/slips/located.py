"""Look for an edit at the lines where the audit has located a fault, one fault at a time.

The mark already follows from the faults. A proved edit adds the diff that shows the student what to change.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from grader.marking.sandbox.link import ContainedLink
from grader.repair.link import EditedLink
from grader.repair.proof import diff_parts
from grader.repair.source import Candidate, edited_files
from grader.student.core.finding import Finding
from grader.student.core.link import Link
from grader.student.pacman.audit.auditor import Auditor
from grader.student.pacman.audit.faults import TURN_ORDER, Fault, first_of_each_kind
from grader.student.pacman.checks.probes import Result
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.checks.search import Reading, SearchCheck

_MOST_TRIES = 12  # for one fault
_MOST_PROOFS = 2
_MOST_STEPS = 2_000_000  # in one game, which ends an edit's endless loop


def with_edits(
    link: ContainedLink,
    findings: Sequence[Finding],
    reading: Reading,
    check: SearchCheck,
    referee_for: Callable[[Link], Referee],
    candidates: Iterable[Candidate],
) -> list[Finding]:
    """The findings, with a diff in each whose fault one small edit is proved to remove."""
    ranked = sorted(candidates, key=lambda edit: -edit.prior)
    edits = {}
    with EditedLink(link, {}) as bench:
        bench.function, bench.most_steps = link.function, _MOST_STEPS
        referee = referee_for(bench)
        referee.find_log(check.most_ghosts)
        for fault in filter(_may_be_edited, reading.faults):
            near = [edit for edit in ranked if not edit.lines.isdisjoint(fault.lines)]
            edits[fault.kind.code] = _proved_edit(fault, near[:_MOST_TRIES], reading, check, referee)
    is_alone = sum(bool(finding.cost) for finding in findings) == 1
    return [_with_diff(finding, edits.get(finding.code), is_alone) for finding in findings]


def _may_be_edited(fault: Fault) -> bool:
    """A wrong idea is no slip. While the turns are out of order, no other edit can be seen to be right."""
    return not fault.kind.is_wrong_idea and (fault.tree.has_whole_rounds or fault.kind == TURN_ORDER)


def _proved_edit(
    fault: Fault, candidates: Sequence[Candidate], before: Reading, check: SearchCheck, referee: Referee
) -> Candidate | None:
    """The quick test is the one tree that showed the fault. The proof is the whole audit."""
    assert isinstance(referee.link, EditedLink)
    proofs = 0
    for edit in candidates:
        referee.link.edited = edited_files([edit])
        auditor = check.auditor(referee, like=before.auditor)
        if auditor.shows(fault):
            continue
        if _is_mended(fault, before, auditor, partial(check.read, referee, auditor)):
            return edit
        if (proofs := proofs + 1) == _MOST_PROOFS:
            break
    return None


def _is_mended(fault: Fault, before: Reading, after: Auditor, read_after: Callable[[], Reading]) -> bool:
    """Whether the fault is gone and no new one has come. If it was alone, every move must now be right."""
    was, left = (
        {each.kind for each in first_of_each_kind(auditor.suspects)} for auditor in (before.auditor, after)
    )
    if not after.is_read or left - (was - {fault.kind}):
        return False
    reading, others = read_after(), {each.kind for each in before.faults} - {fault.kind}
    wrong, wrong_before = (sum(t.result == Result.WRONG for t in each.trials) for each in (reading, before))
    is_no_worse = wrong <= (wrong_before if others else 0) and (_spoils(before) or not _spoils(reading))
    return is_no_worse and {each.kind for each in reading.faults} <= others


def _spoils(reading: Reading) -> bool:
    return any(game.is_spoiled for game in reading.games)


def _with_diff(finding: Finding, edit: Candidate | None, is_alone: bool) -> Finding:
    """The edit takes the place of our guesses at the line, and of the general advice."""
    if not edit or finding.review:
        return finding
    proof = "With it, " + ("your search passes all our tests." if is_alone else "this fault is gone.")
    kept = [part for part in finding.details if part.kind != "place"]
    at = next(index for index, part in enumerate(kept) if part.kind == "remedy")
    place, diff = diff_parts(edit, proof)
    why = replace(kept[at], text=edit.kind.why)
    details = (*kept[:at], why, *diff, *(part for part in kept if part.kind == "command"))
    return replace(finding, details=details, place=place, edits=edit.changes)
