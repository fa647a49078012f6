"""Judge one problem of a lab, with the reference's earlier answers or with the student's own."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from grader.lab import planning
from grader.lab.check_judges import MatchJudge, Record, TableJudge
from grader.lab.contained import ContainedLink
from grader.lab.declaration import Problem, Table
from grader.lab.folder import LabFolder
from grader.marking.assignment import Rerun
from grader.marking.sandbox.channel import Message
from grader.marking.sandbox.session import Session
from grader.student.core.finding import Finding
from grader.student.lab.link import Stop


class LabJudge:
    """Making one is the slow part of a problem, done once for a class."""

    def __init__(self, folder: LabFolder, problem: Problem, secret: str) -> None:
        self._problem = problem
        self._checks: dict[str, TableJudge | MatchJudge] = {}
        for check in problem.checks:
            with planning.authors_errors(folder, f"preparing {problem.id} '{check.name}'"):
                self._checks[check.name] = (
                    TableJudge(folder, problem, check, secret)
                    if isinstance(check, Table)
                    else MatchJudge(folder, problem, check, secret)
                )
        model = folder.model_answer()
        self._references: dict[str, Message] = {
            used: {"source": model[f"{used}.py"], "functions": list(folder.problem(used).functions)}
            for used in problem.uses
        }

    def __call__(self, session: Session) -> list[Finding]:
        """First with the reference's earlier answers, so that one mistake costs once.

        Code that is fitted to the student's own may fail with those, so it is then tried as it stands.
        """
        findings, records = self._attempt(session, with_references=True)
        model = {f"{name}.py": each["source"].encode() for name, each in self._references.items()}
        if _cost(findings) and any(session.files.get(name) != source for name, source in model.items()):
            names = ", ".join(model)
            second, second_records = self._attempt(session, with_references=False)
            note = f"This was marked with the reference's {names}. With yours it does no better."
            if _cost(second) < _cost(findings):
                findings, records = second, second_records
                note = f"This was marked with your own {names}: it does worse with the reference's."
            findings.append(Finding("earlier-problems", note))
        session.record += records
        return findings

    def shortened(self, games: int) -> Self:
        """The same, with no match longer than this. For trials: the stated error rates no longer hold."""
        short = copy(self)
        short._checks = {
            name: check.shortened(games) if isinstance(check, MatchJudge) else check
            for name, check in self._checks.items()
        }
        return short

    def again(self, session: Session, record: Record) -> Rerun:
        link = ContainedLink(session, self._references if record["references"] else {})
        return self._checks[record["check"]].again(link, record)

    def _attempt(self, session: Session, with_references: bool) -> tuple[list[Finding], list[Record]]:
        link = ContainedLink(session, self._references if with_references else {})
        try:
            link.require(self._problem.id, self._problem.functions)
        except Stop as stop:
            return [Finding(stop.code, stop.message, cost=1, review=stop.code == "missing-function")], []
        records: list[Record] = []
        findings = [
            replace(finding, cost=finding.cost * check.plan.share)
            for check in self._checks.values()
            for finding in check.judge(link, records.append)
        ]
        return findings, [record | {"references": with_references} for record in records]


def _cost(findings: Sequence[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)
