"""Say which faults in a lab's tables may be slips, and when one counts as mended."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import Any

from grader.lab.judge import LabJudge, TableJudge
from grader.lab.planning import NO_SLIPS, WEAK_PLAY
from grader.marking.errors import MarkerFault
from grader.repair.link import EditedLink
from grader.repair.proof import Mender
from grader.repair.search import BROKEN, RIGHT, WRONG, PracticeCase
from grader.repair.source import Candidate, SourceFile
from grader.student.core.finding import Finding
from grader.student.lab import comparing, table
from grader.student.lab.link import LabLink
from grader.student.lab.plan import Case, TablePlan

_STEPS_PER_SECOND = 60_000  # of a case's limit
_HIDDEN = "hidden-cases"


class LabMender(Mender):
    """Finds edits on the public cases, and proves them on the hidden ones. Matches play no part in either."""

    def __init__(self, judge: LabJudge) -> None:
        self._judge = judge
        self._tables = [check for check in judge.checks.values() if isinstance(check, TableJudge)]

    def judge(self, link: EditedLink) -> list[Finding]:
        try:
            return self._judge(link)
        except MarkerFault:
            return [Finding("marker-fault", "", 1, question="")]  # only the edit is lost, not the mark

    def may_mend(self, findings: Sequence[Finding]) -> bool:
        faults = _faults(findings)
        return bool(self._tables and faults - {_HIDDEN}) and faults.isdisjoint(NO_SLIPS)

    def is_mended(self, before: Sequence[Finding], after: Sequence[Finding], is_whole: bool) -> bool:
        return not _faults(after)

    def practice(self, findings: Sequence[Finding], link: EditedLink) -> list[PracticeCase]:
        lab_link = LabLink(link, self._judge.references)
        if lab_link.require(self._judge.problem.functions):
            return []
        in_turn = zip_longest(*([(check.plan, case) for case in check.public] for check in self._tables))
        return [
            PracticeCase(partial(_level, link, lab_link, plan, case), round(_STEPS_PER_SECOND * plan.seconds))
            for plan, case in filter(None, chain(*in_turn))
        ]

    def candidates(
        self, source: SourceFile, sources: Sequence[SourceFile], findings: Sequence[Finding]
    ) -> Iterable[Candidate]:
        is_replaced = source.name.removesuffix(".py") in self._judge.references
        return () if is_replaced else super().candidates(source, sources, findings)

    def symptom(self, findings: Sequence[Finding]) -> Finding:
        """A public case, since the hidden ones cost more but show nothing."""
        return super().symptom([each for each in findings if each.code not in (_HIDDEN, *WEAK_PLAY)])

    def foresaw(self, symptom: Finding, edit: Candidate) -> bool:
        return any(symptom.code in check.plan.mistakes for check in self._tables)


def _faults(findings: Sequence[Finding]) -> set[str]:
    return {finding.code for finding in findings if finding.cost} - WEAK_PLAY


def _level(link: EditedLink, lab_link: LabLink, check: TablePlan, case: Case) -> float:
    """The more of an answer's parts are right, the nearer."""
    attempt = table.attempt_case(lab_link, check, 0, case)
    if attempt.stop or attempt.unjudged:
        return BROKEN
    if not attempt.difference:
        return RIGHT
    wanted, given = _parts(case.expected), _parts(attempt.got)
    wrong = [key for key in wanted if comparing.compare_values(wanted[key], given.get(key), check.tolerance)]
    if wrong and isinstance(case.expected, str) and isinstance(attempt.got, str):
        link.wrong_line = (given.get(wrong[0], ""), wanted[wrong[0]])
    return WRONG + (RIGHT - WRONG) * (len(wanted) - len(wrong)) / (len(wanted) + 1)


def _parts(value: Any) -> dict[Any, Any]:
    value = comparing.turns(value)
    return value if isinstance(value, dict) else dict(enumerate(value)) if isinstance(value, tuple) else {}
