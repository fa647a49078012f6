"""Prove the edits that a search proposes, by judging the edited code afresh, and word each as a finding."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from grader.marking.sandbox.link import ContainedLink
from grader.repair import expressions, statements, words
from grader.repair.link import EditedLink
from grader.repair.ranking import Ranker
from grader.repair.search import Edits, PracticeCase, SlipSearch
from grader.repair.source import Candidate, SlipKind, SourceFile, edited_files, read_sources
from grader.student.core.finding import Finding, Part, Place
from grader.student.core.reading_code import does_nothing
from grader.student.text import printable

_MOST_PROOFS = 4
_MOST_PARTIAL_PROOFS = 2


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
        best: Edits = ()
        proofs_left = {True: _MOST_PROOFS, False: _MOST_PARTIAL_PROOFS}
        with EditedLink(link, {}) as bench:
            search = SlipSearch(
                bench,
                partial(self.practice, findings),
                candidates,
                Ranker(link.files, favoured),
                _lost(findings),
            )
            for proposal in search.proposals(sources):
                edits, is_whole = proposal.edits, proposal.is_whole
                if not proofs_left[is_whole]:
                    continue
                proofs_left[is_whole] -= 1
                if not self.is_mended(findings, judged(edits), is_whole) or _lost(judged(edits)) >= _lost(
                    judged(best)
                ):
                    continue
                if (
                    len(edits) == 2
                    and not edits[0].source.error
                    and self.is_mended(findings, judged(edits[1:]), is_whole)
                ):
                    edits = edits[1:]
                if all(self.may_mend(judged(_without(edit, edits))) for edit in edits):
                    best = edits
                    if is_whole or not self.may_mend(judged(best)):
                        break
        if not best:
            return findings
        gain = (_lost(findings) - _lost(judged(best))) / len(best)
        slips = [self._slip(edit, judged(_without(edit, best)), gain) for edit in best]
        tallies = [each for each in findings if not each.cost and not each.review]
        left = [each.under("With your code mended:") for each in judged(best) if each.cost or each.review]
        return [*slips, *left, *tallies]

    def _slip(self, edit: Candidate, unmended: Sequence[Finding], cost: float) -> Finding:
        """The symptom of the code with this slip alone, with the edit in place of its guesses."""
        symptom = self.symptom(unmended)
        changes = edit.changes
        place = Place(
            printable(changes[0].file), changes[0].line, printable(changes[0].old.split("\n")[0].strip())
        )
        is_foreseen = self.foresaw(symptom, edit)
        evidence = (part for part in symptom.parts if is_foreseen or part.kind not in ("cause", "remedy"))
        details = [place.part]
        for change in changes:
            lines = [
                sign + printable(line)
                for sign, text in (("-", change.old), ("+", change.new))
                for line in text.split("\n")
            ]
            details += [Part("text", f"And at line {change.line}:")] * (change != changes[0])
            details.append(Part("diff", "\n".join(lines)))
        details += [Part("text", f"{edit.kind.why} Without the edit, this is what happened:"), *evidence]
        seen = "This edit was proved to mend the fault, on cases that played no part in finding it."
        title = f"A slip: {edit.kind.title}"
        return replace(
            symptom,
            seen=seen,
            cost=cost,
            details=tuple(details),
            place=place,
            question=None,
            title=title,
            edits=changes,
        )


def _lost(findings: Iterable[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)


def _without(edit: Candidate, edits: Edits) -> Edits:
    """The other edit. But an edit of a file that Python could not read comes with the one that let it."""
    return () if edit.source.error else tuple(other for other in edits if other is not edit)
