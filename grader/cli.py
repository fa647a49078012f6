"""The `pacgrade` command: arguments in, one call out."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from grader import workflow
from grader.authoring.answers import expected_transcripts
from grader.authoring.example import write_example_class
from grader.authoring.starters import starters as cut_starters
from grader.course_files import TEST_CASES
from grader.marking.assignment import SetupError
from grader.marking.folder import write_atomically
from grader.pacman import solver
from grader.reports.terminal import print_summary, progress_bar
from grader.student.layout import LayoutError, read_layout

app = typer.Typer(
    help="Mark the Pac-Man assignment.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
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
    with _plain_errors(), progress_bar("Marking") as progress:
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


@app.command()
def solve(layout: Annotated[Path, typer.Argument(help="A .prob file.")]) -> None:
    """Work out how well a layout can possibly be played."""
    with _plain_errors(), progress_bar("Solving") as progress:
        solution = solver.solve(read_layout(str(layout)), progress)
    typer.echo(f"Best possible win % against random ghosts: {100 * solution.win_probability:.2f}")
    typer.echo(f"Pac-Man can force a win against perfect ghosts: {'yes' if solution.can_force_win else 'no'}")


@app.command()
def example(out: Annotated[Path, typer.Option(metavar="DIR")] = Path("example")) -> None:
    """Make a small example class from the model answer, and mark it."""
    with _plain_errors():
        write_example_class(out / "class")
    mark(out / "class", out / "results", secret="example")


@app.command()
def answers(cases: Annotated[Path, typer.Argument(help="A test_cases folder.")] = Path("test_cases")) -> None:
    """Write the .sol files for P1 and P3."""
    with _plain_errors():
        _write(expected_transcripts(cases))


@app.command()
def starters(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that are already there.")] = False,
) -> None:
    """Cut the starters from the model answer."""
    files = {out / name: source for name, source in cut_starters().items()}
    with _plain_errors():
        for path, source in files.items():
            if not force and path.exists() and path.read_bytes() != source.encode():
                raise SetupError(f"{path} is already there and differs. Add --force to replace it.")
        _write(files)


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        write_atomically(path, text)
    typer.echo(f"Wrote {len(files)} files.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the console cannot show must not be fatal
    try:
        yield
    except (SetupError, LayoutError, solver.TooLarge, OSError) as error:
        typer.echo(f"pacgrade: {error}", err=True)
        raise typer.Exit(2) from None
