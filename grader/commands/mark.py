"""`pacgrade mark`, and the commands that go with it: `settings`, `example`, `similarity` and `forget`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from grader import workflow
from grader.appeals import open_results
from grader.assignments import find_assignment
from grader.commands.common import AssignmentName, RememberedAssignment, SettingsFile
from grader.marking.errors import SetupError
from grader.marking.settings import default_settings_text, read_settings
from grader.marking.writing import write_atomically
from grader.pacman.course.example import write_example_class
from grader.pacman.course.materials import EDITION, STRICT_LINES
from grader.reports.terminal import print_lines, print_summary, progress_bar
from grader.workflow import forgetting


def mark(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.", readable=False)],
    source: Annotated[
        Path | None, typer.Argument(help="A folder or zip: one submission, many, an LMS download, or a pull.")
    ] = None,
    worksheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Moodle's grading worksheet.")
    ] = None,
    gradebook: Annotated[Path | None, typer.Option(metavar="FILE", help="Canvas's gradebook export.")] = None,
    settings: SettingsFile = None,
    assignment: RememberedAssignment = None,
    cases: Annotated[Path | None, typer.Option(metavar="DIR", help="Another test_cases folder.")] = None,
    secret: Annotated[
        str | None, typer.Option(help="Seeds the hidden cases. By default made once and kept in DIR.")
    ] = None,
    only: Annotated[
        str, typer.Option(metavar="p1,p3", help="Run these problems alone. A whole marking keeps the rest.")
    ] = "",
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many at a time; by default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None,
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Remove from DIR the students who are not in SOURCE.")
    ] = False,
    changed_settings: Annotated[
        bool, typer.Option("--changed-settings", help="Mark although the class's kit had other rules.")
    ] = False,
    practice: Annotated[
        bool | None,
        typer.Option("--practice/--final", help="Practice is feedback with no grades, in a DIR of its own."),
    ] = None,
) -> None:
    """Mark submissions, and write grades and feedback. DIR remembers the other options for next time."""
    with progress_bar("Marking") as progress:
        published = workflow.mark(
            source,
            out,
            assignment=assignment,
            cases=cases,
            settings=read_settings(settings) if settings else None,
            secret=secret,
            worksheet=worksheet,
            gradebook=gradebook,
            only=only.lower().replace(",", " ").split(),
            jobs=jobs or os.cpu_count() or 1,
            scheduler=scheduler,
            progress=progress,
            drop_missing=drop_missing,
            changed_settings=changed_settings,
            announce=typer.echo,
            practice=practice,
        )
    print_summary(published.results, out, published.upload_steps)
    problems = (problem for student in published.results.students for problem in student.problems.values())
    if any(each.code == "marker-fault" for p in problems if p.points is None for each in p.findings):
        typer.echo("The marker itself failed on some problems. They have no mark; try again.", err=True)
        raise typer.Exit(1)


def settings(
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path("settings.toml"),
    assignment: AssignmentName = "pacman",
    strict: Annotated[
        bool, typer.Option("--strict", help="Add pass lines that take a strong player.")
    ] = False,
) -> None:
    """Write the default settings, with comments."""
    if out.exists():
        raise SetupError(f"{out} is already there. Choose another --out.")
    materials = find_assignment(assignment)
    if strict and assignment != EDITION:
        raise SetupError(f"--strict is for the assignment '{EDITION}'.")
    more = materials.more_settings + ("\n" + STRICT_LINES.read_text(encoding="utf-8") if strict else "")
    write_atomically(out, default_settings_text(materials.points, more))
    typer.echo(f"Wrote {out}. Give it to `kit` and `mark`, as: --settings {out}")


def example(out: Annotated[Path, typer.Option(metavar="DIR")] = Path("example")) -> None:
    """Make a small example class from the model answer, and mark it."""
    write_example_class(out / "class")
    mark(out / "results", out / "class", secret="example")


def similarity(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where similarity.html goes.")],
    source: Annotated[
        Path | None, typer.Argument(help="Submissions, or an LMS download. By default, those marked in DIR.")
    ] = None,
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
    assignment: RememberedAssignment = None,
    settings: SettingsFile = None,
) -> None:
    """List the submissions whose code is most alike. Changes no mark."""
    from grader.similarity.report import print_table  # NumPy takes a while to import
    from grader.workflow.similar import find_similar

    with progress_bar("Comparing") as progress:
        found = find_similar(
            source,
            out,
            against or [],
            solutions,
            top,
            common_above,
            assignment,
            progress,
            read_settings(settings) if settings else None,
        )
    print_table(*found)


def forget(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `mark`.", readable=False)],
    student: Annotated[str, typer.Argument(metavar="ID", help="The student's id, as in grades.csv.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase one student from DIR, for good. It says first what will go, and what it cannot reach."""
    with open_results(folder) as marked:
        print_lines(*forgetting.Erasure(marked, student).plan())
        if not yes:
            typer.confirm("Erase this student?", abort=True)
        print_lines(*forgetting.forget(marked, student).upload_steps, "Erased.")
