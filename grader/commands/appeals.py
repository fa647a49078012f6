"""`pacgrade review`, `override`, `remark` and `game`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from grader.appeals import open_results
from grader.commands.errors import plain_errors
from grader.marking.errors import SetupError
from grader.reports import terminal
from grader.student.watch.command import show_scene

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
