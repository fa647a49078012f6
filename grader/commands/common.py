"""What the commands share: options, and ending with a message in place of a traceback."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from grader.assignments import assignment_names
from grader.marking.errors import SetupError
from grader.student.text import BadInput

ASSIGNMENT_HELP = f"{', '.join(assignment_names())}, or the folder of a lab of your own."
AssignmentName = Annotated[str, typer.Option(metavar="NAME", help=ASSIGNMENT_HELP)]
RememberedAssignment = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"{ASSIGNMENT_HELP} By default DIR's, or else pacman.")
]
SettingsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The course's settings.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the command with a message and an exit status after a fault in the set-up, or Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the console cannot show must not be fatal
    try:
        yield
    except (SetupError, BadInput, OSError) as error:
        typer.echo(f"pacgrade: {error}", err=True)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        typer.echo("Stopped. Any finished marking is kept, and the same command resumes.", err=True)
        raise typer.Exit(130) from None
