"""Where a game to watch comes from: a file, or the student's own function."""

from __future__ import annotations

import contextlib
import importlib
import io
import os
import re
import sys
from dataclasses import dataclass

from grader.student.cases import case_path
from grader.student.failure import describe_value, explain_exception
from grader.student.text import read_expected_transcript, read_text
from grader.student.watch.frames import split_games

_FUNCTIONS = {
    1: "random_play_single_ghost",
    2: "better_play_single_ghosts",
    3: "random_play_multiple_ghosts",
    4: "better_play_multiple_ghosts",
    5: "min_max_multiple_ghosts",
    6: "expecti_max_multiple_ghosts",
}
_COLOUR_CODE = re.compile("\x1b\\[[0-9;?]*[A-Za-z]")


class NothingToWatch(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Showing:
    title: str
    actual: str
    expected: str | None = None
    note: str = ""


def from_file(path: str, game: int | None = None, expected_path: str | None = None) -> Showing:
    try:
        games = split_games(_COLOUR_CODE.sub("", read_text(path)))
        expected = read_expected_transcript(expected_path) if expected_path else None
    except OSError as error:
        raise NothingToWatch(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not games:
        raise NothingToWatch(
            f"There is no board in {path}. To save a game, run with VERBOSE 1: python p2.py 1 1 1 > game.txt"
        )
    if not 1 <= (game or 1) <= len(games):
        raise NothingToWatch(f"There is no game {game} in {path}, which holds {len(games)}.")
    name, transcript = os.path.basename(path), games[(game or 1) - 1]
    if len(games) == 1:
        return Showing(name, transcript, expected)
    note = "" if game else f"{path} holds {len(games)} games. This is the first; --game 2 shows the next."
    return Showing(f"{name}, game {game or 1} of {len(games)}", transcript, expected, note)


def from_case(problem: int, case: int, k: int) -> Showing:
    title = f"Problem {problem}, case {case}"
    layout_path = case_path(problem, case)
    if problem not in (1, 3):
        depth = [k] if problem >= 5 else []
        return Showing(title + f", k = {k}" * len(depth), _play(problem, layout_path, depth))
    expected = read_expected_transcript(case_path(problem, case, ".sol"))
    actual = _play(problem, layout_path, [])
    return Showing(title, actual, expected, f"{title} passes." if actual == expected else "")


def _play(problem: int, layout_path: str, depth: list[int]) -> str:
    """What the student's code prints is dropped, since it would land in the middle of the picture."""
    sys.path.insert(0, os.getcwd())
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            module = importlib.import_module(f"p{problem}")
            name = _FUNCTIONS[problem]
            play = getattr(module, name.replace("multiple", "mulitple"), None) or getattr(module, name)
            result = play(importlib.import_module("parse").read_layout_problem(layout_path), *depth)
    except Exception as error:
        raise NothingToWatch(explain_exception(error)) from None
    transcript = result[0] if isinstance(result, (tuple, list)) and result else result
    if not isinstance(transcript, str):
        raise NothingToWatch(f"Your function returned {describe_value(transcript)} as its transcript.")
    return transcript
