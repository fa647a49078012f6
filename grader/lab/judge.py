"""Judge one problem of a lab at marking: its tables on hidden cases too, and its matches by the secret."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import Any, Self

from grader.lab import planning
from grader.lab.declaration import Match, Problem, Table
from grader.lab.folder import LabFolder
from grader.marking.errors import MarkerFault
from grader.marking.sandbox.link import ContainedLink
from grader.marking.verdict import Rerun
from grader.student.core.finding import Finding, as_text
from grader.student.core.hashing import derive_rng, digest
from grader.student.core.plan import PUBLIC_SHARE
from grader.student.lab import match, table
from grader.student.lab.link import LabLink, Stop, not_written
from grader.student.runner.lab_calls import Message
from grader.student.runner.plain import encode

_MOST_PRACTICE_GAMES = 5
_GAMES_PER_PRACTICE_GAME = 10

Record = dict[str, Any]  # of one case or game: enough to run it again, and to tell whether it went the same
Keep = Callable[[Record], None]
Setups = dict[str, object]  # by the name of the first match that has each


def _record(check: str, number: int, hidden: bool, stop: Stop | None, outcome: str, value: object) -> Record:
    result = {"outcome": stop.code if stop else outcome, "digest": digest(encode(value))}
    return {"check": check, "number": number, "hidden": hidden, **result}


class TableJudge:
    """Runs a table or a trace on its public cases and on hidden ones."""

    def __init__(self, folder: LabFolder, problem: Problem, check: Table, secret: str) -> None:
        self._problem = problem.id
        self.plan = plan = planning.table_plan(folder, problem, check)
        self.public = planning.stored_cases(folder, problem.id, plan)
        rng = derive_rng(secret, folder.name, problem.id, check.name)
        self._hidden = planning.answered(folder, plan, check.cases(rng))

    def judge(self, link: LabLink, keep: Keep) -> list[Finding]:
        public = table.attempt_cases(link, self.plan, self.public)
        if blank := not_written([attempt.stop for attempt in public]):
            return [blank.under(f"{self.plan.name}:")]
        hidden = table.attempt_cases(link, self.plan, self._hidden, hidden=True)
        for attempts, is_hidden in ((public, False), (hidden, True)):
            for attempt in attempts:
                if attempt.unjudged:
                    raise MarkerFault(f"in {self._problem} '{self.plan.name}', {attempt.unjudged}")
                keep(self._record(attempt, is_hidden))
        reports = (
            (PUBLIC_SHARE, table.report_public(self._problem, self.plan, public, len(self.public))),
            (1 - PUBLIC_SHARE, table.report_hidden(self.plan, hidden, len(self._hidden))),
        )
        passed = f"{self.plan.name}: all {len(public)} public and {len(hidden)} hidden cases passed."
        findings = [replace(finding, cost=finding.cost * share) for share, finding in reports if finding]
        return findings or [Finding("cases-passed", passed)]

    def again(self, link: LabLink, record: Record) -> Rerun:
        number, hidden = record["number"], record["hidden"]
        cases = self._hidden if hidden else self.public
        attempt = table.attempt_case(link, self.plan, number, cases[number - 1])
        is_same = self._record(attempt, hidden).items() <= record.items()
        return Rerun(as_text(table.explain(self.plan, attempt)), is_same, table.replay_of(self.plan, attempt))

    def _record(self, attempt: table.CaseAttempt, hidden: bool) -> Record:
        outcome = "passed" if attempt.passed else "wrong"
        return _record(self.plan.name, attempt.number, hidden, attempt.stop, outcome, attempt.got)


class MatchJudge:
    """Plays a match's hidden games, and practice games for feedback to show."""

    def __init__(
        self, folder: LabFolder, problem: Problem, check: Match, secret: str, setups: Setups | None = None
    ) -> None:
        """Matches with the same `setup` function share what it makes. `setups` keeps that for the next."""
        self._problem = problem.id
        self.plan = planning.match_plan(folder, problem, check)
        streams = partial(derive_rng, secret, folder.name, problem.id)
        setups = {} if setups is None else setups
        first = next(m.name for m in problem.checks if isinstance(m, Match) and m.setup is check.setup)
        if first not in setups:
            setups[first] = check.setup(streams(first, "setup")) if check.setup else None
        own_streams = partial(streams, check.name)
        self.series = match.MatchSeries(self.plan, check.play, setups[first], own_streams, hidden=True)
        self._practice = cache(partial(match.MatchSeries.for_practice, problem.id, self.plan))

    def shortened(self, games: int) -> Self:
        short = copy(self)
        short.plan = replace(self.plan, line=replace(self.plan.line, games=min(games, self.plan.line.games)))
        short.series = replace(self.series, check=short.plan)
        return short

    def judge(self, link: LabLink, keep: Keep) -> list[Finding]:
        games = list(self.series.until_decided(link))
        for game in games:
            keep(self._record(game))
        if blank := not_written([game.stop for game in games]):
            return [blank.under(f"{self.plan.title}:")]
        findings = match.report_match(self.plan, games, hidden=True)
        if findings[0].cost or findings[1:]:
            example = match.worst_of(list(self._examples(link, games)))
            if findings[0].cost or example.stop:
                findings.append(match.report_example(self._problem, self.plan, example))
        return findings

    def _examples(self, link: LabLink, marked: Sequence[match.Played]) -> Iterator[match.Played]:
        """Play practice games for feedback to show, since the marked ones stay hidden. Stop at a forfeit."""
        count = min(_MOST_PRACTICE_GAMES, max(1, self.plan.line.games // _GAMES_PER_PRACTICE_GAME))
        for number in range(1, 1 + (len(marked) if any(game.stop for game in marked) else count)):
            yield (game := self._practice().play(link, number))
            if game.stop:
                return

    def again(self, link: LabLink, record: Record) -> Rerun:
        game = replace(self.series, hidden=False).play_alone(link, record["number"])
        is_same = self._record(game).items() <= record.items()
        return Rerun(match.describe_game(self.plan, game).message, is_same, game.recording())

    def _record(self, game: match.Played) -> Record:
        return _record(self.plan.name, game.number, True, game.stop, f"scored {game.score:g}", game.score)


class LabJudge:
    """The judge of one problem. Making it is the slow part, done once for a class."""

    def __init__(self, folder: LabFolder, problem: Problem, secret: str) -> None:
        self.problem = problem
        self.checks: dict[str, TableJudge | MatchJudge] = {}
        setups: Setups = {}
        for check in problem.checks:
            with planning.authors_errors(folder, f"preparing {problem.id} '{check.name}'"):
                self.checks[check.name] = (
                    TableJudge(folder, problem, check, secret)
                    if isinstance(check, Table)
                    else MatchJudge(folder, problem, check, secret, setups)
                )
        model = folder.model_answer()
        self.references: dict[str, Message] = {
            used: {"source": model[f"{used}.py"], "functions": list(folder.problem(used).functions)}
            for used in problem.uses
        }

    def __call__(self, link: ContainedLink) -> list[Finding]:
        """Judge the code, first with the reference's earlier answers, so that one mistake costs once.

        Code that is fitted to the student's own may fail with those, so it is then tried as it stands.
        """
        findings, records = self._attempt(link, with_references=True)
        model = {f"{name}.py": each["source"].encode() for name, each in self.references.items()}
        if (
            _cost(findings)
            and f"{link.module}.py" in link.files
            and any(link.files.get(name) != source for name, source in model.items())
        ):
            names = ", ".join(model)
            second, second_records = self._attempt(link, with_references=False)
            note = f"We marked this with our own {names}. With yours, the mark is no better."
            if _cost(second) < _cost(findings):
                findings, records = second, second_records
                note = f"We marked this with your own {names}. With ours, the mark is lower."
            findings.append(Finding("earlier-problems", note))
        link.record += records
        return findings

    def shortened(self, games: int) -> Self:
        """Copy this judge, with no match longer than `games`. The stated error rates then no longer hold."""
        short = copy(self)
        short.checks = {
            name: check.shortened(games) if isinstance(check, MatchJudge) else check
            for name, check in self.checks.items()
        }
        return short

    def again(self, child: ContainedLink, record: Record) -> Rerun:
        link = LabLink(child, self.references if record["references"] else {})
        return self.checks[record["check"]].again(link, record)

    def _attempt(self, child: ContainedLink, with_references: bool) -> tuple[list[Finding], list[Record]]:
        child.end_child()  # nothing is left of an attempt with other references
        link = LabLink(child, self.references if with_references else {})
        if obstacle := link.require(self.problem.functions):
            return [replace(obstacle, cost=1)], []
        records: list[Record] = []
        findings = [
            replace(finding, cost=finding.cost * check.plan.share)
            for check in self.checks.values()
            for finding in check.judge(link, records.append)
        ]
        return findings, [record | {"references": with_references} for record in records]


def _cost(findings: Sequence[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)
