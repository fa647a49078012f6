"""End a command with a message, not a traceback."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from grader.marking.errors import SetupError
from grader.student.pacman.layout import LayoutError
from grader.student.watch.command import NothingToWatch


@contextmanager
def plain_errors() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the console cannot show must not be fatal
    try:
        yield
    except (SetupError, LayoutError, NothingToWatch, OSError) as error:
        typer.echo(f"pacgrade: {error}", err=True)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        typer.echo("Stopped. Any finished marking is kept, and the same command resumes.", err=True)
        raise typer.Exit(130) from None
