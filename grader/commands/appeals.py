"""What follows a marking: `pacgrade review`, `override`, `remark`, `game` and `watch`."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from grader.appeals import MarkedClass, open_results
from grader.commands.common import SettingsFile, plain_errors
from grader.desk import listing
from grader.desk.queue import ReviewQueue, Selection
from grader.marking.errors import ReadOnly, SetupError
from grader.marking.marks.decisions import Decision, SavedComment
from grader.marking.marks.gate import held_summary
from grader.marking.settings import read_settings
from grader.marking.store.backup import restore
from grader.pacman.variants import variant_of
from grader.reports import terminal
from grader.student.watch.command import DEFAULT_SPEED, show_scene
from grader.workflow import deciding, remarking
from grader.workflow.deciding import Seen

# Opening it says why it cannot be read, and what to do, so typer is not to check that.
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `pacgrade mark`.", readable=False)]
Student = Annotated[str, typer.Argument(help="The student's id, or their name.")]
Reason = Annotated[str, typer.Option(help="Why. The student sees this.")]
By = Annotated[
    str | None,
    typer.Option(metavar="NAME", envvar="PACGRADE_BY", help="Who decides. By default, your login."),
]


def report(
    marked: MarkedClass,
    decisions: Sequence[Decision],
    by: str | None,
    seen: Seen = None,
    first_lines: Sequence[str] = (),
) -> None:
    """Save any decisions, write the results again, and print what changed."""
    entries = [marked.find(id) for id in dict.fromkeys(each.about for each in decisions) if id is not None]
    before = [marked.result(entry) for entry in entries]
    earlier = [old for each in decisions for old in marked.decisions.standing(each.subject)]
    terminal.print_lines(*first_lines)
    if decisions:
        id = deciding.decide(marked, decisions, by, seen)
        if earlier:
            terminal.print_lines("Decided earlier:", *listing.history_lines(marked, earlier))
        terminal.print_lines(f"Saved as {id}, which `pacgrade undo` takes back.")
        entries = [marked.find(each.about) for each in marked.decisions.actions[id] if each.about]
    with _after_saving(marked):
        if len(before) == 1:
            terminal.print_lines(*deciding.cautions(marked, marked.find(before[0].id), before[0]))
        published = marked.publish()
        results, ids = published.results, {entry.submission.id for entry in entries}
        terminal.print_marks([student for student in results.students if student.id in ids])
        is_waiting = any(student.review for student in results.students)
        steps = [held_summary(results)] if is_waiting else published.upload_steps
        terminal.print_lines(*steps, terminal.queue_line(results, marked.folder))


@contextmanager
def _after_saving(marked: MarkedClass) -> Iterator[None]:
    """Do not let a fault make it seem that nothing was saved, or the command would be given twice."""
    try:
        yield
    except (SetupError, OSError, KeyboardInterrupt) as error:
        terminal.print_lines(
            f"That is saved, so do not repeat it. But the reports are not up to date. {error}",
            f"To write them: {terminal.program()} review {shlex.quote(str(marked.folder))}",
        )


def review(
    folder: Folder,
    cause: Annotated[str | None, typer.Option(metavar="CODE", help="Only the items with this cause.")] = None,
    problem: Annotated[str | None, typer.Option(metavar="pN", help="Only this problem or part.")] = None,
    share: Annotated[str | None, typer.Option(metavar="2/3", help="Only one assistant's share.")] = None,
    accept_edits: Annotated[
        bool, typer.Option("--accept-edits", help="Decisions were changed or deleted on purpose.")
    ] = False,
    mend: Annotated[
        bool, typer.Option("--mend", help="Put the backup in the place of a damaged store.")
    ] = False,
) -> None:
    """List what needs a person, and bring the results up to date with overrides.toml."""
    if mend:
        with plain_errors():
            terminal.print_lines(*restore(folder))
    with plain_errors(), open_results(folder) as marked:
        selection = Selection.of(cause, problem, share)
        marked.out_of(None if selection.problem == "all" else selection.problem)
        if accept_edits:
            marked.journal.keep_copy(accept_edits=True)
        steps: list[str] = []
        try:
            published = marked.publish()
            notes, steps = published.results.notes, published.upload_steps
        except ReadOnly as cause:
            notes = [*marked.results().notes, f"The reports were not written again: {cause}"]
        terminal.print_lines(
            *notes, *listing.review_lines(marked, ReviewQueue(marked).items(selection)), *steps
        )


def override(
    folder: Folder,
    student: Student,
    reason: Reason,
    problem: Annotated[
        str | None,
        typer.Option(metavar="pN", help="Or a hand-marked part. Without it, the whole submission."),
    ] = None,
    points: Annotated[float | None, typer.Option(help="The new mark.")] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the mark, and close the review.")] = False,
    rubric: Annotated[
        str | None, typer.Option(metavar="a,b", help="Mark a part by the items of its rubric that apply.")
    ] = None,
    same_cause: Annotated[
        bool, typer.Option("--same-cause", help="Also settle this problem's other items with this cause.")
    ] = False,
    save_comment: Annotated[
        bool, typer.Option("--save-comment", help="Offer the reason at the desk.")
    ] = False,
    by: By = None,
) -> None:
    """Set or confirm a mark. The decision survives re-marking."""
    with plain_errors(), open_results(folder) as marked:
        if keep == (points is not None or rubric is not None):
            raise SetupError("Give either --points or --keep, or for a hand-marked part --rubric.")
        entries, problem = [marked.find(student)], problem and problem.lower()
        marked.out_of(problem)
        if same_cause:
            queue = ReviewQueue(marked)
            if not (item := queue.item(entries[0].submission.id, problem)):
                raise SetupError(f"{student} has no open item there, so there is no cause to go by.")
            entries = [marked.find(e.student) for e in queue.items(Selection(item.cause, problem or "all"))]
        basis = {} if rubric is None else {"rubric": rubric.lower().replace(",", " ").split()}
        marks = [deciding.draft(marked, entry, problem, points, reason, None, **basis) for entry in entries]
        saved = [SavedComment(text=marks[0].reason)] if save_comment and marks[0].reason else []
        report(marked, [*marks, *saved], by)


def remark(
    folder: Folder,
    student: Student,
    files: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A resubmission: folder, zip or file.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Mark this student's work as another edition.")
    ] = None,
    as_downloaded: Annotated[bool, typer.Option("--as-downloaded", help="Take back any --files.")] = False,
    by: By = None,
) -> None:
    """Run one student's code again, or mark their resubmission."""
    with plain_errors(), open_results(folder) as marked:
        entry, cores, cautions = marked.find(student), os.cpu_count() or 1, []
        with terminal.progress_bar("Marking") as progress:
            if as_downloaded:
                cautions = remarking.go_back_to_download(marked, entry, cores, progress)
            if files or not (assignment or as_downloaded):
                cautions = marked.remark(entry, files, cores, progress)
            choice = assignment and remarking.judge_as(
                marked, marked.find(student), assignment, cores, progress
            )
        if not choice:
            terminal.print_marks([marked.result(marked.find(student))])
        report(marked, [choice] if choice else [], by, first_lines=cautions)


