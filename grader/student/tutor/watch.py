"""`python -m grader watch`: replay a game from a file, or from the student's own function."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from typing import NamedTuple

from grader.student.console import prepare_console
from grader.student.core.answer import describe_failure
from grader.student.core.tracebacks import describe_value
from grader.student.home.commands import problem_named
from grader.student.pacman.case_files import read_expected_transcript
from grader.student.pacman.layout import read_layout
from grader.student.pacman.replay import record, split_games
from grader.student.pacman.variant import Variant
from grader.student.text import read_text
from grader.student.tutor.cases import case_path, kit_variant
from grader.student.tutor.plan import is_exact, pacman_kit, students_code, takes_k
from grader.student.watch.command import NothingToWatch, add_viewing_options, show_scene
from grader.student.watch.scene_terminal import ESCAPE_CODE

DEFAULT_K = 2
_SECONDS = 400  # for a game
_MOST_BYTES_A_GAME = 1_000_000  # room for any real game, uncut
_EXAMPLES = """examples:
  python -m grader watch p1 3                   your P1 on case 3, beside the expected game if they differ
  python -m grader watch p4 9 --page game.html  one game of your P4, as a page to open in a browser
  python -m grader watch p5 1 3                 your P5 on case 1 with k = 3
  python -m grader watch game.txt               a transcript, such as the saved output of p2.py 1 1 1"""


class Showing(NamedTuple):
    """A transcript to replay, and what to show with it."""

    title: str
    actual: str
    expected: str | None = None
    note: str = ""


def from_file(path: str, game: int, expected_path: str | None, variant: Variant) -> Showing:
    try:
        games = split_games(ESCAPE_CODE.sub("", read_text(path)), variant)
        expected = read_expected_transcript(expected_path, variant) if expected_path else None
    except OSError as error:
        raise NothingToWatch(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not games:
        remedy = "To save a game, run with VERBOSE 1: python p2.py 1 1 1 > game.txt"
        raise NothingToWatch(f"There is no board in {path}. {remedy}")
    if not 1 <= game <= len(games):
        raise NothingToWatch(f"There is no game {game} in {path}, which holds {len(games)}.")
    name, transcript = os.path.basename(path), games[game - 1]
    note = "The two games are the same." if transcript == expected else ""
    if len(games) > 1:
        name += f", game {game} of {len(games)}"
        note = note or f"{name}. --game N shows another."
    return Showing(name, transcript, expected, note)


def from_case(number: int, case: int, k: int | None) -> Showing:
    problem = problem_named(f"p{number}", pacman_kit().plan)
    if k is not None and not (takes_k(problem) and k >= 1):
        raise NothingToWatch("K is for the problems that search, and must be 1 or more.")
    if not os.path.isfile(file := f"{problem.id}.py"):
        raise NothingToWatch(f"There is no {file} in {os.getcwd()}. Run this in the folder with your files.")
    layout, k = read_layout(case_path(number, case), kit_variant()), k or DEFAULT_K
    with students_code(problem.id, os.curdir) as (_, referee):
        call = referee.request(layout, time.time_ns(), _SECONDS, k, obey_seeding=True)
        answer = referee.link.call(call)
    if not answer.returned:
        raise NothingToWatch(describe_failure(answer).message)
    has_winner = not is_exact(problem) and isinstance(answer.value, tuple) and answer.value
    if not isinstance(actual := answer.value[0] if has_winner else answer.value, str):
        raise NothingToWatch(f"Your function returned {describe_value(actual)} as its transcript.")
    title = f"Problem {number}, case {case}" + (f", k = {k}" if takes_k(problem) else "")
    if not is_exact(problem):
        return Showing(title, actual)
    expected = read_expected_transcript(case_path(number, case, ".sol"), layout.variant)
    return Showing(title, actual, expected, f"{title} passes." if actual == expected else "")


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    prepare_console()
    try:
        showing = _showing(parser, options)
        show(showing, kit_variant(), options.page, options.start, options.speed, options.step)
    except NothingToWatch as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def show(
    showing: Showing, variant: Variant, page: str | None, start: int | None, speed: float, step: bool
) -> None:
    """Write the page if one is named, else play in the terminal."""
    recording = record(showing.actual, showing.expected, start, _MOST_BYTES_A_GAME, variant)
    if recording is None:
        raise NothingToWatch("The transcript has no board in it, so there is nothing to show.")
    show_scene(recording, showing.title, page, start, speed, step, showing.note)


def _showing(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Showing:
    problem = re.fullmatch(r"p?([1-6])(\.py)?", options.what, re.IGNORECASE)
    if not problem or (options.case is None and not problem[2] and os.path.isfile(options.what)):
        if options.case is not None:
            parser.error(f"{options.what} is not a problem; the problems are p1 to p6")
        return from_file(options.what, options.game, options.expected, kit_variant())
    if options.case is None:
        parser.error(f"say which case, as in: watch p{problem[1]} 1")
    if options.game != 1 or options.expected:
        parser.error("--game and --expected are for a transcript file")
    return from_case(int(problem[1]), options.case, options.k)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m grader watch",
        usage="%(prog)s (FILE | PROBLEM CASE [K]) [options]",
        description="Replay a game, in the terminal or as a page.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("what", metavar="FILE or PROBLEM", help="a saved transcript, or p1 to p6 to run your own code")
    add("case", metavar="CASE", type=int, nargs="?", help="a case of that problem")
    add("k", metavar="K", type=int, nargs="?", help=f"the depth, for p5 and p6 (default {DEFAULT_K})")
    add_viewing_options(parser)
    add("--game", metavar="N", type=int, default=1, help="which game, if the file holds several")
    add("--expected", metavar="FILE", help="a transcript to show beside the one in FILE")
    return parser
