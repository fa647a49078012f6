"""`pacgrade moodle pull` and `push`."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from grader.appeals import open_results
from grader.commands.common import plain_errors
from grader.lms.moodle.web import pull as pulling
from grader.lms.moodle.web.activity import Activity
from grader.lms.moodle.web.practice import PracticePush
from grader.lms.moodle.web.push import Fate, Hold, Push, PushItem
from grader.lms.moodle.web.site import Site, read_address, read_token
from grader.marking.errors import SetupError
from grader.marking.marks.gate import held_summary
from grader.marking.store.database import is_results_folder
from grader.reports.terminal import print_lines, program, progress_bar
from grader.workflow.platforms import activity_of, pulled_class

TOKEN_VARIABLE = "PACGRADE_MOODLE_TOKEN"

app = typer.Typer(
    help=f"Fetch a class from Moodle, and send its marks. The token is asked for, or is in {TOKEN_VARIABLE}.",
    no_args_is_help=True,
)


@app.command()
def pull(
    address: Annotated[str, typer.Argument(help="The assignment's address, as the browser shows it.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the class goes.")],
) -> None:
    """Fetch the class and its work, for `pacgrade mark`. Given again, it fetches what changed."""
    with plain_errors(), _opened(address) as activity:
        with progress_bar("Pulling") as progress:
            students, changed = pulling.pull(activity, out, progress)
        faults = [student for student in students if student.fault]
        counts = Counter(student.status for student in students if not student.fault)
        typer.echo(
            f"{activity.name}: {counts['submitted']} submitted, {counts['draft']} in draft, "
            f"{counts['none']} sent nothing. {changed} new or changed."
        )
        if activity.group_choices:
            typer.echo("That is one group only. For the whole class, use an editing teacher's token.")
        for student in faults:
            typer.echo(f"Not fetched, {student.id} {student.name}: {student.fault}", err=True)
    print_lines(*_next_steps(out, activity.address))
    raise typer.Exit(1 if faults else 0)


@app.command()
def push(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The --out of `pacgrade mark`.", readable=False)
    ],
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. Repeatable.")
    ] = None,
    in_review: Annotated[
        bool, typer.Option(Hold.IN_REVIEW.value, help="Also send marks that are still in review.")
    ] = False,
    resubmitted: Annotated[
        bool, typer.Option(Hold.RESUBMITTED.value, help="Also where work or deadline changed since the pull.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option(Hold.COLLEAGUES.value, help="Also replace what someone else set in Moodle.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Show what would change in Moodle and ask; then save grades and feedback, and read them back.

    From a practice round, send only feedback, to those whose work has changed.
    """
    given = {Hold.IN_REVIEW: in_review, Hold.RESUBMITTED: resubmitted, Hold.COLLEAGUES: overwrite}
    with plain_errors(), open_results(folder) as marked:
        pulled, results = pulled_class(marked.marking.uploads, folder), marked.publish().results
        if results.partial and marked.marking.settings.part:
            raise SetupError(
                f"{folder} was marked with --only, which leaves out the hand-marked parts. Mark it whole."
            )
        chosen = {marked.find(each).submission.id for each in student or ()}
        students = [each for each in results.students if not chosen or each.id in chosen]
        with _opened(pulled.address) as activity:
            despite = [hold for hold in given if given[hold]]
            pushing = (PracticePush if results.practice else Push)(activity, pulled, results, folder, despite)
            with progress_bar("Comparing") as progress:
                items = pushing.plan(students, progress)
            kind = "practice feedback" if results.practice else f"out of {activity.maximum:g}"
            typer.echo(f"{activity.name}, {kind}: {activity.address}")
            waiting = [item.student for item in items if item.fate == Fate.WAITING]
            print_lines(held_summary(replace(results, students=waiting)))
            _print_items(items)
            if count := sum(item.fate == Fate.TO_SEND for item in items):
                if not (yes or typer.confirm(f"Send {count}? Moodle may notify the students.")):
                    typer.echo("Nothing was sent.")
                    raise typer.Exit(1)
                with progress_bar("Pushing") as progress:
                    items = pushing.send(items, progress)
                _print_items(items)
            print_lines(*pushing.notes(items))
    raise typer.Exit(1 if waiting or any(item.why for item in items) else 0)


@contextmanager
def _opened(text: str) -> Iterator[Activity]:
    address, module = read_address(text)
    token = os.environ.get(TOKEN_VARIABLE) or typer.prompt(f"Token for {address}", hide_input=True)
    with closing(Site(address, read_token(token))) as site:
        yield Activity(site, module)


def _next_steps(pull: Path, address: str) -> Iterator[str]:
    """Point to the activity's final marking if one is near, since that remembers the settings."""
    marked_in = []
    for folder in {each.resolve(): each for each in (*pull.parent.glob("*/"), *Path().glob("*/"))}.values():
        with suppress(SetupError, OSError):
            if is_results_folder(folder):
                with open_results(folder) as marked:
                    if activity_of(marked.marking.uploads) == address and not marked.marking.practice:
                        marked_in.append(str(folder))
    for out in sorted(marked_in) or ["results"]:
        yield f"Next: {program()} mark {shlex.quote(str(pull))} --out {shlex.quote(out)}"
    if not marked_in:
        yield "Add --settings FILE if the course has any. If it was marked before, give that --out instead."


def _print_items(items: list[PushItem]) -> None:
    """Print a line for each student who is to be sent or needs attention, and count the rest."""
    for item in sorted(items, key=lambda item: list(Fate).index(item.fate)):
        if item.why or item.fate == Fate.TO_SEND:
            line = f"  {item.student.id} {item.student.name}: {item.fate}{_change(item)}. {item.why}"
            typer.echo(line.rstrip())
    counts: Counter[Fate] = Counter(item.fate for item in items if item.fate != Fate.WAITING)
    if counts:
        typer.echo(", ".join(f"{counts[fate]} {fate}" for fate in Fate if counts[fate]) + ".")


def _change(item: PushItem) -> str:
    if item.grade is None:
        return ""
    now = item.saved.imprint.grade
    if now == item.grade:
        return f", {item.grade:g}" + (" with new feedback" if item.fate == Fate.TO_SEND else "")
    return f", {item.grade:g}" + ("" if now is None else f" in place of {now:g}")
