"""`python p2.py [CHECK] [NUMBER]` in a lab: the public checks, in the student's own process."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence

from grader.student.console import GREEN, RED, YELLOW, paint, prepare_console
from grader.student.core.plan import DamagedFile, ProblemPlan
from grader.student.core.tracebacks import exit_after_interrupt, explain_exception
from grader.student.home.kit import UsageError, labs_test_cases
from grader.student.home.progress import Progress
from grader.student.lab import match, table
from grader.student.lab.link import LabLink, LocalLink, Stop, not_written
from grader.student.lab.plan import MatchPlan, TablePlan, read_cases, read_lab_plan
from grader.student.text import read_files
from grader.student.watch.command import NothingToWatch, add_viewing_options, show_scene


def run(path: str) -> int:
    """Run the checks of the student's file at `path`. Returns the exit status: 0 if all passed."""
    prepare_console()
    try:
        return 0 if _run(*os.path.split(os.path.abspath(path))) else 1
    except KeyboardInterrupt as error:
        raise exit_after_interrupt(error, "the checks") from None
    except DamagedFile as error:
        raise UsageError(f"{error} Copy it from the kit again.") from None
    except NothingToWatch as error:
        raise UsageError(str(error)) from None
    except BrokenPipeError:  # as in `python p1.py | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(folder: str, file: str) -> bool:
    test_cases = labs_test_cases(folder)
    if not test_cases:
        raise UsageError(
            f"There is no test_cases/plan.json beside {file}. Keep your files in the kit's folder."
        )
    plan = read_lab_plan(test_cases)
    problem = next((problem for problem in plan.problems if f"{problem.id}.py" == file), None)
    if not problem:
        raise UsageError(f"{file} is not one of this lab's files: {', '.join(plan.files)}.")
    checks, options = _read_arguments(problem)
    link = LabLink(LocalLink(read_files(folder, plan.files), folder + os.sep, explain_exception, problem.id))
    print(f"{problem.id}: {problem.title}")
    try:
        obstacle = link.require(problem.functions)
    except Stop as stop:
        obstacle = stop.finding
    if obstacle:
        print(obstacle.message)
        return False
    passed = [
        _run_table(link, problem.id, check, test_cases, options)
        if isinstance(check, TablePlan)
        else _run_match(link, problem.id, check, options)
        for check in checks
    ]
    return all(passed)


def _read_arguments(problem: ProblemPlan) -> tuple[Sequence[TablePlan | MatchPlan], argparse.Namespace]:
    checks = {check.name: check for check in problem.checks}
    parser = argparse.ArgumentParser(
        prog=f"python {problem.id}.py",
        usage="%(prog)s [CHECK] [NUMBER] [--watch] [options]",
        description=f"Run the public checks: {', '.join(checks)}. A NUMBER picks one case or game.",
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--watch", action="store_true", help="replay the case or game in the terminal")
    add_viewing_options(parser)
    options = parser.parse_intermixed_args()
    words = [word for word in options.words if not re.fullmatch(r"-\d+", word)]  # -6 meant "all" in Pac-Man
    options.watch = bool(options.watch or options.page or options.step)
    options.number = int(words.pop()) if words and words[-1].isdecimal() else 1 if options.watch else None
    if words[1:] or not set(words) <= set(checks) or options.number == 0:
        parser.error(f"give one of {', '.join(checks)}, or a number from 1, or both")
    if words or options.number:
        return [checks[words[0]] if words else problem.checks[0]], options
    return problem.checks, options


def _run_table(
    link: LabLink, problem: str, check: TablePlan, test_cases: str, options: argparse.Namespace
) -> bool:
    cases = read_cases(test_cases, problem, check.name)
    if not options.number:
        attempts = table.attempt_cases(link, check, cases)
    elif options.number <= len(cases):
        attempts = [table.attempt_case(link, check, options.number, cases[options.number - 1])]
    else:
        raise UsageError(f"{check.name} has cases 1 to {len(cases)}.")
    finding = table.report_public(problem, check, attempts, len(attempts))
    count = f"case {options.number}" if options.number else f"{len(cases)} cases"
    if not finding and any(attempt.unjudged for attempt in attempts):
        print(f"{paint('UNSURE', YELLOW)}  {check.name}: {table.summary(attempts, len(attempts))}")
    else:
        _print_verdict(check.name, not finding, finding.message if finding else count)
    if options.watch and not (finding and finding.code == "not-written"):
        _watch(table.replay_of(check, attempts[0]), f"{problem} {check.name} {options.number}", options)
    return not finding


def _run_match(link: LabLink, problem: str, check: MatchPlan, options: argparse.Namespace) -> bool:
    series = match.MatchSeries.for_practice(problem, check)
    if options.number:
        game = series.play_alone(link, options.number)
        print(match.describe_game(check, game).message)
        if options.watch:
            _watch(game.recording(), f"{check.title}, {check.line.trial} {game.number}", options)
        return not game.stop
    games = []
    with Progress() as progress:
        progress.status = f"{check.name}: starting"
        for game in series.until_decided(link):
            games.append(game)
            progress.status = f"{check.name}: {check.line.summary([game.score for game in games])}"
    findings = match.report_practice(problem, check, games)
    blank = not_written([game.stop for game in games])
    message = "\n".join(finding.message for finding in ([blank] if blank else findings))
    _print_verdict(check.name, not findings[0].cost, message, is_partly=findings[0].cost < 1)
    return not findings[0].cost


def _print_verdict(name: str, passed: bool, message: str, is_partly: bool = False) -> None:
    verdict = paint(*("PASSED", GREEN) if passed else ("PARTLY", YELLOW) if is_partly else ("FAILED", RED))
    message = message.removeprefix(f"{name}: ")
    print(f"{verdict}  {name}: {message}", end="\n" if passed else "\n\n", flush=True)


def _watch(recording: match.Recording | None, title: str, options: argparse.Namespace) -> None:
    if not recording:
        raise NothingToWatch("There is no replay of this.")
    show_scene(recording, title, options.page, options.start, options.speed, options.step)
