"""The review desk, and the commands that do what it does. `review` and `override` are in appeals.py."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from grader.appeals import open_results
from grader.commands.appeals import CORES, By, Folder, Reason, Student, publish, save
from grader.desk import drafts, files, importing, listing
from grader.desk.fixes import Fix
from grader.marking.errors import SetupError
from grader.marking.marks.parts import rubric_of
from grader.marking.saved_text import read_bytes
from grader.marking.store.privacy import PRIVATE_FOLDER
from grader.reports.terminal import print_lines, progress_bar
from grader.reports.wording import count
from grader.student.pacman.replay import record
from grader.workflow import deciding
from grader.workflow.deciding import staff_name

_Part = Annotated[str, Argument(help="The id of a hand-marked part.")]


def serve(
    folder: Folder, port: Annotated[int, Option(min=0, max=65535, help="By default, a free one.")] = 0
) -> None:
    """Open the review desk, a web app on this machine, and print its address."""
    from grader.desk.web.server import open_desk  # Flask takes a while to import

    with open_desk(folder, port, replay_of=record) as (server, address):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        echo(f"The desk is at {address}")
        echo("Whoever has that address can change marks. Each decision is saved at once. Ctrl-C stops.")
        server.serve_forever()


def export(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the students' folders go.")],
    student: Annotated[list[str] | None, Option(metavar="ID", help="Only this one. Repeatable.")] = None,
) -> None:
    """Give back the files that were marked, one folder a student."""
    with open_results(folder) as marked:
        out.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        folders = files.export(marked, out, list(map(marked.find, student or ())))
        print_lines(f"Wrote the files of {count(len(folders), 'student')} to {out}.")


def try_fix(
    folder: Folder,
    student: Student,
    edited: Annotated[list[Path], Argument(help="The edited files, or their folder from `export`.")],
    problem: Annotated[list[str] | None, Option(metavar="pN", help="By default, all.")] = None,
    slip: Annotated[
        str | None, Option(metavar="REASON", help="Count the edit as a slip. The student sees why.")
    ] = None,
    slips: Annotated[
        int | None, Option(min=1, max=20, help="How many it mends. By default one, and any proven.")
    ] = None,
    by: By = None,
) -> None:
    """See what a student's code would score with an edit. Without --slip, no mark changes."""
    with open_results(folder) as marked:
        entry = marked.find(student)
        code: dict[str, bytes] = {}
        known = {*marked.code(entry), *marked.assignment().files}
        for path in edited:
            found = {name: path / name for name in known if (path / name).is_file()}
            code |= {n: read_bytes(p) for n, p in (found if path.is_dir() else {path.name: path}).items()}
        fix = Fix(marked, entry, code, [each.lower() for each in problem or ()])
        with progress_bar("Trying") as progress:
            fix.run(CORES, progress)
        print_lines(*listing.fix_lines(fix, slips))
        if slip is None:
            print_lines('No mark was changed. To count the edit as a slip, add --slip "REASON".')
        else:
            save(marked, fix.decisions(marked, slip, slips), by)


def adjust(
    folder: Folder,
    student: Student,
    reason: Reason,
    extension: Annotated[float | None, Option(metavar="DAYS", help="Extend the deadline.")] = None,
    waive: Annotated[bool, Option("--waive", help="No penalty for lateness or a draft.")] = False,
    points: Annotated[float | None, Option(help="Add these, or with a minus take them.")] = None,
    bonus: Annotated[float | None, Option(help="Add these, even above the maximum.")] = None,
    by: By = None,
) -> None:
    """Adjust a student's total in a way that holds whatever the marks become."""
    amounts = {"extension": extension, "waiver": 0 if waive else None, "points": points, "bonus": bonus}
    if not (given := {kind: amount for kind, amount in amounts.items() if amount is not None}):
        raise SetupError("Give --extension, --waive, --points or --bonus.")
    with open_results(folder) as marked:
        entry = marked.find(student)
        save(marked, [drafts.adjustment(marked, entry, kind, given[kind], reason) for kind in given], by)


def comment(
    folder: Folder,
    student: Student,
    file: Annotated[str, Argument(help="Such as p2.py.")],
    line: int,
    text: Annotated[str, Argument(help="The student sees this.")],
    problem: Annotated[str | None, Option(metavar="pN", help="Put it under this in the feedback.")] = None,
    by: By = None,
) -> None:
    """Comment on a line of a student's code."""
    with open_results(folder) as marked:
        entry = marked.find(student)
        save(marked, [drafts.comment(marked, entry, problem and problem.lower(), file, line, text)], by)


def rubric(
    folder: Folder,
    part: _Part,
    item: Annotated[str | None, Argument(help="The id of the item to add or change.")] = None,
    cost: Annotated[float | None, Option(help="The points that it takes.")] = None,
    text: Annotated[str | None, Option(help="What the student is told.")] = None,
    by: By = None,
) -> None:
    """List a part's rubric, or change an item for everyone who got it."""
    with open_results(folder) as marked:
        chosen = drafts.part_named(marked, part.lower())
        if item or text or cost is not None:
            save(marked, [drafts.rubric_item(marked, chosen, item, cost, text)], by)
        items = rubric_of(chosen, marked.decisions).values()
        print_lines(*[f"{each.id}: -{each.cost:g}. {each.text}" for each in items] or ["It has no items."])


def import_marks(
    folder: Folder,
    part: _Part,
    sheet: Annotated[Path, Argument(help="A CSV file with the columns id, points and comment.")],
    reason: Annotated[str, Option(help="For the rows that have no comment.")] = "",
    replace: Annotated[bool, Option("--replace", help="Replace earlier marks, with no conflict.")] = False,
    by: By = None,
) -> None:
    """Take the marks of a hand-marked part from a spreadsheet."""
    with open_results(folder) as marked:
        marks, notes = importing.marks_from_sheet(marked, part.lower(), sheet, reason, replace)
        print_lines(*notes, f"Read {count(len(marks), 'new mark')}.")
        if marks:
            save(marked, marks, by, seen=None if replace else ())


def history(folder: Folder, student: Annotated[str | None, Argument(help="Only this one.")] = None) -> None:
    """List the decisions, with who made each and when."""
    with open_results(folder) as marked:
        decisions = marked.decisions
        some = decisions.about(marked.find(student).submission.id) if student else decisions.entries
        print_lines(*list(listing.history_lines(marked, some)) or ["Nothing has been decided."])
        marked.journal.check()


def undo(
    folder: Folder,
    decision: Annotated[str | None, Argument(help="Its id in `history`. By default your last.")] = None,
    by: By = None,
) -> None:
    """Take back a decision. What it replaced applies again."""
    with open_results(folder) as marked:
        name = staff_name(by)
        if not (decision or (last := drafts.last_action(marked.decisions, name))):
            raise SetupError(f"{name} has no decision to undo. `pacgrade history` lists everyone's.")
        taking_back = drafts.undo(marked.decisions, decision or last[0].id)
        deciding.decide(marked, [taking_back], by)
        print_lines(*listing.history_lines(marked, marked.decisions.actions[taking_back.undoes]))
        publish(marked)


def merge(folder: Folder, copy: Annotated[Path, Argument(help="A copy of DIR. It is only read.")]) -> None:
    """Add the decisions that were made on a copy. Those that disagree go to review, as conflicts."""
    with open_results(folder) as marked:
        with progress_bar("Marking") as progress:
            added, notes = importing.merge(marked, copy, CORES, progress)
        print_lines(f"Added {count(len(added), 'decision')}.", *listing.history_lines(marked, added), *notes)
        publish(marked)
