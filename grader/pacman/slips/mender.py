"""Say which of Pac-Man's faults may be slips, which edits each points to, and when one counts as mended."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.marking.sandbox.link import ContainedLink
from grader.pacman.game.editions import ProblemSpec
from grader.pacman.slips import edits
from grader.pacman.slips.edits import (
    FIXED_DEPTH,
    HIDDEN_FOOD,
    INFINITY,
    ROUND_SHORT,
    SCORE,
    STUCK_GHOST,
    TURNS_FOR_ROUNDS,
)
from grader.pacman.slips.practice import practice_cases
from grader.repair import words
from grader.repair.expressions import CONVERSION, EXTREME, NUMBER, OFF_BY_ONE, SORT
from grader.repair.link import EditedLink
from grader.repair.proof import Mender
from grader.repair.search import PracticeCase
from grader.repair.source import Candidate, SlipKind, SourceFile
from grader.repair.statements import INDENTATION
from grader.student.core.finding import Finding
from grader.student.pacman.checks.referee import BREAKDOWNS, PUBLIC_SECRET, Check, Referee
from grader.student.pacman.checks.search_mistakes import OTHER_ALGORITHMS
from grader.student.pacman.variant import Variant

# No edit is looked for if nothing is written, or it is another algorithm, or a cheat.
NO_SLIPS = {
    *("not-written", "missing-file", "missing-function", "other-edition", "other-rules"),
    *("only-public-cases-pass", "ghosts-not-random"),
    *(mistake.code for mistake in OTHER_ALGORITHMS),
}
_WEAK_PLAY = {"win-rate", "cut-short", "line-missed"}
_SPEAKS_FOR_ITSELF = {*NO_SLIPS, *_WEAK_PLAY, "no-search"}
_MOST_KEPT_BY_WEAK_PLAY = 0.5  # above this share of the points, a better win rate would be tuning
_BREAKDOWNS_LEFT = 0.4  # a second fault may cause some
_NEAR_ZERO = 0.15

# For the codes of some findings: how much likelier they make a kind of slip.
_POINTS_TO: dict[str, dict[SlipKind, float]] = {
    "one-round-short": {ROUND_SHORT: 50, TURNS_FOR_ROUNDS: 10, OFF_BY_ONE: 5},
    "k-counts-turns": {TURNS_FOR_ROUNDS: 30},
    "rule-broken": {INDENTATION: 2, words.LETTER: 2},
    "k-ignored": {FIXED_DEPTH: 1000},
    "infinite-values": {INFINITY: 200},
    "not-sorted ghosts-out-of-order": {SORT: 100},
    "seed-is-text seed-misread": {CONVERSION: 100},
    "stuck-ghost-in-search first-ghost-only draw-when-stuck stuck-line": {STUCK_GHOST: 100},
    "wins-with-hidden-food": {HIDDEN_FOOD: 500},
    "final-newline empty-line missing-newline spacing carriage-return": {words.NEWLINE: 200},
    "move-is-free eventful-move-is-free no-win-bonus no-capture-penalty": {SCORE: 20},
    "food-not-scored last-food-not-scored": {SCORE: 20},
}


@dataclass(frozen=True)
class PacmanMender(Mender):
    spec: ProblemSpec
    variant: Variant
    checks: Sequence[Check]
    run_checks: Callable[[ContainedLink], list[Finding]]

    def judge(self, link: EditedLink) -> list[Finding]:
        return self.run_checks(link)

    def points_to(self, code: str) -> Mapping[SlipKind, float]:
        return next((kinds for codes, kinds in _POINTS_TO.items() if code in codes.split()), {})

    def practice(self, findings: Sequence[Finding], link: EditedLink) -> list[PracticeCase]:
        if link.choose_function(self.spec.spellings, {}):
            return []
        referee = Referee(link, self.variant, self.spec.signature, PUBLIC_SECRET)
        # Whole games are slow, and tell nothing of a search that only picks wrong moves.
        checks = self.checks if _faults(findings) & BREAKDOWNS else self.checks[:1]
        return [case for check in checks for case in practice_cases(referee, check, self.spec.most_ghosts)]

    def may_mend(self, findings: Sequence[Finding]) -> bool:
        if any(finding.code in NO_SLIPS for finding in findings):
            return False
        kept = 1 - sum(finding.cost for finding in findings)
        return bool(_faults(findings)) or kept <= _MOST_KEPT_BY_WEAK_PLAY

    def is_mended(self, before: Sequence[Finding], after: Sequence[Finding], is_whole: bool) -> bool:
        if any(finding.review for finding in after):
            return False
        was, left = (sum(each.cost for each in some if each.code in BREAKDOWNS) for some in (before, after))
        return not _faults(after) if is_whole else left < _BREAKDOWNS_LEFT * was

    def candidates(
        self, source: SourceFile, sources: Sequence[SourceFile], findings: Sequence[Finding]
    ) -> Iterator[Candidate]:
        barred = {EXTREME} if self.spec.signature.k else set() if _faults(findings) else {NUMBER, SCORE}
        general = [
            *super().candidates(source, sources, findings),
            *edits.rules_of_the_game(source, self.variant),
        ]
        is_search_wrong = self.spec.signature.k and _faults(findings) - BREAKDOWNS
        for candidate in (candidate for candidate in general if candidate.kind not in barred):
            yield edits.nearer_the_search(candidate) if is_search_wrong else candidate
        if self.spec.signature.k:
            yield from edits.search(source, sources)


def _faults(findings: Sequence[Finding]) -> set[str]:
    return {finding.code for finding in findings if finding.cost} - _WEAK_PLAY


def ask_about_near_zero(findings: list[Finding]) -> list[Finding]:
    """Send work to review if one fault that no edit mended took nearly all its points."""
    worst = max(findings, key=lambda finding: finding.cost)
    if worst.cost < 1 - _NEAR_ZERO or worst.edits or worst.review or worst.code in _SPEAKS_FOR_ITSELF:
        return findings
    question = "This one fault took nearly every point, and no small edit mended it. Is the rest worth some?"
    return [replace(finding, question=question) if finding is worst else finding for finding in findings]
