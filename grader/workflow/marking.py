"""Mark a class: read it, bring the verdicts up to date, and publish the results."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import Materials, build_assignment, find_assignment
from grader.cluster.client import case_files, connect
from grader.cluster.worker import CourseSetup
from grader.lms.roll import Intake
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment, problems_to_mark
from grader.marking.judging.jobs import Progress, Workers
from grader.marking.kit_record import compare_kits
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.marks.decisions import Decisions, EditionChoice, Override
from grader.marking.marks.journal import Journal
from grader.marking.sandbox.machine import limits_here
from grader.marking.settings import Settings
from grader.marking.store.backup import open_for_marking
from grader.marking.store.database import FILE as STORE
from grader.marking.store.database import is_results_folder
from grader.marking.store.ledger import Ledger, Marking, cost_key
from grader.marking.store.locks import locked
from grader.marking.store.privacy import check_readable
from grader.marking.store.secret import course_secret, is_for_practice
from grader.marking.verdict import ProblemHeading
from grader.workflow import matching
from grader.workflow.announcing import what_differs, what_moves
from grader.workflow.forgotten import without_forgotten
from grader.workflow.memory import NEVER_MARKED, Memory, Options
from grader.workflow.platforms import withdraw_uploads
from grader.workflow.practice import practice_settings
from grader.workflow.publishing import Published, check_decisions, current_results, write_results
from grader.workflow.results import with_bases
from grader.workflow.verdicts import mark_as_edition, set_up_notes, update_verdicts


@dataclass(frozen=True)
class _Course:
    """What is to be marked, once the folder has filled in each option that was not given."""

    materials: Materials
    settings: Settings
    cases: Path | None
    source: Path | None  # None if the folder's own copy of the work stands in for it
    intake: Intake
    changed_settings: bool  # they are meant to differ from those of the class's kit
    final_settings: Settings | None  # see `Marking`


def mark(
    source: Path | None,
    out: Path,
    *,
    assignment: str | None = None,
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
    practice: bool | None = None,
) -> Published:
    """Mark the submissions in `source`, and write the grades, feedback and uploads to `out`.

        mark(Path("download.zip"), Path("results"), worksheet=Path("grades.csv"))
        mark(None, Path("results"))  # Again, as before.

    The folder remembers its source, assignment, cases, settings and class list, so each that is None stays
    as it was. `announce` is told what differs, before any mark is written. With `practice`, a new folder
    holds a round before the deadline, for good: it draws its own secret, and gives feedback but no grades.

    A fault in the set-up raises SetupError before any student's code has run. So does a `source` without
    some of the students who were marked in `out`, unless `drop_missing`, and a class whose kit had other
    rules, unless `changed_settings`.
    """
    given = Options(source, assignment, cases, settings, worksheet, gradebook)
    _check_out(out, source)
    # A new folder is made only once its class has been read, so that a mistake leaves nothing behind.
    is_new = not ((out / STORE).exists() or is_results_folder(out))
    course = _read(given, Memory(out), changed_settings, bool(practice)) if is_new else None
    with open_for_marking(out) as (ledger, damage):
        memory, journal = (
            Memory(out, ledger.marking() or ledger.begun() or NEVER_MARKED, ledger),
            Journal(out),
        )
        earlier = memory.last
        check_decisions(ledger, earlier, journal, out)
        secret = course_secret(ledger, out, secret, practice)
        course = course or _read(given, memory, changed_settings, is_for_practice(secret))
        if not (drop_missing or is_for_practice(secret)):  # Before the deadline, work may be withdrawn.
            matching.refuse_to_drop(earlier, course.intake.submissions, out)
        wanted, reused = _narrowed(course.materials, only, earlier)
        built = course.materials.build(secret, course.cases, wanted)
        marking = _begin(ledger, given, memory, course, built, journal.read())
        for note in course.materials.describe_lines(course.cases):
            announce(note)
        for note in what_differs(earlier, marking, given, course.source, course.intake, journal.read()):
            announce(note)

        with _workers(course, secret, jobs, scheduler) as (workers, limits):
            entries = update_verdicts(
                ledger,
                built,
                course.intake.submissions,
                limits,
                workers,
                progress,
                reused=reused,
                has_documents=course.settings.documents is not None,
            )
        for entry in entries:
            for choice in journal.read().in_force(entry.submission.id, EditionChoice):
                edition = build_assignment(choice.assignment, secret, course.cases, wanted, course.settings)
                mark_as_edition(ledger, edition, entry.work, limits_here(course.settings), 1, progress)
        marking = replace(
            matching.with_former_ids(replace(marking, entries=entries), earlier),
            notes=[*marking.notes, *damage],
            containment=str(limits.containment),
            python=limits.python,
        )

        with locked(out, "reports"):
            results = current_results(ledger, marking, journal)
            if not is_new:
                announce(what_moves(results, out))
            withdraw_uploads(out)
            ledger.keep_marking(marking)
            ledger.back_up(out)
            return write_results(ledger, marking, results, out)


def _check_out(out: Path, source: Path | None) -> None:
    check_readable(out, out / STORE)
    if source and source.resolve() == out.resolve():
        raise SetupError("--out must not be the folder of submissions itself.")
    is_in_lab = any((each / "handout.template.md").is_file() for each in (out, *out.resolve().parents))
    if is_in_lab and any(out.glob("[!.]*")) and not (out / STORE).exists():
        raise SetupError(f"{out} holds files of a lab. Give --out a folder of its own.")


def _read(given: Options, memory: Memory, changed_settings: bool, practice: bool) -> _Course:
    """Read the class, and check that it belongs with this assignment and this folder."""
    last, source = memory.last, given.source or memory.source
    remembered = last.final_settings or last.settings
    settings = given.settings or remembered
    materials = find_assignment(given.assignment or memory.assignment, settings)
    matching.refuse_other_assignment(last, materials, memory.folder)
    changed_settings |= last.changed_settings and remembered == settings
    final, settings = (settings, practice_settings(settings)) if practice else (None, settings)
    if source:
        intake = without_forgotten(memory.read(source, given, materials.files, settings), memory.folder)
        matching.refuse_other_activity(last, intake, memory.folder)
        submissions = matching.check_written_for(materials, intake.submissions)
        submissions, notes = compare_kits(submissions, materials.shaping, changed_settings)
        intake = Intake(submissions, [*notes, *intake.notes], intake.uploads)
    else:
        intake = memory.stored_class(given, settings)
    return _Course(materials, settings, given.cases or memory.cases, source, intake, changed_settings, final)


def _narrowed(
    materials: Materials, only: Collection[str], earlier: Marking
) -> tuple[Collection[str], dict[tuple[str, str], str]]:
    """The problems to mark, and the jobs that stand. With `only`, a whole marking keeps the rest."""
    wanted = problems_to_mark(materials.points, only)
    if not earlier.entries or earlier.partial:
        return wanted, {}
    jobs = {(entry.work, id): job for entry in earlier.entries for id, job in entry.jobs.items()}
    return materials.points, {(work, id): job for (work, id), job in jobs.items() if id not in wanted}


def _begin(
    ledger: Ledger, given: Options, memory: Memory, course: _Course, built: Assignment, decisions: Decisions
) -> Marking:
    """Store a marking that has no entries yet, with what the decisions need to know of the last one."""
    last, materials = memory.last, course.materials
    # A colleague may lack the course's own lab or cases.
    own_files = materials.marker_files() if Path(materials.key).is_absolute() else case_files(course.cases)
    decided = {each.problem for each in decisions.entries if isinstance(each, Override)}
    rubric_out_of = {
        key: part.points
        for part in last.settings.part
        for key in (part.id, *(cost_key(part, item) for item in part.rubric))
        if part.id in decided
    }
    marking = Marking(
        assignment=materials.key if given.assignment else last.assignment,
        cases=str(given.cases.resolve()) if given.cases else last.cases,
        settings=course.settings,
        containment="",
        problems=[ProblemHeading(each.id, each.title, materials.points[each.id]) for each in built.problems],
        partial=built.partial,
        entries=[],
        notes=[*set_up_notes(ledger, built), *course.intake.notes],
        uploads=course.intake.uploads,
        source=os.path.abspath(course.source) if course.source else last.source,
        materials=ledger.keep_files(own_files) if own_files else "",
        changed_settings=course.changed_settings,
        bases=with_bases(ledger, last, decisions).bases,
        rubric_out_of=rubric_out_of | last.rubric_out_of,
        final_settings=course.final_settings,
    )
    ledger.keep_begun(marking)
    return marking


@contextmanager
def _workers(
    course: _Course, secret: str, jobs: Workers | int, scheduler: str | None
) -> Iterator[tuple[Workers | int, Limits]]:
    """Where the jobs run, and under which limits: on this machine, or on a cluster."""
    if not scheduler:
        yield jobs, limits_here(course.settings)
        return
    setup = CourseSetup(course.materials.key, secret, case_files(course.cases), course.settings)
    with connect(scheduler, setup, Level(course.settings.limits.require_containment)) as cluster:
        yield cluster, replace(course.settings.job_limits(cluster.containment), other_pythons=cluster.pythons)
