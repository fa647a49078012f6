"""`pacgrade kit`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.assignments import find_assignment
from grader.commands.errors import plain_errors
from grader.commands.options import AssignmentName
from grader.kits.shipping import zip_bytes
from grader.marking.atomic import write_atomically
from grader.marking.errors import SetupError
from grader.marking.settings import read_settings


def kit(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where the kit goes.")],
    assignment: AssignmentName = "pacman",
    cases: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Another course's test_cases folder.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file that you will mark with.")
    ] = None,
) -> None:
    """Build the zip to hand out: starters, public cases, handout and the student's tools."""
    with plain_errors():
        if out.suffix.lower() != ".zip" or out.is_dir():
            raise SetupError(
                f"--out must name a .zip file, such as {out / 'kit.zip' if out.is_dir() else 'kit.zip'}."
            )
        files = find_assignment(assignment).kit_files(read_settings(settings), cases)
        write_atomically(out, zip_bytes(files))
    if supplied := [name.removeprefix("labs/") for name in files if name.startswith("labs/")]:
        typer.echo(f"Students get these files of the lab: {', '.join(supplied)}")
    typer.echo(f"Wrote {out}: {len(files)} files. Students start with handout.html.")
