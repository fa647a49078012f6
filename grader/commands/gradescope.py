"""`pacgrade gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.assignments import find_assignment
from grader.commands.errors import plain_errors
from grader.commands.options import AssignmentName
from grader.lms.gradescope.bundle import Visibility, autograder_zip, choose_secret
from grader.marking.atomic import write_atomically
from grader.marking.settings import read_settings


def gradescope(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to write.")],
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="Weights and limits.")] = None,
    assignment: AssignmentName = "pacman",
    cases: Annotated[Path | None, typer.Option(metavar="DIR", help="Another test_cases folder.")] = None,
    secret: Annotated[
        str | None, typer.Option(help="Seeds the hidden cases. By default made once and kept in the zip.")
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When students see their marks and feedback.")
    ] = Visibility.AFTER_PUBLISHED,
) -> None:
    """Build a Gradescope autograder."""
    with plain_errors():
        secret = choose_secret(secret, out)
        # A fault in the settings or cases is better found here than at a student's first upload.
        materials = find_assignment(assignment)
        points = read_settings(settings).points(materials.points)
        if cases:
            materials.build(secret, cases, ()).prepare()
        name, files = Path(materials.key).name, materials.marker_files()
        write_atomically(out, autograder_zip(secret, name, files, visibility, cases, settings), mode=0o600)
    typer.echo(
        f"Wrote {out}. It holds the secret: keep it from students.\n"
        f"In Gradescope, set the autograder's points to {sum(points.values()):g} and upload it under "
        '"Configure Autograder".\n'
        "Then test it on the model answer: its output says how student code is contained."
    )
