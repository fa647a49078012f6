"""The instructor's jobs on a download: mark it, and find the submissions in it that are alike."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path

from grader.assignments import build_assignment, find_assignment
from grader.cluster.client import case_files, connect
from grader.cluster.worker import CourseSetup
from grader.lms import Intake, read_class, write_uploads
from grader.lms.roll import named
from grader.marking.assignment import ProblemHeading
from grader.marking.class_run import (
    CodeOnly,
    mark_as_edition,
    moved_marks,
    results_of,
    set_up_notes,
    update_verdicts,
)
from grader.marking.errors import SetupError
from grader.marking.jobs import Progress, Workers
from grader.marking.kit_record import compare_kits
from grader.marking.marks.decisions import EditionChoice
from grader.marking.marks.journal import Journal
from grader.marking.results import Results
from grader.marking.sandbox.containment import Level
from grader.marking.settings import Settings
from grader.marking.store.database import BACKUP, Store
from grader.marking.store.database import FILE as STORE
from grader.marking.store.ledger import Ledger, Marking, course_secret
from grader.marking.store.locks import locked
from grader.marking.store.mending import back_up, open_for_marking
from grader.marking.submission import Submission
from grader.reports.files import changes_from_written, write_reports
from grader.similarity.comparison import Comparison, compare
from grader.similarity.report import label, write_page
from grader.student.core.hashing import digest
from grader.student.text import printable

_DEFAULT_ASSIGNMENT = "pacman"


@dataclass(frozen=True)
class Published:
    """The results that were written, and what to tell the instructor about uploading them."""

    results: Results
    upload_steps: list[str]
    doubts: list[str] = field(default_factory=list)  # those of the results' notes that may mean damage


def mark(
    source: Path,
    out: Path,
    *,
    assignment: str = _DEFAULT_ASSIGNMENT,
    cases: Path | None = None,
    settings: Settings | None = None,
    secret: str | None = None,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
    only: Collection[str] = (),
    jobs: Workers | int = 1,
    scheduler: str | None = None,
    progress: Progress = lambda fraction: None,
    drop_missing: bool = False,
    changed_settings: bool = False,
    announce: Callable[[str], None] = lambda note: None,
) -> Published:
    """Mark the submissions in `source`, and write the grades, feedback and uploads to `out`.

    A fault in the set-up raises SetupError before any student's code has run. So does a `source` without
    some of the students who were marked in `out`, unless `drop_missing`, and a class whose kit had other
    rules, unless `changed_settings`. `announce` is given what the instructor should know before code runs.
    """
    settings = settings or Settings()
    materials = find_assignment(assignment, settings)
    limits = settings.job_limits(Level.LIMITS if scheduler else None)
    if source.resolve() == out.resolve():
        raise SetupError("--out must not be the folder of submissions itself.")
    is_in_lab = any((each / "handout.template.md").is_file() for each in (out, *out.resolve().parents))
    if is_in_lab and any(out.glob("[!.]*")) and not (out / STORE).exists():
        raise SetupError(f"{out} holds files of a lab. Give --out a folder of its own.")
    intake = read_class(source, materials.files, out, worksheet, gradebook, settings.documents)
    submissions, warnings = compare_kits(intake.submissions, materials.shaping, changed_settings)
    for note in (*materials.describe_lines(cases), *warnings):
        announce(note)
    with open_for_marking(out) as ledger, ExitStack() as stack:
        decisions = Journal(out).read()  # a slip in them is better found now than after the marking
        earlier = ledger.marking()
        if earlier and not drop_missing:
            _refuse_to_drop(earlier, submissions, out)
        secret = course_secret(ledger, out, secret)
        built = materials.build(secret, cases, only)
        notes = set_up_notes(ledger, built)
        if scheduler:
            setup = CourseSetup(materials.key, secret, case_files(cases), settings)
            cluster = stack.enter_context(
                connect(scheduler, setup, Level(settings.limits.require_containment))
            )
            jobs = cluster
            limits = replace(settings.job_limits(cluster.containment), other_pythons=cluster.pythons)
        marking = Marking(
            assignment=materials.key,
            cases=str(cases.resolve()) if cases else None,
            settings=settings,
            containment=str(limits.containment),
            problems=[
                ProblemHeading(problem.id, problem.title, materials.points[problem.id])
                for problem in built.problems
            ],
            partial=built.partial,
            entries=update_verdicts(ledger, built, submissions, limits, jobs, progress),
            notes=[*notes, *warnings, *intake.notes],
            uploads=intake.uploads,
            python=limits.python,
        )
        for entry in marking.entries:
            for choice in decisions.in_force(entry.submission.id, EditionChoice):
                edition = build_assignment(choice.assignment, secret, cases, only, settings)
                mark_as_edition(ledger, edition, entry.work, settings.job_limits(), 1, progress)
        if earlier:
            is_comparable = earlier.assignment == marking.assignment and not ledger.damage()
            moves = moved_marks(ledger, earlier, marking) if is_comparable else []
            marking = replace(marking, notes=[*marking.notes, *_changes_since(earlier, marking), *moves])
        return publish(ledger, finish_marking(ledger, marking, out), out)


def finish_marking(ledger: Ledger, marking: Marking, out: Path) -> Marking:
    """Store a marking and back it up. After damage, its notes say what was lost and which marks moved."""
    if damage := ledger.damage():
        moves = changes_from_written(results_of(ledger, marking, Journal(out).read()), out)
        marking = replace(marking, notes=[*marking.notes, *damage, *moves])
    with ledger.together():
        ledger.keep_marking(marking)
        ledger.keep_damage(None)
    back_up(ledger, out)
    return marking


def publish(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Write the reports and uploads of a stored marking, with the decisions as they now stand."""
    with locked(out, "reports"):
        return write_results(ledger, marking, out)


