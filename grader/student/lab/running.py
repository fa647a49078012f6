"""`python p2.py [CHECK] [NUMBER]` in a lab: the public checks, in the student's own process."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence

from grader.student.console import YELLOW, paint, prepare_console, verdict
from grader.student.core.finding import Checked
from grader.student.core.plan import DamagedFile, ProblemPlan
from grader.student.core.tracebacks import exit_after_interrupt, explain_exception
from grader.student.home.kit import UsageError, labs_test_cases
from grader.student.home.progress import Progress
from grader.student.lab import match, table
from grader.student.lab.link import LabLink, LocalLink, Stop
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
    if not (test_cases := labs_test_cases(folder)):
        raise UsageError(f"{file} has no test_cases/plan.json beside it. Keep it in the kit's folder.")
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
    passed = [_run_check(link, problem.id, check, test_cases, options) for check in checks]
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
    if len(words) > 1 or not set(words) <= set(checks) or options.number == 0:
        parser.error(f"give one of {', '.join(checks)}, or a number from 1, or both")
    if words or options.number:
        return [checks[words[0]] if words else problem.checks[0]], options
    return problem.checks, options


def _run_check(
    link: LabLink, problem: str, check: TablePlan | MatchPlan, test_cases: str, options: argparse.Namespace
) -> bool:
    number, title = options.number, f"{problem} {check.name} {options.number}"
    trial: table.CaseAttempt | match.Played | None = None  # the one that was asked for
    if isinstance(check, TablePlan):
        cases = read_cases(test_cases, problem, check.name)
        if number and number > len(cases):
            raise UsageError(f"{check.name} has cases 1 to {len(cases)}.")
        trial = table.attempt_case(link, check, number, cases[number - 1]) if number else None
        attempts = [trial] if trial else table.attempt_cases(link, check, cases)
        passed = _print_verdict(
            check.name, table.report_public(problem, attempts, 1 if trial else len(cases))
        )
    elif number:
        trial = match.MatchSeries.for_practice(problem, check).play_alone(link, number)
        print(trial.describe().message)
        passed, title = not trial.stop, f"{check.title}, {check.line.trial} {number}"
    else:
        with Progress(f"playing {check.name}"):
            checked = match.practise(link, problem, check)
        passed = _print_verdict(check.name, checked)
    if trial and options.watch:
        if not (recording := trial.recording()):
            raise NothingToWatch("There is no replay of this.")
        show_scene(recording, title, options.page, options.start, options.speed, options.step)
    return passed


def _print_verdict(name: str, checked: Checked) -> bool:
    first = checked.findings[0]
    is_unsure = first.code == "cases-passed" and checked.least < checked.most
    message = "\n".join(finding.message for finding in checked.findings).removeprefix(f"{name}: ")
    word = paint("UNSURE", YELLOW) if is_unsure else verdict(checked.passed, first.cost)
    print(f"{word}  {name}: {message}", end="\n" if checked.passed else "\n\n", flush=True)
    return checked.passed
