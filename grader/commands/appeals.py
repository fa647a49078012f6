"""What follows a marking: `pacgrade review`, `override`, `remark`, `game` and `watch`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from grader.appeals import open_results
from grader.commands.common import plain_errors
from grader.marking.errors import SetupError
from grader.reports import terminal
from grader.student.pacman.commands.watch import from_file, show
from grader.student.watch.command import DEFAULT_SPEED, show_scene

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `pacgrade mark`.")]
Student = Annotated[str, typer.Argument(help="The student's id, or their name.")]


def review(folder: Folder) -> None:
    """List what needs a person, and bring the results up to date with overrides.toml."""
    with plain_errors(), open_results(folder) as marked:
        terminal.print_review(marked.publish().results, folder)


def override(
    folder: Folder,
    student: Student,
    reason: Annotated[str, typer.Option(help="Why. The student sees this.")],
    problem: Annotated[
        str | None, typer.Option(metavar="pN", help="Without it, the whole submission.")
    ] = None,
    points: Annotated[float | None, typer.Option(help="The new mark.")] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the mark, and close the review.")] = False,
) -> None:
    """Set or confirm a mark. The decision survives re-marking."""
    with plain_errors(), open_results(folder) as marked:
        if keep == (points is not None):
            raise SetupError("Give either --points or --keep.")
        entry = marked.find(student)
        cautions = marked.override(entry, problem and problem.lower(), points, reason)
        published = marked.publish()
        terminal.print_summary(
            published.results, folder, [*cautions, *published.upload_steps], entry.submission.id
        )


def remark(
    folder: Folder,
    student: Student,
    files: Annotated[Path | None, typer.Option(metavar="PATH", help="A resubmission: folder or zip.")] = None,
) -> None:
    """Run one student's code again, or mark their resubmission."""
    with plain_errors(), open_results(folder) as marked:
        entry = marked.find(student)
        with terminal.progress_bar("Marking") as progress:
            cautions = marked.remark(entry, files, os.cpu_count() or 1, progress)
        published = marked.publish()
        terminal.print_summary(
            published.results, folder, [*cautions, *published.upload_steps], entry.submission.id
        )


def game(
    folder: Folder,
    student: Student,
    problem: Annotated[str, typer.Argument(help="Such as p2.")],
    number: Annotated[int | None, typer.Argument(help="Without it, the games are listed.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Replay a lab's game in the terminal.")] = False,
    page: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Or write it as a page.")] = None,
) -> None:
    """Play one game or case of a marking again, and print it."""
    with plain_errors(), open_results(folder) as marked:
        entry, problem = marked.find(student), problem.lower()
        calls = marked.games(entry, problem)
        if number is None:
            terminal.print_games(calls)
            return
        rerun = marked.play_again(entry, problem, number)
        terminal.print_game(calls[number - 1], rerun)
        if watch or page:
            if not rerun.replay:
                raise SetupError("This has no replay. For a transcript, save it and use `pacgrade watch`.")
            show_scene(rerun.replay, f"{student}, {problem}, game {number}", str(page) if page else None)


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
        showing = from_file(str(transcript), game, str(expected) if expected else None)
        show(showing, str(page) if page else None, start, speed, step)
