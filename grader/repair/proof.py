"""Prove the edits that a search proposes, by judging the edited code afresh, and word each as a finding."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from grader.marking.sandbox.link import ContainedLink
from grader.repair import expressions, statements, words
from grader.repair.kinds import SlipKind
from grader.repair.link import EditedLink
from grader.repair.ranking import Ranker
from grader.repair.search import Edits, PracticeCase, Proposal, SlipSearch
from grader.repair.source import Candidate, SourceFile, edited_files, read_sources
from grader.student.core.finding import Finding, Part, Place
from grader.student.core.reading_code import does_nothing
from grader.student.text import printable

_MOST_WHOLE_PROOFS, _MOST_PARTIAL_PROOFS = 4, 2  # few, so that no edit passes by luck
_LEAST_STAKE = 0.5
_STILL_THERE = "Make the small change above first. This fault is still there after it."

Judged = Callable[[Edits], list[Finding]]  # the findings of the code with some edits


class Mender(ABC):
    """Mends one problem's code. An assignment says how its code is tried and judged."""

    @abstractmethod
    def judge(self, link: EditedLink) -> list[Finding]:
        """Mark edited code, on cases that `practice` does not use."""

    @abstractmethod
    def practice(self, findings: Sequence[Finding], link: EditedLink) -> Sequence[PracticeCase]:
        """The cases with which to find edits, cheapest first. Empty if the code cannot be imported."""

    @abstractmethod
    def may_mend(self, findings: Sequence[Finding]) -> bool:
        """Whether code with these findings has a fault that could be a slip."""

    @abstractmethod
    def is_mended(self, before: Sequence[Finding], after: Sequence[Finding], is_whole: bool) -> bool:
        """Whether the findings show the edited code to be right, or else to be rid of a breakdown."""

    def at_stake(self, findings: Sequence[Finding]) -> float:
        """The share of the usual tries that code with these findings is worth."""
        return max(_LEAST_STAKE, _lost(findings))

    def points_to(self, code: str) -> Mapping[SlipKind, float]:
        """How much likelier a finding with this code makes some kinds of slip."""
        return {}

    def symptom(self, findings: Sequence[Finding]) -> Finding:
        """The finding that best shows what a slip does."""
        return max(findings, key=lambda finding: finding.cost)

    def foresaw(self, symptom: Finding, edit: Candidate) -> bool:
        """Whether the cause that a finding names still holds, now that the edit is known."""
        return self.points_to(symptom.code).get(edit.kind, 0) > 1

    def candidates(
        self, source: SourceFile, sources: Sequence[SourceFile], findings: Sequence[Finding]
    ) -> Iterable[Candidate]:
        return [*expressions.propose(source), *statements.propose(source), *words.propose(source, sources)]

    def find_slips(self, link: ContainedLink, findings: list[Finding]) -> list[Finding]:
        """Put proven slips in the place of the losses that they explain."""
        if not self.may_mend(findings):
            return findings
        sources = read_sources(link.files, [link.module, *(link.reader or ())[:1]])
        if not sources or does_nothing(sources[0].text):
            return findings

        @cache
        def judged(edits: Edits) -> list[Finding]:
            if not edits:
                return findings
            with EditedLink(link, edited_files(edits)) as edited:
                return self.judge(edited)

        def candidates(sources: Sequence[SourceFile]) -> list[Candidate]:
            return [each for source in sources for each in self.candidates(source, sources, findings)]

        favoured = {
            kind: odds for each in findings if each.cost for kind, odds in self.points_to(each.code).items()
        }
        with EditedLink(link, {}) as bench:
            ranker, practice = Ranker(link.files, favoured), partial(self.practice, findings)
            suspects = [place for each in findings if each.cost for place in each.suspects]
            search = SlipSearch(bench, practice, candidates, ranker, self.at_stake(findings), suspects)
            best = self._best_proved(search.proposals(sources), judged)
        if not best:
            return findings
        gain = (_lost(findings) - _lost(judged(best))) / len(best)
        slips = [self._slip(edit, judged(_without(edit, best)), judged(best), gain) for edit in best]
        tallies = [each for each in findings if not each.cost and not each.review]
        left = [each.under(_STILL_THERE) for each in judged(best) if each.cost or each.review]
        return [*slips, *left, *tallies]

    def _best_proved(self, proposals: Iterable[Proposal], judged: Judged) -> Edits:
        """The first edits that mend the code wholly, or else those that gain most."""
        best: Edits = ()
        proofs_left = {True: _MOST_WHOLE_PROOFS, False: _MOST_PARTIAL_PROOFS}
        for proposal in proposals:
            proofs_left[proposal.is_whole] -= 1
            edits = self._proved(proposal, judged) if proofs_left[proposal.is_whole] >= 0 else ()
            if edits and _lost(judged(edits)) < _lost(judged(best)):
                best = edits
                if proposal.is_whole or not self.may_mend(judged(best)):
                    break
        return best

    def _proved(self, proposal: Proposal, judged: Judged) -> Edits:
        """Those of the edits that are needed, if they mend the code and each of them mends a slip."""
        edits, before = proposal.edits, judged(())
        if not self.is_mended(before, judged(edits), proposal.is_whole):
            return ()
        may_stand_alone = len(edits) == 2 and not edits[0].source.error
        if may_stand_alone and self.is_mended(before, judged(edits[1:]), proposal.is_whole):
            edits = edits[1:]
        return edits if all(self.may_mend(judged(_without(edit, edits))) for edit in edits) else ()

    def _slip(
        self, edit: Candidate, unmended: Sequence[Finding], mended: Sequence[Finding], cost: float
    ) -> Finding:
        """The symptom of the code with this slip alone, with the edit in place of its guesses."""
        symptom = self.symptom(_what_is_mended(unmended, mended))
        evidence = _evidence(symptom.parts, keeps_cause=self.foresaw(symptom, edit))
        place, diff = diff_parts(edit, "With it, this fault is gone in all our tests.")
        return replace(
            symptom,
            seen=edit.kind.why,
            cost=cost,
            details=(*evidence, *diff, *(part for part in symptom.details if part.kind == "command")),
            place=place,
            question=None,
            title=f"A small mistake: {edit.kind.title}",
            edits=edit.changes,
        )


