"""`pacgrade watch`: replay a saved transcript."""

from pathlib import Path
from typing import Annotated

import typer

from grader.commands.errors import plain_errors
from grader.marking.errors import SetupError
from grader.student.pacman.commands.watch import from_file, show
from grader.student.watch.command import DEFAULT_SPEED, NothingToWatch


def watch(
    transcript: Annotated[Path, typer.Argument(help="A transcript, or the saved output of p2.py 1 1 1.")],
    page: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page, in place of playing here.")
    ] = None,
    expected: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A transcript to show beside it.")
    ] = None,
    game: Annotated[int, typer.Option(metavar="N", help="Which game, if the file holds several.")] = 1,
    start: Annotated[int | None, typer.Option("--from", metavar="TURN", help="Start at this turn.")] = None,
    speed: Annotated[float, typer.Option(metavar="N", help="Turns a second.")] = DEFAULT_SPEED,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each turn.")] = False,
) -> None:
    """Replay a transcript, in the terminal or as a page."""
    with plain_errors():
        try:
            showing = from_file(str(transcript), game, str(expected) if expected else None)
            show(showing, str(page) if page else None, start, speed, step)
        except NothingToWatch as error:
            raise SetupError(str(error)) from None
