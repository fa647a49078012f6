"""For a lab's tests and benchmarks: mark edited copies of its model answer, or play its matches."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import cast

from grader.course_files import lab_path
from grader.kits.sources import Edit as Edit
from grader.kits.sources import edited as edited
from grader.lab import planning
from grader.lab.declaration import Match, Mistake, Table
from grader.lab.folder import LabFolder, lab_folder
from grader.lab.judge import LabJudge, MatchJudge
from grader.lab.materials import LabMaterials
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.judging.jobs import mark_class
from grader.marking.limits import Limits
from grader.marking.results import ProblemResult, StudentResult
from grader.marking.settings import Settings
from grader.marking.submission import Submission
from grader.student.lab.match import MatchSeries, Played


def folder_of(lab: str) -> LabFolder:
    """Load a lab, given its name or its folder's path: `folder_of("snake").lab.title`."""
    if not (path := lab_path(lab)):
        raise SetupError(f"'{lab}' is not a lab.")
    return lab_folder(path)


def model_answer(lab: str) -> dict[str, str]:
    """The source of each file of the model answer: `model_answer("snake")["p2.py"]`."""
    return folder_of(lab).model_answer()


def starters(lab: str) -> dict[str, str]:
    """The source of each starter: `starters("snake")["p2.py"]`."""
    return folder_of(lab).starters()


def mistakes(lab: str) -> dict[str, Mistake]:
    """The mistakes that the lab's tables declare, by code: `mistakes("snake")["no-stop"].edits`."""
    checks = (check for problem in folder_of(lab).lab.problems for check in problem.checks)
    return {each.code: each for check in checks if isinstance(check, Table) for each in check.mistakes}


def mark(
    lab: str,
    files: Mapping[str, str],
    only: Collection[str] = (),
    secret: str = "test",
    games: int | None = None,
    slips: bool = False,
) -> StudentResult:
    """Mark files, contained as in a real marking: `mark("snake", files, only=["p2"]).total`.

    `games` cuts every match short. Slips are searched for only if that is asked for.
    """
    assignment = _assignment(lab, secret)
    wanted = {folder_of(lab).problem(problem_id).id for problem_id in only}
    problems = tuple(problem for problem in assignment.problems if not wanted or problem.id in wanted)
    for problem in problems:
        cast(LabJudge, problem.judge).most_games = games
    submission = Submission("trial", "trial", {name: source.encode() for name, source in files.items()})
    limits = Limits(search_for_slips=slips)
    return mark_class(replace(assignment, problems=problems), [submission], 1, limits)[0]


def mark_edit(
    lab: str, edits: Sequence[Edit], secret: str = "test", games: int | None = None
) -> ProblemResult:
    """Mark the edited model answer, on the first edit's problem: `mark_edit("snake", [edit]).points`."""
    problem = edits[0].file.removesuffix(".py")
    return mark(lab, edited(model_answer(lab), *edits), [problem], secret, games).problems[problem]


def matches(lab: str) -> dict[tuple[str, str], Match]:
    """The lab's matches, by problem and name: `matches("snake")["p4", "random"].line`."""
    checks = ((problem.id, check) for problem in folder_of(lab).lab.problems for check in problem.checks)
    return {(problem, check.name): check for problem, check in checks if isinstance(check, Match)}


def series(lab: str, problem: str, match: str, secret: str | None) -> MatchSeries:
    """Set up a match's marked games or, with no secret, practice: `series("snake", "p4", "random", None)`."""
    parts = folder_of(lab), folder_of(lab).problem(problem), matches(lab)[problem, match]
    if secret is None:
        return MatchSeries.for_practice(problem, planning.match_plan(*parts))
    return MatchJudge(*parts, secret, {}).series


def played(
    lab: str, games_of: MatchSeries, games: int, files: Mapping[str, str] | None = None
) -> list[Played]:
    """Play here, with no limits, by default as the model answer: `played("snake", games_of, 10)[0].score`."""
    link = planning.model_link(folder_of(lab), files)
    return [games_of.play(link, number) for number in range(1, games + 1)]


def scores(
    lab: str,
    problem: str,
    match: str,
    games: int,
    files: Mapping[str, str] | None = None,
    secret: str | None = "bench",
) -> list[float]:
    """The scores of games that are `played`: `fmean(scores("snake", "p4", "random", 100))`."""
    return [game.score for game in played(lab, series(lab, problem, match, secret), games, files)]


@cache
def _assignment(lab: str, secret: str) -> Assignment:
    """Build the lab for marking. It is remembered, so that its hidden cases are made once."""
    return LabMaterials(folder_of(lab), Settings()).build(secret, None, ())
