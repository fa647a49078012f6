"""What `show` and `tree` share: their arguments, the kit's positions by name, and the student's code."""

from __future__ import annotations

import argparse
import contextlib
from collections.abc import Iterator

from grader.student.core.finding import Part, picture, words
from grader.student.core.plan import ProblemPlan
from grader.student.home.commands import command_parser, find_files, problem_named
from grader.student.home.kit import UsageError
from grader.student.pacman.checks.probes import DecisionPoint, Result, SolvedProbe, Trial
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.difference import side_by_side
from grader.student.pacman.moves import check_moves, name_of
from grader.student.tutor.cases import kit_variant
from grader.student.tutor.ladder import STEPS, LadderCheck, step_of
from grader.student.tutor.plan import home_referee, is_exact, pacman_kit


def position_parser(command: str, description: str, names: str) -> argparse.ArgumentParser:
    parser = command_parser(command, description)
    parser.add_argument("problem", metavar="PROBLEM", help="such as p5")
    parser.add_argument("name", metavar="NAME", nargs="?", help=names)
    parser.add_argument("--page", metavar="FILE.html", help="also write a page, to open in a browser")
    return parser


@contextlib.contextmanager
def students_code(problem_name: str, folder: str | None) -> Iterator[tuple[ProblemPlan, Referee]]:
    """Start the code for a problem just as `check` does, so that it plays the same games."""
    kit = pacman_kit()
    problem = problem_named(problem_name, kit.plan)
    with kit.link_to(find_files(folder, kit.plan)[1], problem) as link:
        referee = home_referee(link, problem, kit_variant())
        obstacle = link.choose_function(problem.functions, {})
        if obstacle := obstacle or (None if is_exact(problem) else referee.find_blank()):
            raise UsageError(obstacle.message)
        yield problem, referee


def list_positions(check: LadderCheck) -> str:
    rows = []
    for step in STEPS[check.search]:
        names = [probe.name for probe in check.probes if step_of(probe) == step]
        rows.append(f"  {f'{names[0]} to {names[-1]}':14}{step}")
    return "\n".join(rows)


def find_position(check: LadderCheck, name: str) -> SolvedProbe:
    """A step's number alone names its first position."""
    for probe in check.probes:
        if probe.name in (name, f"{name}.1"):
            return probe
    raise UsageError(f"There is no position {name!r}. These are the positions:\n{list_positions(check)}")


def title_of(problem: ProblemPlan, probe: SolvedProbe) -> str:
    return f"{problem.id}, position {probe.name}: {step_of(probe)}, with k = {probe.k}"


def describe(trial: Trial, decision: DecisionPoint) -> list[Part]:
    """The board, what each legal move leads to, and which the student's code played."""
    layout, turn = trial.probe.layout, len(decision.moves)
    actor = layout.actors[turn % len(layout.actors)]
    played = "".join(trial.game.moves[turn : turn + 1]) if trial.game else ""
    columns = [
        [f"{'>' if each.move == played else ' '} {actor} {each.move}" for each in decision.prospects],
        ["wrong" if each.is_wrong else "ok" for each in decision.prospects],
        [each.outcome for each in decision.prospects],
    ]
    verdicts = {Result.RIGHT: "which is right", Result.WRONG: "which is wrong"}
    mover = name_of(actor, layout.variant)
    verdict = f"{mover} moved {played}, {verdicts[trial.result]}." if trial.result in verdicts else ""
    rounds = f"{trial.probe.k} round{'s' * (trial.probe.k > 1)}"
    return [
        picture(check_moves(layout, decision.moves).draw(layout)),
        words(f"{verdict} Within {rounds}, each legal move leads to this:".lstrip()),
        picture("\n".join(side_by_side(columns))),
    ]
