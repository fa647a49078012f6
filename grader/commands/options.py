"""Options that several commands take."""

from typing import Annotated

import typer

from grader.assignments import assignment_names

ASSIGNMENT_HELP = f"{', '.join(assignment_names())}, or the folder of a lab of your own."
AssignmentName = Annotated[str, typer.Option(metavar="NAME", help=ASSIGNMENT_HELP)]
