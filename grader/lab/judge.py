"""Judge one problem of a lab at marking: its tables on hidden cases too, and its matches by the secret."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from grader.lab import planning
from grader.lab.declaration import Match, Problem, Table
from grader.lab.folder import LabFolder
from grader.marking.errors import MarkerFault
from grader.marking.sandbox.link import ContainedLink
from grader.marking.verdict import Rerun
from grader.student.core.finding import Finding
from grader.student.core.hashing import derive_rng, digest, is_for_practice
from grader.student.core.plan import PUBLIC_SHARE
from grader.student.lab import match, table
from grader.student.lab.link import LabLink, not_written
from grader.student.runner.lab_calls import Message
from grader.student.runner.plain import encode

_MOST_PRACTICE_GAMES = 5
_GAMES_PER_PRACTICE_GAME = 10

Record = dict[str, Any]  # of one case or game: enough to run it again, and to tell whether it went the same
Judged = tuple[list[Finding], list[Record]]
Trial = table.CaseAttempt | match.Played


def _record(trial: Trial, hidden: bool) -> Record:
    if isinstance(trial, match.Played):
        outcome, value = f"scored {trial.score:g}", trial.score
    else:
        outcome, value = "passed" if trial.passed else "wrong", trial.got
    result = {"outcome": trial.stop.code if trial.stop else outcome, "digest": digest(encode(value))}
    return {"check": trial.check.name, "number": trial.number, "hidden": hidden, **result}


class TableJudge:
    """Runs a table or a trace on its public cases and on hidden ones."""

    def __init__(self, folder: LabFolder, problem: Problem, check: Table, secret: str) -> None:
        self._problem = problem.id
        self.plan = plan = planning.table_plan(folder, problem, check)
        self.public = planning.stored_cases(folder, problem.id, plan)
        rng = derive_rng(secret, folder.name, problem.id, check.name)
        self._hidden = planning.answered(folder, plan, check.cases(rng))

    def judge(self, link: LabLink, most_games: int | None) -> Judged:
        public = table.attempt_cases(link, self.plan, self.public)
        (shown,) = table.report_public(self._problem, public, len(self.public)).findings
        if not_written([attempt.stop for attempt in public]):
            return [shown.under(f"{self.plan.name}:")], []
        hidden = table.attempt_cases(link, self.plan, self._hidden, hidden=True)
        for attempt in public + hidden:
            if attempt.unjudged:
                raise MarkerFault(f"in {self._problem} '{self.plan.name}', {attempt.unjudged}")
        reports = (PUBLIC_SHARE, shown), (1 - PUBLIC_SHARE, table.report_hidden(hidden, len(self._hidden)))
        passed = f"{self.plan.name}: all {len(public)} public and {len(hidden)} hidden cases passed."
        findings = [replace(finding, cost=finding.cost * share) for share, finding in reports if finding.cost]
        records = [_record(each, False) for each in public] + [_record(each, True) for each in hidden]
        return findings or [Finding("cases-passed", passed)], records

    def again(self, link: LabLink, number: int, hidden: bool) -> Trial:
        cases = self._hidden if hidden else self.public
        return table.attempt_case(link, self.plan, number, cases[number - 1])


class MatchJudge:
    """Plays a match's hidden games, and practice games for feedback to show."""

    def __init__(
        self, folder: LabFolder, problem: Problem, check: Match, secret: str, setups: dict[str, object]
    ) -> None:
        """Matches with one `setup` function share what it makes. `setups` keeps that, by the first's name."""
        self._problem = problem.id
        self.plan = planning.match_plan(folder, problem, check)
        streams = partial(derive_rng, secret, folder.name, problem.id)
        first = next(m.name for m in problem.checks if isinstance(m, Match) and m.setup is check.setup)
        if first not in setups:
            setups[first] = check.setup(streams(first, "setup")) if check.setup else None
        own_streams = partial(streams, check.name)
        self.series = match.MatchSeries(self.plan, check.play, setups[first], own_streams, hidden=True)
        self._practice = cache(partial(match.MatchSeries.for_practice, problem.id, self.plan))

    def judge(self, link: LabLink, most_games: int | None) -> Judged:
        line = replace(self.plan.line, games=min(most_games or self.plan.line.games, self.plan.line.games))
        series = replace(self.series, check=replace(self.plan, line=line))
        games = list(series.until_decided(link))
        findings, records = series.checked(games).findings, [_record(game, True) for game in games]
        if not_written([game.stop for game in games]):
            return [findings[0].under(f"{self.plan.title}:")], records
        if findings[0].cost or len(findings) > 1:
            usual = min(_MOST_PRACTICE_GAMES, max(1, line.games // _GAMES_PER_PRACTICE_GAME))
            count = len(games) if any(game.stop for game in games) else usual
            example = match.worst_of(self._examples(link, count))
            if findings[0].cost or example.stop:
                findings.append(match.report_example(self._problem, example))
        return findings, records

    def _examples(self, link: LabLink, count: int) -> Iterator[match.Played]:
        """Play practice games for feedback to show, since the marked ones stay hidden. Stop at a forfeit."""
        for number in range(1, 1 + count):
            yield (game := self._practice().play(link, number))
            if game.stop:
                return

    def again(self, link: LabLink, number: int, hidden: bool) -> Trial:
        return replace(self.series, hidden=False).play_alone(link, number)


class LabJudge:
    """The judge of one problem. Making it is the slow part, done once for a class."""

    most_games: int | None = None  # in a match, for tests. The stated error rates then no longer hold

    def __init__(self, folder: LabFolder, problem: Problem, secret: str) -> None:
        self.problem = problem
        self.checks: dict[str, TableJudge | MatchJudge] = {}
        setups: dict[str, object] = {}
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
            if not is_for_practice(secret)  # Code could hand the model answer to its author, in feedback.
        }

    def __call__(self, link: ContainedLink) -> list[Finding]:
        """Judge the code, first with the reference's earlier answers, so that one mistake costs once.

        Code that is fitted to the student's own may fail with those, so it is then tried as it stands.
        """
        findings, records = self._attempt(link, with_references=True)
        model = {f"{name}.py": each["source"].encode() for name, each in self.references.items()}
        if _cost(findings) and f"{link.module}.py" in link.files and not model.items() <= link.files.items():
            names = ", ".join(model)
            second, second_records = self._attempt(link, with_references=False)
            note = f"We marked this with our own {names}. With yours, the mark is no better."
            if _cost(second) < _cost(findings):
                findings, records = second, second_records
                note = f"We marked this with your own {names}. With ours, the mark is lower."
            findings.append(Finding("earlier-problems", note))
        link.record += records
        return findings

    def again(self, child: ContainedLink, record: Record) -> Rerun:
        link = LabLink(child, self.references if record["references"] else {})
        trial = self.checks[record["check"]].again(link, record["number"], record["hidden"])
        is_same = _record(trial, record["hidden"]).items() <= record.items()
        return Rerun(trial.describe().message, is_same, trial.recording())

    def _attempt(self, child: ContainedLink, with_references: bool) -> Judged:
        child.end_child()  # nothing is left of an attempt with other references
        link = LabLink(child, self.references if with_references else {})
        if obstacle := link.require(self.problem.functions):
            return [replace(obstacle, cost=1)], []
        findings, records = [], []
        for check in self.checks.values():
            found, recorded = check.judge(link, self.most_games)
            findings += [replace(finding, cost=finding.cost * check.plan.share) for finding in found]
            records += [record | {"references": with_references} for record in recorded]
        return findings, records


def _cost(findings: Sequence[Finding]) -> float:
    return round(sum(finding.cost for finding in findings), 9)
