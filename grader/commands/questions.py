"""`pacgrade questions`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.appeals import open_results
from grader.pacman.course.small_games import small_games
from grader.pacman.game.editions import EDITIONS
from grader.reports.terminal import progress_bar
from grader.student.text import printable
from grader.workflow.interviews import write_interviews


def questions(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The results folder.", readable=False)],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the sheets and the answers go.")],
) -> None:
    """Make a five-minute interview for each student, from their own code. Changes no mark."""
    with open_results(folder) as marked, progress_bar("Making questions") as progress:
        games = small_games if marked.marking.assignment in EDITIONS else None
        students = write_interviews(marked, out, games, progress)
    for each in (each for each in students if each["reason"]):
        typer.echo(printable(f"Too few questions for {each['name']} ({each['id']}). {each['reason']}"))
    typer.echo(f"To hand out: {out / 'sheets'}, or all in one page to print: {out / 'all-sheets.html'}")
    typer.echo(f"For the staff only, with the answers: {out / 'staff-only' / 'answers.html'}")
