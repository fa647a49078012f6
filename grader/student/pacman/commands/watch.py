"""Where a game to watch comes from: a file, or the student's own function."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from dataclasses import dataclass

from grader import StudentFunction
from grader.student.core.plan import ProblemPlan, read_plan
from grader.student.core.tracebacks import describe_value, exit_after_interrupt, explain_exception
from grader.student.pacman.cases import case_path, read_expected_transcript
from grader.student.text import read_text
from grader.student.watch.frames import split_games
from grader.student.watch.screen import ESCAPE_CODE

DEFAULT_K = 2


class NothingToWatch(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Showing:
    title: str
    actual: str
    expected: str | None = None
    note: str = ""


def from_file(path: str, game: int, expected_path: str | None) -> Showing:
    try:
        games = split_games(ESCAPE_CODE.sub("", read_text(path)))
        expected = read_expected_transcript(expected_path) if expected_path else None
    except OSError as error:
        raise NothingToWatch(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not games:
        raise NothingToWatch(
            f"There is no board in {path}. To save a game, run with VERBOSE 1: python p2.py 1 1 1 > game.txt"
        )
    if not 1 <= game <= len(games):
        raise NothingToWatch(f"There is no game {game} in {path}, which holds {len(games)}.")
    name, transcript = os.path.basename(path), games[game - 1]
    note = "The two games are the same." if transcript == expected else ""
    if len(games) > 1:
        name += f", game {game} of {len(games)}"
        note = note or f"{name}. --game N shows another."
    return Showing(name, transcript, expected, note)


def from_case(number: int, case: int, k: int | None) -> Showing:
    problem = next(problem for problem in read_plan().problems if problem.id == f"p{number}")
    if k is not None and not (problem.takes_k and k >= 1):
        raise NothingToWatch("K is for the problems that search, and must be 1 or more.")
    title = f"Problem {number}, case {case}"
    layout_path = case_path(number, case)
    if problem.takes_k:
        return Showing(f"{title}, k = {k or DEFAULT_K}", _play(problem, layout_path, k or DEFAULT_K))
    if not problem.exact:
        return Showing(title, _play(problem, layout_path))
    expected = read_expected_transcript(case_path(number, case, ".sol"))
    actual = _play(problem, layout_path)
    return Showing(title, actual, expected, f"{title} passes." if actual == expected else "")


def _play(problem: ProblemPlan, layout_path: str, *depth: int) -> str:
    """What the student's code prints is dropped, since it would land in the middle of the picture."""
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
            play = _function(problem.id, problem.functions)
            result = play(_function("parse", ["read_layout_problem"])(layout_path), *depth)
    except NothingToWatch:
        raise
    except KeyboardInterrupt as interrupt:
        raise exit_after_interrupt(interrupt, "the game") from None
    except (Exception, SystemExit) as error:
        raise NothingToWatch(explain_exception(error)) from None
    transcript = result[0] if not problem.exact and isinstance(result, (tuple, list)) and result else result
    if not isinstance(transcript, str):
        raise NothingToWatch(f"Your function returned {describe_value(transcript)} as its transcript.")
    return transcript


def _function(module_name: str, spellings: list[str]) -> StudentFunction:
    folder = os.getcwd()
    if not os.path.isfile(f"{module_name}.py"):
        raise NothingToWatch(
            f"There is no {module_name}.py in {folder}. Run this in the folder with your files."
        )
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = importlib.import_module(module_name)
    for name in spellings:
        if hasattr(module, name):
            function: StudentFunction = getattr(module, name)
            return function
    raise NothingToWatch(f"{module_name}.py does not define the function {spellings[0]}.")
