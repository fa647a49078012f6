"""`pacgrade similarity`."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Annotated

import typer

from grader.assignments import Materials, find_assignment
from grader.commands.errors import plain_errors
from grader.commands.options import AssignmentName
from grader.lms import read_class
from grader.marking.errors import SetupError
from grader.marking.submission import Submission
from grader.reports.terminal import progress_bar
from grader.similarity.comparison import compare
from grader.similarity.report import label, print_table, write_page
from grader.student.text import printable


def similarity(
    source: Annotated[Path, typer.Argument(help="A folder of submissions, or an LMS download.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where similarity.html goes.")],
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="Also compare with this work, say last term's. Repeatable."),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Also compare with the model answer.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many pairs the page shows.")] = 50,
    common_above: Annotated[
        int | None,
        typer.Option(
            min=2,
            metavar="N",
            help="Leave out code in more than N submissions. By default set by class size.",
        ),
    ] = None,
    assignment: AssignmentName = "pacman",
) -> None:
    """List the submissions whose code is most alike. Changes no mark."""
    page = out / "similarity.html"
    with plain_errors():
        _refuse_repeats([source, *(against or [])])
        materials = find_assignment(assignment)
        intake = read_class(source, materials.files, ignore=out)
        notes = list(intake.notes)
        others = [_read_other(folder, materials.files, out, notes) for folder in against or []]
        if solutions:
            files = {name: text.encode() for name, text in materials.model_answer().items()}
            others.append([Submission("model answer", "the model answer", files)])
        if len(intake.submissions) < 2 and not others:
            raise SetupError(
                f"{source} holds one submission, so there is nothing to compare it with. "
                "Give the whole class, or add --against or --solutions."
            )
        with progress_bar("Comparing") as progress:
            comparison = compare(
                intake.submissions,
                others,
                _handed_out(materials),
                top=top,
                most_holders=common_above,
                progress=progress,
            )
        write_page(comparison, notes, page)
        print_table(comparison, notes, page)


def _handed_out(materials: Materials) -> dict[str, str]:
    """With a lab's own modules, which come back whenever a student zips the whole kit."""
    supplied = materials.build(secret="", cases=None, only=()).supplied
    return materials.starters() | {name: data.decode() for name, data in supplied.items()}


def _refuse_repeats(folders: list[Path]) -> None:
    for inner, outer in permutations(folders, 2):
        if inner.resolve().is_relative_to(outer.resolve()):
            raise SetupError(
                f"{outer} already includes {inner}, so submissions would match themselves. "
                "Give folders that are apart."
            )


def _read_other(folder: Path, files: tuple[str, ...], out: Path, notes: list[str]) -> list[Submission]:
    """Each is named with its folder, as ids recur from term to term. Adds to `notes` what was not read."""
    intake = read_class(folder, files, ignore=out)
    where = printable(str(folder))
    notes += [f"{where}: {note}" for note in intake.notes]
    if unread := [label(submission) for submission in intake.submissions if not submission.files]:
        notes.append(f"{where}: no readable code in {', '.join(unread)}.")
    return [replace(other, name=f"{label(other)} in {where}") for other in intake.submissions]
