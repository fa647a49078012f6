"""Show a recording from a command line: in the terminal, or as a page."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from grader.student.text import BadInput
from grader.student.watch import scene_terminal
from grader.student.watch.clips_migration import upgrade
from grader.student.watch.page import replay_page

DEFAULT_SPEED = 8.0


class NothingToWatch(BadInput):
    """A replay cannot be shown, for the reason in the message."""


def show_scene(
    recording: dict[str, Any],
    title: str,
    page: str | None = None,
    start: int | None = None,
    speed: float = DEFAULT_SPEED,
    step: bool = False,
    note: str = "",  # printed afterwards
) -> None:
    """Play a recording in the terminal, or write its page: `show_scene(game, "Game 1", page="game.html")`."""
    if not speed >= 0.1:
        raise NothingToWatch("--speed is in turns a second, and must be at least 0.1.")
    if start is not None and start < 0:
        raise NothingToWatch("--from is a turn, and must be 0 or more.")
    try:
        if page is None:
            scene_terminal.replay(upgrade(recording), start, speed, step, title)
        else:
            if start is not None and "difference" not in recording:
                recording = {**recording, "turn": min(start, recording["actual"]["turns"])}
            write_page(replay_page(recording, title), page)
        if note:
            print(note)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `watch game.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def add_viewing_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--page", metavar="FILE.html", help="write a web page, and do not play in the terminal")
    add("--from", metavar="TURN", type=int, dest="start", help="start at this turn")
    add(
        "--speed", metavar="N", type=float, default=DEFAULT_SPEED, help="turns a second; %(default)g if unset"
    )
    add("--step", action="store_true", help="wait for Enter after each turn")


def write_page(page: str, path: str) -> None:
    if not path.lower().endswith((".html", ".htm")):  # also keeps a slip from overwriting p1.py
        raise NothingToWatch(f"The page's name must end in .html, and {path} does not.")
    try:
        with open(path, "w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(page)
    except OSError as error:
        raise NothingToWatch(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {os.path.abspath(path)}. Open it in a browser.")
