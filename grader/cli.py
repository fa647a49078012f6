"""The `pacgrade` command. It imports only the subcommand that is given, so that it starts quickly."""

from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

# What `--help` shows, in order: each command, where it is in grader.commands, and its line.
_PANELS = {
    "What every course needs": [
        ("kit", "authoring:kit", "Build the zip to hand out to students."),
        ("mark", "mark:mark", "Mark a class, and write grades and feedback."),
        ("serve", "desk:serve", "Open the review desk, to settle what needs a person."),
        ("moodle", "moodle:app", "Fetch a class from Moodle, or send its grades."),
    ],
    "Setting up": [
        ("example", "mark:example", "Make a small example class, and mark it."),
        ("doctor", "doctor:doctor", "Check that this machine can run student code safely."),
        ("settings", "mark:settings", "Write a settings file to edit."),
        ("gradescope", "authoring:gradescope", "Build a Gradescope autograder."),
    ],
    "Deciding marks without the desk": [
        ("review", "appeals:review", "List what needs a person."),
        ("override", "appeals:override", "Set or confirm a mark."),
        ("adjust", "desk:adjust", "Give an extension, a waiver, a penalty or a bonus."),
        ("comment", "desk:comment", "Comment on a line of a student's code."),
        ("rubric", "desk:rubric", "List or change the rubric of a hand-marked part."),
        ("import-marks", "desk:import_marks", "Take a hand-marked part's marks from a spreadsheet."),
        ("history", "desk:history", "List who decided what, and when."),
        ("undo", "desk:undo", "Take back a decision."),
        ("merge", "desk:merge", "Add the decisions that were made on a copy."),
    ],
    "Appeals and students' work": [
        ("remark", "appeals:remark", "Mark one student again, or their resubmission."),
        ("try", "desk:try_fix", "See what a student's code would score with an edit."),
        ("game", "appeals:game", "Play one of a student's marked games again."),
        ("watch", "appeals:watch", "Replay a transcript."),
        ("export", "desk:export", "Write out the files that were marked."),
        ("questions", "questions:questions", "Make each student an interview about their own code."),
        ("similarity", "mark:similarity", "List the submissions whose code is most alike."),
        ("forget", "mark:forget", "Erase one student from a results folder."),
    ],
    "For authors of assignments": [
        ("solutions", "authoring:solutions", "Write the model answer."),
        ("starters", "authoring:starters", "Cut the starters from the model answer."),
        ("answers", "authoring:answers", "Write the answers to the public cases."),
        ("solve", "authoring:solve", "Work out how well a layout can be played."),
        ("refresh", "authoring:refresh", "Write an edited assignment's derived files again."),
    ],
}


class _ImportedOnUse(UserDict[str, Any]):
    """Holds where each command is, and gives the command itself."""

    def __getitem__(self, name: str) -> Any:
        found = resolve_name(f"grader.commands.{self.data[name]}")
        if isinstance(found, typer.Typer):
            return _with_bare_flags(typer.main.get_group(found))
        alone = typer.Typer(add_completion=False)
        alone.command(name)(found)
        return _with_bare_flags(typer.main.get_command(alone))


def _with_bare_flags(command: Any) -> Any:
    """Typer's help puts `<bool>` after a flag, as if it took a value."""
    for option in command.get_params(typer.Context(command)):
        if isinstance(option, TyperOption) and option.is_flag:
            option.metavar = ""
    for subcommand in command.commands.values() if isinstance(command, TyperGroup) else ():
        _with_bare_flags(subcommand)
    return command


class _Commands(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = _ImportedOnUse({name: place for rows in _PANELS.values() for name, place, _ in rows})

    def invoke(self, ctx: Any) -> Any:
        from grader.commands.common import plain_errors

        with plain_errors():
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        listed = [
            TyperCommand(name, help=line, rich_help_panel=panel)
            for panel, rows in _PANELS.items()
            for name, _, line in rows
        ]
        TyperGroup(help=self.help, commands=listed, add_help_option=False).format_help(ctx, formatter)


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _pacgrade() -> None:
    """Mark the Pac-Man assignment and its labs. `pacgrade COMMAND --help` says more."""