def write_results(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Do what `publish` does, for a caller that holds the lock on the reports."""
    journal = Journal(out)
    results, doubts = current_results(ledger, marking, journal, out)
    write_reports(results, out)
    journal.keep_copy()
    if not (out / BACKUP / STORE).exists():
        back_up(ledger, out)
    return Published(results, write_uploads(marking.uploads, results, out), doubts)


def current_results(
    ledger: Ledger, marking: Marking, journal: Journal, out: Path
) -> tuple[Results, list[str]]:
    """Work out the results, and the notes on any sign that the decisions are damaged. Nothing is written."""
    results = results_of(ledger, marking, journal.read())
    if (doubts := journal.losses()) is None:  # only the last results tell what was decided
        doubts = changes_from_written(results, out)
    notes = [*results.notes, *journal.notes, *(note for note in doubts if note not in results.notes)]
    return replace(results, notes=notes), doubts


def _refuse_to_drop(earlier: Marking, submissions: list[Submission], out: Path) -> None:
    """Refuse to remove the marks of students whose work is not there, under their id or a new one."""
    were, are = {entry.submission.id for entry in earlier.entries}, {each.id for each in submissions}
    if len(were) == 1 or were <= are:
        return
    code = (dict(CodeOnly(each.files)) for each in submissions if each.id not in were)
    still_here = {digest({}), *map(digest, code)}
    gone = [
        e.submission.id
        for e in earlier.entries
        if e.submission.id not in are and e.downloaded not in still_here
    ]
    if gone:
        raise SetupError(
            f"{out} holds the marks of {len(were)} students, and this would remove {len(gone)} of them: "
            f"{named(gone)}. Nothing was changed.\n"
            "To mark one student again, use `pacgrade remark DIR ID --files PATH`. For another class, choose "
            "another --out. If they have left the course, add --drop-missing."
        )


def _changes_since(earlier: Marking, marking: Marking) -> list[str]:
    """Notes on what an instructor may have left off the command by mistake."""
    gone = {entry.submission.id for entry in earlier.entries} - {e.submission.id for e in marking.entries}
    notes = [f"This marking leaves out {len(gone)} of those in this folder's last."] if gone else []
    for option, was_given, is_given in (
        ("--settings", earlier.settings != Settings(), marking.settings != Settings()),
        ("--cases", earlier.cases, marking.cases),
        (
            "--assignment",
            earlier.assignment != _DEFAULT_ASSIGNMENT,
            marking.assignment != _DEFAULT_ASSIGNMENT,
        ),
    ):
        note = f"This folder was once marked with {option}. These marks were made WITHOUT it."
        if not is_given and (was_given or note in earlier.notes):
            notes.append(note)
    return notes


def find_similar(
    source: Path,
    out: Path,
    against: Sequence[Path] = (),
    solutions: bool = False,
    top: int = 50,
    common_above: int | None = None,
    assignment: str = _DEFAULT_ASSIGNMENT,
    progress: Progress = lambda fraction: None,
    settings: Settings | None = None,
) -> tuple[Comparison, list[str], Path]:
    """Compare a class's code, and write a page of the closest pairs. Returns also the notes and the page."""
    for inner, outer in permutations([source, *against], 2):
        if inner.resolve().is_relative_to(outer.resolve()):
            raise SetupError(
                f"{outer} already includes {inner}, so submissions would match themselves. "
                "Give folders that are apart."
            )
    materials = find_assignment(assignment, settings)
    intake = read_class(source, materials.files, ignore=out)
    students, notes, page = intake.submissions, list(intake.notes), out / "similarity.html"
    others = [_read_other(folder, materials.files, out, notes) for folder in against]
    if solutions:
        files = {name: text.encode() for name, text in materials.model_answer().items()}
        others.append([Submission("model answer", "the model answer", files)])
    if len(students) < 2 and not others:
        raise SetupError(
            f"{source} holds one submission, so there is nothing to compare it with. "
            "Give the whole class, or add --against or --solutions."
        )
    # A lab's own modules come back whenever a student zips the whole kit.
    supplied = materials.build(secret="", cases=None, only=()).supplied
    handed_out = materials.starters() | {name: data.decode() for name, data in supplied.items()}
    comparison = compare(students, others, handed_out, top=top, most_holders=common_above, progress=progress)
    write_page(comparison, notes, page)
    return comparison, notes, page


def _read_other(folder: Path, files: tuple[str, ...], out: Path, notes: list[str]) -> list[Submission]:
    """Read work from elsewhere, named with its folder since ids recur. Adds to `notes` what was not read."""
    intake = _marked_code(folder) if (folder / STORE).is_file() else read_class(folder, files, ignore=out)
    where = printable(str(folder))
    notes += [f"{where}: {note}" for note in intake.notes]
    if unread := [label(submission) for submission in intake.submissions if not submission.files]:
        notes.append(f"{where}: no readable code in {', '.join(unread)}.")
    return [replace(other, name=f"{label(other)} in {where}") for other in intake.submissions]


def _marked_code(folder: Path) -> Intake:
    """The code that was marked in a results folder."""
    with Store(folder, lock=False) as store:
        ledger = Ledger(store)
        entries = marking.entries if (marking := ledger.marking()) else []
        sent = [replace(entry.submission, files=ledger.files(entry.work)) for entry in entries if entry.jobs]
    return Intake(sent, [], {})
