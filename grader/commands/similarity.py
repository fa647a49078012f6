"""`pacgrade similarity`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.commands.errors import plain_errors
from grader.commands.options import AssignmentName
from grader.reports.terminal import progress_bar
from grader.similarity.report import print_table
from grader.workflow import find_similar


def similarity(
    source: Annotated[Path, typer.Argument(help="A folder of submissions, or an LMS download.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where similarity.html goes.")],
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="Also compare with this work, say last term's. Repeatable."),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Also compare with the model answer.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many pairs the page shows.")] = 50,
    common_above: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="N",
            help="Leave out code in more than N submissions. By default set by class size.",
        ),
    ] = None,
    assignment: AssignmentName = "pacman",
) -> None:
    """List the submissions whose code is most alike. Changes no mark."""
    with plain_errors(), progress_bar("Comparing") as progress:
        found = find_similar(source, out, against or [], solutions, top, common_above, assignment, progress)
    print_table(*found)
