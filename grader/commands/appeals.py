"""What follows a marking: `pacgrade review`, `override`, `remark`, `game` and `watch`."""

import os
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grader.appeals import MarkedClass, open_results
from grader.commands.common import SettingsFile
from grader.desk import listing
from grader.desk.queue import ReviewQueue, Selection
from grader.marking.errors import ReadOnly, SetupError
from grader.marking.marks.decisions import Decision, SavedComment
from grader.marking.marks.gate import held_summary
from grader.marking.results import StudentResult
from grader.marking.settings import read_settings
from grader.marking.store.backup import restore
from grader.pacman.variants import variant_of
from grader.reports import terminal
from grader.reports.terminal import print_lines
from grader.student.watch.command import DEFAULT_SPEED, show_scene
from grader.workflow import deciding, remarking
from grader.workflow.deciding import Seen

# Opening it says why it cannot be read, and what to do, so typer is not to check that.
Folder = Annotated[Path, Argument(metavar="DIR", help="The --out of `pacgrade mark`.", readable=False)]
Student = Annotated[str, Argument(help="The student's id, or their name.")]
Reason = Annotated[str, Option(help="Why. The student sees this.")]
By = Annotated[str | None, Option(metavar="NAME", envvar="PACGRADE_BY", help="Who decides. By default, you.")]
_Page = Annotated[Path | None, Option(metavar="FILE.html", help="Write the replay as a page instead.")]

CORES = os.cpu_count() or 1


def save(marked: MarkedClass, decisions: Sequence[Decision], by: str | None, seen: Seen = None) -> None:
    """Save decisions, write the results again, and print what changed."""
    before = [marked.result(marked.find(id)) for id in {each.about for each in decisions} if id]
    earlier = [old for each in decisions for old in marked.decisions.standing(each.subject)]
    id = deciding.decide(marked, decisions, by, seen)
    if earlier:
        print_lines("Decided earlier:", *listing.history_lines(marked, earlier))
    print_lines(f"Saved as {id}, which `pacgrade undo` takes back.")
    publish(marked, [each.about for each in marked.decisions.actions[id]], before)


def publish(
    marked: MarkedClass, ids: Collection[str | None] = (), before: Sequence[StudentResult] = ()
) -> None:
    """Write the results after a change, and print the marks of these students."""
    try:
        if len(before) == 1:
            print_lines(*deciding.cautions(marked, marked.find(before[0].id), before[0]))
        published = marked.publish()
        results = published.results
        terminal.print_marks([student for student in results.students if student.id in ids])
        is_waiting = any(student.review for student in results.students)
        steps = [held_summary(results)] if is_waiting else published.upload_steps
        print_lines(*steps, terminal.queue_line(results, marked.folder))
    except (SetupError, OSError, KeyboardInterrupt) as error:  # Or the command would be given twice.
        print_lines(
            f"That is saved, so do not repeat it. But the reports are not up to date. {error}",
            f"To write them: {terminal.program()} review {shlex.quote(str(marked.folder))}",
        )


def review(
    folder: Folder,
    cause: Annotated[str | None, Option(metavar="CODE", help="Only the items with this cause.")] = None,
    problem: Annotated[str | None, Option(metavar="pN", help="Only this problem or part.")] = None,
    share: Annotated[str | None, Option(metavar="2/3", help="Only one assistant's share.")] = None,
    accept_edits: Annotated[bool, Option("--accept-edits", help="Decisions were edited on purpose.")] = False,
    mend: Annotated[bool, Option("--mend", help="Replace a damaged store with its backup.")] = False,
) -> None:
    """List what needs a person, and bring the results up to date with overrides.toml."""
    if mend:
        print_lines(*restore(folder))
    with open_results(folder) as marked:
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
        print_lines(*notes, *listing.review_lines(marked, ReviewQueue(marked).items(selection)), *steps)


def override(
    folder: Folder,
    student: Student,
    reason: Reason,
    problem: Annotated[
        str | None, Option(metavar="pN", help="Or a hand-marked part. Without it, the whole submission.")
    ] = None,
    points: Annotated[float | None, Option(help="The new mark.")] = None,
    keep: Annotated[bool, Option("--keep", help="Keep the mark, and close the review.")] = False,
    rubric: Annotated[
        str | None, Option(metavar="a,b", help="The items of a part's rubric that apply.")
    ] = None,
    same_cause: Annotated[
        bool, Option("--same-cause", help="Also settle this problem's other items with this cause.")
    ] = False,
    save_comment: Annotated[bool, Option("--save-comment", help="Offer the reason at the desk.")] = False,
    by: By = None,
) -> None:
    """Set or confirm a mark. The decision survives re-marking."""
    with open_results(folder) as marked:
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
        save(marked, [*marks, *saved], by)


def remark(
    folder: Folder,
    student: Student,
    files: Annotated[Path | None, Option(metavar="PATH", help="A resubmission: folder, zip or file.")] = None,
    assignment: Annotated[str | None, Option(metavar="NAME", help="Mark the work as this edition.")] = None,
    as_downloaded: Annotated[bool, Option("--as-downloaded", help="Take back any --files.")] = False,
    by: By = None,
) -> None:
    """Run one student's code again, or mark their resubmission."""
    with open_results(folder) as marked:
        entry, cautions, choice = marked.find(student), [], None
        with terminal.progress_bar("Marking") as progress:
            if as_downloaded:
                cautions = remarking.go_back_to_download(marked, entry, CORES, progress)
            if files or not (assignment or as_downloaded):
                cautions = marked.remark(entry, files, CORES, progress)
            if assignment:
                choice = remarking.judge_as(marked, marked.find(student), assignment, CORES, progress)
        print_lines(*cautions)
        if choice:
            save(marked, [choice], by)
        else:
            publish(marked, [entry.submission.id])


def game(
    folder: Folder,
    student: Student,
    problem: Annotated[str, Argument(help="Such as p2.")],
    number: Annotated[int | None, Argument(help="Without it, the games are listed.")] = None,
    watch: Annotated[bool, Option("--watch", help="Replay a lab's game in the terminal.")] = False,
    page: _Page = None,
) -> None:
    """Play one game or case of a marking again, and print it."""
    with open_results(folder) as marked:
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
    transcript: Annotated[Path, Argument(help="A transcript, or the saved output of p2.py 1 1 1.")],
    page: _Page = None,
    expected: Annotated[Path | None, Option(metavar="FILE", help="A transcript to show beside it.")] = None,
    game: Annotated[int, Option(metavar="N", help="Which game, if the file holds several.")] = 1,
    start: Annotated[int | None, Option("--from", metavar="TURN", help="Start at this turn.")] = None,
    speed: Annotated[float, Option(metavar="N", help="Turns a second.")] = DEFAULT_SPEED,
    step: Annotated[bool, Option("--step", help="Wait for Enter after each turn.")] = False,
    settings: SettingsFile = None,
) -> None:
    """Replay a transcript, in the terminal or as a page."""
    from grader.student.tutor.watch import from_file, show  # it brings all of the kit's checks with it

    variant = variant_of(read_settings(settings))
    showing = from_file(str(transcript), game, str(expected) if expected else None, variant)
    show(showing, variant, str(page) if page else None, start, speed, step)
