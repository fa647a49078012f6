"""Mark a class: read its download, bring the verdicts up to date, and publish the results."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grader.assignments import DEFAULT_ASSIGNMENT, build_assignment, find_assignment
from grader.cluster.client import case_files, connect
from grader.cluster.worker import CourseSetup
from grader.lms.roll import named
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress, Workers
from grader.marking.kit_record import compare_kits
from grader.marking.levels import Level
from grader.marking.marks.decisions import EditionChoice
from grader.marking.marks.journal import Journal
from grader.marking.sandbox.machine import limits_here
from grader.marking.settings import Settings
from grader.marking.store.backup import open_for_marking
from grader.marking.store.database import FILE as STORE
from grader.marking.store.ledger import Marking, course_secret
from grader.marking.submission import Submission
from grader.marking.verdict import ProblemHeading
from grader.reports.files import changes_from_written
from grader.student.core.hashing import digest
from grader.workflow.platforms import read_class
from grader.workflow.publishing import Published, publish
from grader.workflow.results import moved_marks, results_of
from grader.workflow.verdicts import CodeOnly, mark_as_edition, set_up_notes, update_verdicts


def mark(
    source: Path,
    out: Path,
    *,
    assignment: str = DEFAULT_ASSIGNMENT,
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
    limits = settings.job_limits() if scheduler else limits_here(settings)
    if source.resolve() == out.resolve():
        raise SetupError("--out must not be the folder of submissions itself.")
    is_in_lab = any((each / "handout.template.md").is_file() for each in (out, *out.resolve().parents))
    if is_in_lab and any(out.glob("[!.]*")) and not (out / STORE).exists():
        raise SetupError(f"{out} holds files of a lab. Give --out a folder of its own.")
    intake = read_class(source, materials.files, out, worksheet, gradebook, settings.documents)
    submissions, warnings = compare_kits(intake.submissions, materials.shaping, changed_settings)
    for note in (*materials.describe_lines(cases), *warnings):
        announce(note)
    with open_for_marking(out) as (ledger, damage), ExitStack() as stack:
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
                mark_as_edition(ledger, edition, entry.work, limits_here(settings), 1, progress)
        notes = [*marking.notes, *damage]
        if earlier:
            notes += _changes_since(earlier, marking)
        if damage or not earlier:  # Only the last results can tell what the marks were.
            notes += changes_from_written(results_of(ledger, marking, decisions), out)
        elif earlier.assignment == marking.assignment:
            notes += moved_marks(ledger, earlier, marking)
        marking = replace(marking, notes=notes)
        ledger.keep_marking(marking)
        ledger.back_up(out)
        return publish(ledger, marking, out)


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
            earlier.assignment != DEFAULT_ASSIGNMENT,
            marking.assignment != DEFAULT_ASSIGNMENT,
        ),
    ):
        note = f"This folder was once marked with {option}. These marks were made WITHOUT it."
        if not is_given and (was_given or note in earlier.notes):
            notes.append(note)
    return notes
