"""Commands for whoever prepares the course: `solve`, `answers`, `starters` and `refresh`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.assignments import find_assignment
from grader.commands.errors import plain_errors
from grader.commands.options import ASSIGNMENT_HELP, AssignmentName
from grader.marking.atomic import write_atomically
from grader.marking.errors import SetupError
from grader.reports.terminal import progress_bar
from grader.student.pacman.layout import read_layout


def solve(layout: Annotated[Path, typer.Argument(help="A .prob file.")]) -> None:
    """Work out how well a layout can possibly be played."""
    from grader.pacman import solver  # here, so that the other commands start without numpy

    with plain_errors(), progress_bar("Solving") as progress:
        try:
            solution = solver.solve(read_layout(str(layout)), progress)
        except solver.TooLarge as error:
            raise SetupError(str(error)) from None
    typer.echo(f"Best possible win % against random ghosts: {100 * solution.win_probability:.2f}")
    typer.echo(f"Pac-Man can force a win against perfect ghosts: {'yes' if solution.can_force_win else 'no'}")


def answers(
    cases: Annotated[
        Path | None, typer.Argument(help="A test_cases folder. By default ./test_cases, or the lab's own.")
    ] = None,
    assignment: AssignmentName = "pacman",
) -> None:
    """Write the answers to the public cases: for Pac-Man, the .sol files of P1 and P3."""
    with plain_errors():
        _write(find_assignment(assignment).answers(cases))


def refresh(
    assignment: Annotated[str, typer.Argument(metavar="NAME", help=ASSIGNMENT_HELP)] = "pacman",
) -> None:
    """After editing an assignment, write its starters, stored answers and handout again."""
    with plain_errors():
        files = find_assignment(assignment).derived_files()
        _write({path: text for path, text in files.items() if not _holds(path, text)})


def starters(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that are already there.")] = False,
    assignment: AssignmentName = "pacman",
) -> None:
    """Cut the starters from the model answer."""
    with plain_errors():
        files = {out / name: source for name, source in find_assignment(assignment).starters().items()}
        for path, source in files.items():
            if not force and path.exists() and not _holds(path, source):
                raise SetupError(f"{path} is already there and differs. Add --force to replace it.")
        _write(files)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        write_atomically(path, text)
    typer.echo(f"Wrote {len(files)} files.")
