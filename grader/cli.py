"""The `pacgrade` command."""

import typer

from grader.commands import authoring, mark, similarity, watch

app = typer.Typer(
    help="Mark the Pac-Man assignment.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


_marking = app.command(rich_help_panel="Marking")
_marking(mark.mark)
_marking(mark.example)
_marking(similarity.similarity)
_marking(watch.watch)

_preparing = app.command(rich_help_panel="Preparing the course")
_preparing(authoring.solve)
_preparing(authoring.answers)
_preparing(authoring.starters)
