"""Does a minimax search earn the points that a course gives for alpha-beta pruning?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.student.core.finding import Finding, Part
from grader.student.pacman.audit import faults
from grader.student.pacman.audit.auditor import Auditor
from grader.student.pacman.audit.faults import Fault, Kind
from grader.student.pacman.audit.pruning import Chance, tally
from grader.student.pacman.checks.search_findings import located

TOO_LITTLE = Kind(
    "too-little-pruning",
    "Moves that cannot matter are searched",
    "Pass alpha and beta to every call. Raise alpha in Pac-Man's loop, and lower beta in each ghost's loop. "
    "Leave either loop as soon as alpha >= beta.",
)
_DOUBTFUL_CUT = "cut-not-justified"
_NO_POINTS = Finding(
    "pruning-not-right",
    "Your search skips moves that matter, so it does not earn the points for pruning. Fix that fault first.",
    cost=1,
    title="No points for pruning",
)
_UNSEEN = Finding(
    "pruning-not-checked",
    "We could not see if your search prunes. A teacher will read it.",
    cost=1,
    details=(
        Part(
            "remedy",
            "Fix any other fault first. We can follow one function that calls itself, is given the row and "
            "column of each player, and returns the value of its best move unchanged.",
        ),
    ),
    question="Does the search use alpha-beta pruning, and use it rightly?",
    title="Pruning could not be checked",
    held_back=True,
)
REFUSALS = {TOO_LITTLE.code, _DOUBTFUL_CUT, _NO_POINTS.code, _UNSEEN.code}


def with_pruning(losses: Sequence[Finding], verdict: Finding, share: float) -> list[Finding]:
    """Add the verdict on pruning to a search's other losses. Pruning earns its share of what those leave."""
    left, lost = 1 - sum(loss.cost for loss in losses), verdict.cost * share
    if left < 1e-9 and not any(loss.held_back for loss in losses):
        return list(losses)
    if verdict.held_back:  # So the others are what they will be if the points are released.
        return [*losses, replace(verdict, cost=left * lost)]
    return [*(replace(loss, cost=loss.cost * (1 - lost)) for loss in losses), replace(verdict, cost=lost)]


def judge_pruning(auditor: Auditor | None, certain: Sequence[Fault], module: str) -> Finding:
    """The verdict, whose cost is 1 if those points are not earned. An unread search has no auditor."""
    codes = {fault.kind.code for fault in certain}
    verdict = _from_trees(auditor, module) if auditor else _UNSEEN
    is_settled = faults.BAD_PRUNING.code in codes or (verdict.review and faults.MISSING_MOVE.code in codes)
    return _NO_POINTS if is_settled else verdict


def summary(verdict: Finding) -> str:
    return "pruning " + ("not checked" if verdict.review else "not earned" if verdict.cost else "right")


def advice(auditor: Auditor, module: str) -> dict[str, Finding]:
    """Where pruning earns nothing, a cut that is not proved to do harm costs nothing. It is still shown."""
    if not (auditor.prunes and auditor.pruning.unjustified and auditor.pruning.are_values_plain):
        return {}
    heading = "Your search skips a move, and we cannot see why that is safe. You lost no points for this."
    return {_DOUBTFUL_CUT: _doubtful_cut(auditor, module).under(heading)}


def _from_trees(auditor: Auditor, module: str) -> Finding:
    pruning = auditor.pruning
    skipped, could = tally(pruning.chances)
    if skipped and not (pruning.unjustified or pruning.neglected or pruning.changed):
        seen = f"Your search skips {skipped} of the {could} moves that it could. Every cut is right."
        return Finding("prunes", seen, title="Alpha-beta pruning")
    if pruning.ends_lines_early or (skipped and not pruning.are_values_plain):
        return _UNSEEN
    if pruning.neglected:
        return _too_little(pruning.neglected, auditor, module)
    if pruning.unjustified:
        question = (
            "Alpha and beta do not justify this cut. Does anything else, such as a bound on the values?"
        )
        return replace(_doubtful_cut(auditor, module), cost=1, question=question, held_back=True)
    return _UNSEEN


def _doubtful_cut(auditor: Auditor, module: str) -> Finding:
    cut = located(auditor.pruning.unjustified[0], auditor.files, module)
    return replace(cut, code=_DOUBTFUL_CUT, title="A cut is not justified")


def _too_little(chances: Sequence[Chance], auditor: Auditor, module: str) -> Finding:
    """The count of one side's skipped moves, and its first loop that went on for too long."""
    missed = (chance for chance in chances if chance.needless)
    tree, node, _, (needless, *_) = min(missed, key=lambda chance: chance.node.turn)
    whose, other = ("Pac-Man's", "A ghost") if node.is_pacmans else ("the ghosts'", "Pac-Man")
    enough, site = needless.earlier_siblings[-1], needless.site
    seen = (
        f"Here you find a move worth {enough.value:g}. {other} already has a better choice higher up, "
        f"so the game will not come here. But you go on to search: {tree.spell(needless.steps)}"
    )
    fault = Fault(TOO_LITTLE, seen, [*auditor.source.breaking(site, node.is_pacmans), site], tree, node)
    skipped, could = tally(chances)
    count = f"Alpha-beta pruning could skip {could} of {whose} moves. Your search skips {skipped}."
    return replace(located(fault, auditor.files, module).under(count), cost=1)
