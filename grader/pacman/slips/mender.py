"""Say which of Pac-Man's faults may be slips, which edits each points to, and when one counts as mended."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.marking.sandbox.link import ContainedLink
from grader.pacman.game.editions import ProblemSpec
from grader.pacman.slips import edits, located
from grader.pacman.slips.edits import HIDDEN_FOOD, SCORE, STUCK_GHOST
from grader.pacman.slips.practice import practice_cases
from grader.repair.kinds import (
    CONVERSION,
    EXTREME,
    INDENTATION,
    LETTER,
    NEWLINE,
    NUMBER,
    SORT,
    WRONG_NAME,
    SlipKind,
)
from grader.repair.link import EditedLink
from grader.repair.odds import ALMOST_SURE
from grader.repair.proof import Mender
from grader.repair.search import RIGHT, WRONG, PracticeCase
from grader.repair.source import Candidate, SourceFile, read_sources
from grader.student.core.finding import Finding
from grader.student.core.link import Link
from grader.student.core.syntax import is_blank
from grader.student.pacman.audit.faults import Proof
from grader.student.pacman.checks import alpha_beta
from grader.student.pacman.checks.referee import BREAKDOWNS, PUBLIC_SECRET, Check, Referee
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.variant import Variant

# No edit is looked for if nothing is written, or it is a cheat.
NO_SLIPS = {
    *("not-written", "missing-file", "missing-function", "other-edition", "other-rules"),
    *("only-public-cases-pass", "ghosts-not-random"),
}
_WEAK_PLAY = {"win-rate", "cut-short", "line-missed", *alpha_beta.REFUSALS}
_SPEAKS_FOR_ITSELF = {*NO_SLIPS, *_WEAK_PLAY, "no-search"}
_MOST_KEPT_BY_WEAK_PLAY = 0.5  # above this share of the points, a better win rate would be tuning
_BREAKDOWNS_LEFT = 0.4  # a second fault may cause some
_HIDES_FAULTS = 0.5  # A breakdown that costs this share of the points may be hiding other faults.
_STAKE_BESIDE_OTHER_FAULTS = 0.15
_NEAR_ZERO = 0.15

# For the codes of some findings: how much likelier they make a kind of slip.
_POINTS_TO: dict[str, dict[SlipKind, float]] = {
    "rule-broken": {INDENTATION: 2, LETTER: 2},
    "not-sorted ghosts-out-of-order": {SORT: 100},
    "seed-is-text seed-misread": {CONVERSION: 100},
    "draw-when-stuck stuck-line": {STUCK_GHOST: 100},
    "wins-with-hidden-food": {HIDDEN_FOOD: 500},
    "final-newline empty-line missing-newline spacing carriage-return": {NEWLINE: 200},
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
        """An edit that makes a search pass the probes, but leaves its tree suspect, has not mended it."""
        findings, reading = self.run_checks(link), link.reading
        suspects = reading.auditor.suspects if reading and not reading.faults else ()
        if any(each.kind.proof == Proof.WRONG_MOVE for each in suspects):
            return [*findings, Finding("suspect", "", question="")]
        return findings

    def find_slips(self, link: ContainedLink, findings: list[Finding]) -> list[Finding]:
        """In a search, edits are tried only for a breakdown, and then where the audit has located a fault."""
        if is_blank(link.files.get(f"{link.module}.py", b""), [link.function]):
            return findings
        findings = super().find_slips(link, findings)
        check, reading = self.checks[0], link.reading
        is_located = reading and reading.faults and not reading.plays_no_game
        if not (isinstance(check, SearchCheck) and is_located) or any(each.edits for each in findings):
            return findings
        files = {file for fault in reading.faults for file, _ in fault.lines}
        sources = read_sources(link.files, [link.module, *(link.reader or ())[:1]])
        candidates = (
            edit
            for source in sources
            if source.name in files
            for edit in (*self.candidates(source, sources, ()), *edits.search(source, sources))
        )
        return located.with_edits(link, findings, reading, check, self._referee, candidates)

    def _has_faulty_search(self, findings: Sequence[Finding]) -> bool:
        """If so, mending a breakdown may leave wrong moves. So only plain or located edits are tried."""
        return self.spec.signature.k and bool(_faults(findings) - BREAKDOWNS)

    def at_stake(self, findings: Sequence[Finding]) -> float:
        if self._has_faulty_search(findings):
            return _STAKE_BESIDE_OTHER_FAULTS
        return super().at_stake(findings)

    def _referee(self, link: Link) -> Referee:
        return Referee(link, self.variant, self.spec.signature, PUBLIC_SECRET)

    def points_to(self, code: str) -> Mapping[SlipKind, float]:
        return next((kinds for codes, kinds in _POINTS_TO.items() if code in codes.split()), {})

    def practice(self, findings: Sequence[Finding], link: EditedLink) -> list[PracticeCase]:
        if link.choose_function(self.spec.spellings, {}):
            return []
        referee = self._referee(link)
        level = RIGHT if self._has_faulty_search(findings) else WRONG
        ghosts = self.spec.most_ghosts
        return [case for check in self.checks for case in practice_cases(referee, check, ghosts, level)]

    def may_mend(self, findings: Sequence[Finding]) -> bool:
        if any(finding.code in NO_SLIPS for finding in findings):
            return False
        if self.spec.signature.k:
            return bool(_faults(findings) & BREAKDOWNS)
        kept = 1 - sum(finding.cost for finding in findings)
        return bool(_faults(findings)) or kept <= _MOST_KEPT_BY_WEAK_PLAY

    def is_mended(self, before: Sequence[Finding], after: Sequence[Finding], is_whole: bool) -> bool:
        if any(finding.review for finding in after):
            return False
        was, left = (sum(each.cost for each in some if each.code in BREAKDOWNS) for some in (before, after))
        if is_whole and not self._has_faulty_search(before):
            return not _faults(after)
        # A new fault is the edit's own doing, unless the breakdown was common enough to hide it.
        return left < _BREAKDOWNS_LEFT * was and (was >= _HIDES_FAULTS or _faults(after) <= _faults(before))

    def symptom(self, findings: Sequence[Finding]) -> Finding:
        """In a search it is the breakdown, since no other fault is mended this way."""
        breakdowns = [finding for finding in findings if finding.code in BREAKDOWNS and self.spec.signature.k]
        return super().symptom(breakdowns or findings)

    def candidates(
        self, source: SourceFile, sources: Sequence[SourceFile], findings: Sequence[Finding]
    ) -> Iterator[Candidate]:
        barred = {EXTREME} if self.spec.signature.k else set() if _faults(findings) else {NUMBER, SCORE}
        general = [
            *super().candidates(source, sources, findings),
            *edits.rules_of_the_game(source, self.variant),
        ]
        any_kind = not self._has_faulty_search(findings)
        word = self.variant.move_word.encode() if "rule-broken" in _faults(findings) else None
        suspects = {(place.file, place.line) for each in findings if each.cost for place in each.suspects}
        for edit in general:
            if edit.kind not in barred and (any_kind or edit.kind.is_unambiguous or edit.lines & suspects):
                # The move that broke a rule may only have been written down wrongly.
                is_written = word and edit.kind == WRONG_NAME and word in source.lines[min(edit.lines)[1] - 1]
                yield replace(edit, odds=edit.odds * ALMOST_SURE) if is_written else edit


def _faults(findings: Sequence[Finding]) -> set[str]:
    return {finding.code for finding in findings if finding.cost} - _WEAK_PLAY


def ask_about_near_zero(findings: list[Finding]) -> list[Finding]:
    """Send work to review if one fault that no edit mended took nearly all its points."""
    worst = max(findings, key=lambda finding: finding.cost)
    if worst.cost < 1 - _NEAR_ZERO or worst.edits or worst.review or worst.code in _SPEAKS_FOR_ITSELF:
        return findings
    question = "This one fault took nearly every point, and no small edit mended it. Is the rest worth some?"
    return [replace(finding, question=question) if finding is worst else finding for finding in findings]