def _evidence(parts: Sequence[Part], keeps_cause: bool) -> list[Part]:
    """Leave out the lines of code and the advice, which a proven edit replaces, and what introduces them."""
    left_out = {"place", "remedy", "command", *([] if keeps_cause else ["cause"])}
    introductions = [
        part for part, after in pairwise(parts) if after.kind == "place" and part.text.endswith(":")
    ]
    return [part for part in parts if part.kind not in left_out and part not in introductions]


def diff_parts(edit: Candidate, proof: str) -> tuple[Place, list[Part]]:
    """The first line that an edit changes, and the parts of a finding that show the whole edit."""
    first, *_ = edit.changes
    place = Place(printable(first.file), first.line, printable(first.old.split("\n")[0].strip()))
    parts = [place.part]
    for change in edit.changes:
        if change != first:
            parts.append(Part("text", f"And at line {change.line}:"))
        signed = (("-", change.old), ("+", change.new))
        lines = (sign + printable(line) for sign, text in signed for line in text.split("\n"))
        parts.append(Part("diff", "\n".join(lines)))
    return place, [*parts, Part("remedy", f"Make this change. {proof}")]


def _what_is_mended(before: Sequence[Finding], after: Sequence[Finding]) -> Sequence[Finding]:
    """The losses that an edit removes, so that its example is not one of another fault."""
    left = {(each.code, each.place and each.place.line) for each in after if each.cost}
    gone = [each for each in before if each.cost and (each.code, each.place and each.place.line) not in left]
    return gone or before


def _lost(findings: Iterable[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)


def _without(edit: Candidate, edits: Edits) -> Edits:
    """The other edit. But an edit of a file that Python could not read comes with the one that let it."""
    return () if edit.source.error else tuple(other for other in edits if other is not edit)
