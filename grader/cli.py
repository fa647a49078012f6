"""The `pacgrade` command."""

import typer

from grader.commands import appeals, authoring, desk, doctor, mark, moodle

app = typer.Typer(
    help="Mark the Pac-Man assignment and the labs that follow it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


_marking = app.command(rich_help_panel="Marking")
_marking(mark.mark)
_marking(mark.settings)
_marking(mark.example)
_marking(doctor.doctor)
app.add_typer(moodle.app, name="moodle", rich_help_panel="Marking")

_afterwards = app.command(rich_help_panel="Review and appeals")
_afterwards(desk.serve)
_afterwards(appeals.review)
_afterwards(appeals.override)
_afterwards(appeals.remark)
_afterwards(appeals.game)
app.command("try", rich_help_panel="Review and appeals")(desk.try_fix)
_afterwards(desk.adjust)
_afterwards(desk.comment)
_afterwards(desk.rubric)
_afterwards(desk.import_marks)
_afterwards(desk.history)
_afterwards(desk.undo)
_afterwards(desk.merge)
_afterwards(desk.export)
_marking(mark.similarity)
_marking(appeals.watch)

_preparing = app.command(rich_help_panel="Preparing the course")
_preparing(authoring.kit)
_preparing(authoring.solve)
_preparing(authoring.answers)
_preparing(authoring.starters)
_preparing(authoring.solutions)
_preparing(authoring.refresh)
_preparing(authoring.gradescope)
