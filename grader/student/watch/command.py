"""The command line of `python -m grader watch`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grader.student.console import prepare_console
from grader.student.pacman.commands.watch import DEFAULT_K, NothingToWatch, Showing, from_case, from_file
from grader.student.pacman.replay import record
from grader.student.watch import scene_terminal, terminal
from grader.student.watch.frames import read_game
from grader.student.watch.page import replay_page

DEFAULT_SPEED = 8.0
_MOST_BYTES_A_GAME = 5_000_000  # a page of its own has room for any real game, uncut
_EXAMPLES = """examples:
  python -m grader watch p1 3                   your P1 on case 3, beside the expected game if they differ
  python -m grader watch p4 9 --page game.html  one game of your P4, as a page to open in a browser
  python -m grader watch p5 1 3                 your P5 on case 1 with k = 3
  python -m grader watch game.txt               a transcript, such as the saved output of p2.py 1 1 1"""


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    prepare_console()
    try:
        show(_showing(parser, options), options.page, options.start, options.speed, options.step)
    except NothingToWatch as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def show(showing: Showing, page: str | None, start: int | None, speed: float, step: bool) -> None:
    """Write the page if one is named, else play in the terminal."""
    _check_options(start, speed)
    if not any(read_game(text).has_board for text in (showing.expected or "", showing.actual)):
        raise NothingToWatch("The transcript has no board in it, so there is nothing to show.")
    with _until_the_pipe_closes():
        if page is None:
            terminal.replay(showing.actual, showing.expected, start, speed, step)
        else:
            recording = record(showing.actual, showing.expected, start, _MOST_BYTES_A_GAME)
            assert recording is not None
            _write_page(recording, showing.title, page)
        if showing.note:
            print(showing.note)


def show_scene(
    recording: dict[str, Any],
    title: str,
    page: str | None = None,
    start: int | None = None,
    speed: float = DEFAULT_SPEED,
    step: bool = False,
) -> None:
    """The same, for what `record_scene` returns."""
    _check_options(start, speed)
    with _until_the_pipe_closes():
        if page is None:
            scene_terminal.replay(recording, start, speed, step)
        elif start is None or "difference" in recording:
            _write_page(recording, title, page)
        else:
            _write_page({**recording, "turn": min(start, recording["actual"]["turns"])}, title, page)


def add_viewing_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--page", metavar="FILE.html", help="write a page, in place of playing in the terminal")
    add("--from", metavar="TURN", type=int, dest="start", help="start at this turn")
    add(
        "--speed", metavar="N", type=float, default=DEFAULT_SPEED, help="turns a second (default %(default)g)"
    )
    add("--step", action="store_true", help="wait for Enter after each turn")


def _check_options(start: int | None, speed: float) -> None:
    if not speed >= 0.1:
        raise NothingToWatch("--speed is in turns a second, and must be at least 0.1.")
    if start is not None and start < 0:
        raise NothingToWatch("--from is a turn, and must be 0 or more.")


@contextmanager
def _until_the_pipe_closes() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # as in `watch game.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write_page(recording: dict[str, Any], title: str, path: str) -> None:
    if not path.lower().endswith((".html", ".htm")):  # also keeps a slip from overwriting p1.py
        raise NothingToWatch(f"The page's name must end in .html, and {path} does not.")
    try:
        with open(path, "w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(replay_page(recording, title))
    except OSError as error:
        raise NothingToWatch(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {os.path.abspath(path)}. Open it in a browser.")


def _showing(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Showing:
    problem = re.fullmatch(r"p?([1-6])(\.py)?", options.what, re.IGNORECASE)
    if not problem or (options.case is None and not problem[2] and os.path.isfile(options.what)):
        if options.case is not None:
            parser.error(f"{options.what} is not a problem; the problems are p1 to p6")
        return from_file(options.what, options.game, options.expected)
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
