"""For a lab's tests and benchmarks: mark edited copies of its model answer, or play its matches."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache

from grader.assignments import find_assignment
from grader.authoring.edits import Edit, edited
from grader.lab import planning
from grader.lab.assignment import LabOffering
from grader.lab.check_judges import MatchJudge
from grader.lab.declaration import Match, Mistake, Table
from grader.lab.folder import LabFolder
from grader.lab.judge import LabJudge
from grader.marking.assignment import Assignment, Prepared, Problem
from grader.marking.errors import SetupError
from grader.marking.jobs import mark_class
from grader.marking.results import StudentResult
from grader.marking.submission import Submission

__all__ = ["Edit", "edited", "folder_of", "mark", "mistakes", "model_answer", "scores", "starters"]


def folder_of(lab: str) -> LabFolder:
    offering = find_assignment(lab)
    if not isinstance(offering, LabOffering):
        raise SetupError(f"'{lab}' is not a lab.")
    return offering.folder


def model_answer(lab: str) -> dict[str, str]:
    return folder_of(lab).model_answer()


def starters(lab: str) -> dict[str, str]:
    return folder_of(lab).starters()


def mistakes(lab: str) -> dict[str, Mistake]:
    checks = (check for problem in folder_of(lab).lab.problems for check in problem.checks)
    return {
        mistake.code: mistake for check in checks if isinstance(check, Table) for mistake in check.mistakes
    }


def mark(
    lab: str,
    files: Mapping[str, str],
    only: Collection[str] = (),
    secret: str = "test",
    games: int | None = None,
) -> StudentResult:
    """Contained, as in a real marking. `games` cuts every match short."""
    assignment = _assignment(lab, secret)
    wanted = {folder_of(lab).problem(problem_id).id for problem_id in only}
    problems = tuple(
        _shortened(each, games) for each in assignment.problems if not wanted or each.id in wanted
    )
    submission = Submission("trial", "trial", {name: source.encode() for name, source in files.items()})
    return mark_class(replace(assignment, problems=problems), [submission], 1)[0]


def scores(
    lab: str,
    problem: str,
    match: str,
    games: int,
    files: Mapping[str, str] | None = None,
    secret: str = "bench",
) -> list[float]:
    """The marked games of one match, played in this process with no limits and no early stop."""
    folder = folder_of(lab)
    declared = folder.problem(problem)
    matches = {check.name: check for check in declared.checks if isinstance(check, Match)}
    series, link = (
        MatchJudge(folder, declared, matches[match], secret).series,
        planning.model_link(folder, files),
    )
    return [series.play(link, number).score for number in range(1, games + 1)]


@cache
def _assignment(lab: str, secret: str) -> Assignment:
    """Kept, and with it the hidden cases."""
    return find_assignment(lab).build(secret, None, ())


def _shortened(problem: Problem, games: int | None) -> Problem:
    judge = problem.judge
    assert isinstance(judge, LabJudge)
    return replace(problem, prepare=lambda: Prepared(judge.shortened(games))) if games else problem