def game(
    folder: Folder,
    student: Student,
    problem: Annotated[str, typer.Argument(help="Such as p2.")],
    number: Annotated[int | None, typer.Argument(help="Without it, the games are listed.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Replay a lab's game in the terminal.")] = False,
    page: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Or write it as a page.")] = None,
) -> None:
    """Play one game or case of a marking again, and print it."""
    with plain_errors(), open_results(folder) as marked:
        entry, problem = marked.find(student), problem.lower()
        calls = marked.games(entry, problem)
        if number is None:
            terminal.print_games(calls)
            return
        rerun = marked.play_again(entry, problem, number)
        terminal.print_game(calls[number - 1], rerun)
        if watch or page:
            if not rerun.replay:
                raise SetupError("This has no replay. For a transcript, save it and use `pacgrade watch`.")
            show_scene(rerun.replay, f"{student}, {problem}, game {number}", str(page) if page else None)


def watch(
    transcript: Annotated[Path, typer.Argument(help="A transcript, or the saved output of p2.py 1 1 1.")],
    page: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page, in place of playing here.")
    ] = None,
    expected: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A transcript to show beside it.")
    ] = None,
    game: Annotated[int, typer.Option(metavar="N", help="Which game, if the file holds several.")] = 1,
    start: Annotated[int | None, typer.Option("--from", metavar="TURN", help="Start at this turn.")] = None,
    speed: Annotated[float, typer.Option(metavar="N", help="Turns a second.")] = DEFAULT_SPEED,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each turn.")] = False,
    settings: SettingsFile = None,
) -> None:
    """Replay a transcript, in the terminal or as a page."""
    from grader.student.tutor.watch import from_file, show  # it brings all of the kit's checks with it

    with plain_errors():
        variant = variant_of(read_settings(settings))
        showing = from_file(str(transcript), game, str(expected) if expected else None, variant)
        show(showing, variant, str(page) if page else None, start, speed, step)
