"""Commands for whoever prepares the course: `solve`, `answers` and `starters`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.authoring.answers import expected_transcripts
from grader.authoring.starters import starters as cut_starters
from grader.commands.errors import plain_errors
from grader.marking.errors import SetupError
from grader.marking.folder import write_atomically
from grader.pacman import solver
from grader.reports.terminal import progress_bar
from grader.student.layout import read_layout


def solve(layout: Annotated[Path, typer.Argument(help="A .prob file.")]) -> None:
    """Work out how well a layout can possibly be played."""
    with plain_errors(), progress_bar("Solving") as progress:
        solution = solver.solve(read_layout(str(layout)), progress)
    typer.echo(f"Best possible win % against random ghosts: {100 * solution.win_probability:.2f}")
    typer.echo(f"Pac-Man can force a win against perfect ghosts: {'yes' if solution.can_force_win else 'no'}")


def answers(cases: Annotated[Path, typer.Argument(help="A test_cases folder.")] = Path("test_cases")) -> None:
    """Write the .sol files for P1 and P3."""
    with plain_errors():
        _write(expected_transcripts(cases))


def starters(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that are already there.")] = False,
) -> None:
    """Cut the starters from the model answer."""
    files = {out / name: source for name, source in cut_starters().items()}
    with plain_errors():
        for path, source in files.items():
            if not force and path.exists() and path.read_bytes() != source.encode():
                raise SetupError(f"{path} is already there and differs. Add --force to replace it.")
        _write(files)


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        write_atomically(path, text)
    typer.echo(f"Wrote {len(files)} files.")
