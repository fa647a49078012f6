"""Judge one problem of a lab, with the reference's earlier answers or with the student's own."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from grader.lab import planning
from grader.lab.check_judges import MatchJudge, Record, TableJudge
from grader.lab.declaration import Problem, Table
from grader.lab.folder import LabFolder
from grader.marking.assignment import Rerun
from grader.marking.sandbox.link import ContainedLink
from grader.student.core.finding import Finding
from grader.student.lab.link import LabLink
from grader.student.runner.lab_calls import Message


class LabJudge:
    """The judge of one problem. Making it is the slow part, done once for a class."""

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

    def __call__(self, child: ContainedLink) -> list[Finding]:
        """Judge the code, first with the reference's earlier answers, so that one mistake costs once.

        Code that is fitted to the student's own may fail with those, so it is then tried as it stands.
        """
        findings, records = self._attempt(child, with_references=True)
        model = {f"{name}.py": each["source"].encode() for name, each in self._references.items()}
        if (
            _cost(findings)
            and f"{child.module}.py" in child.files
            and any(child.files.get(name) != source for name, source in model.items())
        ):
            names = ", ".join(model)
            second, second_records = self._attempt(child, with_references=False)
            note = f"This was marked with the reference's {names}. With yours it does no better."
            if _cost(second) < _cost(findings):
                findings, records = second, second_records
                note = f"This was marked with your own {names}: it does worse with the reference's."
            findings.append(Finding("earlier-problems", note))
        child.record += records
        return findings

    def shortened(self, games: int) -> Self:
        """The same, with no match longer than this. For trials: the stated error rates no longer hold."""
        short = copy(self)
        short._checks = {
            name: check.shortened(games) if isinstance(check, MatchJudge) else check
            for name, check in self._checks.items()
        }
        return short

    def again(self, child: ContainedLink, record: Record) -> Rerun:
        link = LabLink(child, self._references if record["references"] else {})
        return self._checks[record["check"]].again(link, record)

    def _attempt(self, child: ContainedLink, with_references: bool) -> tuple[list[Finding], list[Record]]:
        child.end_child()  # nothing is left of an attempt with other references
        link = LabLink(child, self._references if with_references else {})
        if obstacle := link.require(self._problem.functions):
            return [replace(obstacle, cost=1)], []
        records: list[Record] = []
        findings = [
            replace(finding, cost=finding.cost * check.plan.share)
            for check in self._checks.values()
            for finding in check.judge(link, records.append)
        ]
        return findings, [record | {"references": with_references} for record in records]


def _cost(findings: Sequence[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)
