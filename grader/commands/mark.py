"""`pacgrade mark` and `pacgrade example`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from grader import workflow
from grader.authoring.example import write_example_class
from grader.commands.errors import plain_errors
from grader.course_files import TEST_CASES
from grader.reports.terminal import print_summary, progress_bar


def mark(
    source: Annotated[Path, typer.Argument(help="One submission (folder or zip), or a folder of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    assignment: Annotated[str, typer.Option(metavar="NAME", help="pacman or pacman-2023.")] = "pacman",
    cases: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Another course's test_cases folder.")
    ] = None,
    secret: Annotated[
        str | None,
        typer.Option(help="Seeds the hidden cases and games. By default made once and kept in DIR."),
    ] = None,
    only: Annotated[str, typer.Option(metavar="p1,p3", help="Mark these problems alone.")] = "",
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many at a time. By default one per core.")
    ] = None,
) -> None:
    """Mark submissions, and write grades and feedback."""
    with plain_errors(), progress_bar("Marking") as progress:
        results = workflow.mark(
            source,
            out,
            assignment=assignment,
            cases=cases or TEST_CASES,
            secret=secret,
            only=only.lower().replace(",", " ").split(),
            jobs=jobs or os.cpu_count() or 1,
            progress=progress,
        )
    print_summary(results, out)
    if any(student.total is None for student in results.students):
        typer.echo(
            "The marker itself failed on some problems, which have no mark. See the review list.", err=True
        )
        raise typer.Exit(1)


def example(out: Annotated[Path, typer.Option(metavar="DIR")] = Path("example")) -> None:
    """Make a small example class from the model answer, and mark it."""
    with plain_errors():
        write_example_class(out / "class")
    mark(out / "class", out / "results", secret="example")
