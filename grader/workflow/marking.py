"""Mark a class: read it, bring the verdicts up to date, and publish the results."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.assignments import Materials, find_assignment
from grader.cluster.worker import case_files
from grader.lms.roll import Intake
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment, problems_to_mark
from grader.marking.judging.jobs import Progress, Workers
from grader.marking.kit_record import compare_kits
from grader.marking.limits import Limits
from grader.marking.marks.decisions import Override
from grader.marking.sandbox.machine import limits_here
from grader.marking.settings import Settings
from grader.marking.store.backup import open_for_marking
from grader.marking.store.database import FILE, SECRET_FILE, was_marked
from grader.marking.store.ledger import Marking, cost_key
from grader.marking.store.locks import locked
from grader.marking.store.privacy import check_readable
from grader.marking.store.secret import course_secret
from grader.marking.verdict import ProblemHeading
from grader.student.core.hashing import is_for_practice
from grader.workflow import matching
from grader.workflow.announcing import what_differs, what_moves
from grader.workflow.folder import Published, ResultsFolder
from grader.workflow.forgotten import without_forgotten
from grader.workflow.memory import NEVER_MARKED, Memory, Options
from grader.workflow.platforms import withdraw_uploads
from grader.workflow.practice import practice_settings
from grader.workflow.results import with_bases
from grader.workflow.verdicts import Jobs, Marker


class _Course(NamedTuple):
    """What is to be marked, once the folder has filled in each option that was not given."""

    materials: Materials
    cases: Path | None
    intake: Intake
    marking: Marking  # with the options, but no problems or entries yet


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
    is_new = not ((out / FILE).exists() or (out / SECRET_FILE).exists() or was_marked(out))
    course = _read(given, Memory(out), changed_settings, bool(practice)) if is_new else None
    with open_for_marking(out) as (ledger, damage):
        earlier = ResultsFolder(out, ledger, ledger.marking() or ledger.markings.get("begun") or NEVER_MARKED)
        earlier.check_decisions()
        secret, last = course_secret(ledger, out, secret, practice), earlier.marking
        course = course or _read(given, Memory(out, last, ledger), changed_settings, is_for_practice(secret))
        if not (drop_missing or course.marking.practice):  # Before the deadline, work may be withdrawn.
            matching.refuse_to_drop(last, course.intake.submissions, out)
        wanted, standing = _narrowed(course.materials, only, last)
        built = course.materials.build(secret, course.cases, wanted)
        marked = ResultsFolder(out, ledger, _begin(earlier, course, built))
        for note in course.materials.describe_lines(course.cases):
            announce(note)
        for note in what_differs(earlier, marked.marking, given, course.intake):
            announce(note)

        here, has_documents = Marker(marked, 1, progress), course.marking.settings.documents is not None
        with _workers(course, secret, jobs, scheduler) as (workers, limits):
            with ledger.together():
                entries = [here.take_in(each, has_documents) for each in course.intake.submissions]
            Marker(marked, workers, progress).judge(built, entries, limits, standing)
        for entry in entries:
            here.judge_editions(entry)
        marked.marking = replace(
            matching.with_former_ids(replace(marked.marking, entries=entries), last),
            notes=[*marked.marking.notes, *damage],
            containment=str(limits.containment),
            python=limits.python,
        )

        with locked(out, "reports"):
            results = marked.results()
            if not is_new:
                announce(what_moves(results, out))
            withdraw_uploads(out)
            ledger.keep_marking(marked.marking)
            ledger.back_up(out)
            return marked.write(results)


def _check_out(out: Path, source: Path | None) -> None:
    check_readable(out, out / FILE)
    if source and source.resolve() == out.resolve():
        raise SetupError("--out must not be the folder of submissions itself.")
    is_in_lab = any((each / "handout.template.md").is_file() for each in (out, *out.resolve().parents))
    if is_in_lab and any(out.glob("[!.]*")) and not (out / FILE).exists():
        raise SetupError(f"{out} holds files of a lab. Give --out a folder of its own.")


def _read(given: Options, memory: Memory, changed_settings: bool, practice: bool) -> _Course:
    """Read the class, and check that it belongs with this assignment and this folder."""
    last, source = memory.last, given.source or memory.source
    remembered = last.final_settings or last.settings
    # They are taken as the store will give them back, since a default of 0 and a stored 0.0 name other jobs.
    settings = Settings.model_validate((given.settings or remembered).model_dump())
    materials = find_assignment(given.assignment or memory.assignment, settings)
    matching.refuse_other_assignment(last, materials, memory.folder)
    changed_settings |= last.changed_settings and remembered == settings
    final, settings = (settings, practice_settings(settings)) if practice else (None, settings)
    if source:
        intake = memory.read(source, given, materials.files, settings, practice)
        intake = without_forgotten(intake, memory.folder)
        matching.refuse_other_activity(last, intake, memory.folder)
        submissions = matching.check_written_for(materials, intake.submissions)
        submissions, notes = compare_kits(submissions, materials.shaping, changed_settings)
        intake = Intake(submissions, [*notes, *intake.notes], intake.uploads)
    else:
        intake = memory.stored_class(given, settings)
    marking = replace(
        NEVER_MARKED,
        assignment=materials.key if given.assignment else last.assignment,
        cases=str(given.cases.resolve()) if given.cases else last.cases,
        settings=settings,
        final_settings=final,
        changed_settings=changed_settings,
        uploads=intake.uploads,
        source=os.path.abspath(source) if source else last.source,
    )
    return _Course(materials, given.cases or memory.cases, intake, marking)


def _narrowed(materials: Materials, only: Collection[str], last: Marking) -> tuple[Collection[str], Jobs]:
    """The problems to mark, and the jobs that stand. With `only`, a whole marking keeps the rest."""
    wanted = problems_to_mark(materials.points, only)
    if not last.entries or last.partial:
        return wanted, {}
    jobs = {(entry.work, id): job for entry in last.entries for id, job in entry.jobs.items()}
    return materials.points, {(work, id): job for (work, id), job in jobs.items() if id not in wanted}


def _begin(earlier: ResultsFolder, course: _Course, built: Assignment) -> Marking:
    """Store a marking that has no entries yet, with what the decisions need to know of the last one."""
    ledger, last, materials = earlier.ledger, earlier.marking, course.materials
    # A colleague may lack the course's own lab or cases.
    own_files = materials.marker_files() if Path(materials.key).is_absolute() else case_files(course.cases)
    decided = {each.problem for each in earlier.decisions.entries if isinstance(each, Override)}
    rubric_out_of = {
        key: part.points
        for part in last.settings.part
        for key in (part.id, *(cost_key(part, item) for item in part.rubric))
        if part.id in decided
    }
    marking = replace(
        course.marking,
        problems=[ProblemHeading(p.id, p.title, float(materials.points[p.id])) for p in built.problems],
        partial=built.partial,
        notes=[*(note for each in built.problems for note in ledger.notes(each)), *course.intake.notes],
        materials=ledger.keep_files(own_files) if own_files else "",
        bases=with_bases(ledger, last, earlier.decisions).bases,
        rubric_out_of=rubric_out_of | last.rubric_out_of,
    )
    ledger.markings["begun"] = marking  # in case a first marking is interrupted
    return marking


@contextmanager
def _workers(
    course: _Course, secret: str, jobs: Workers | int, scheduler: str | None
) -> Iterator[tuple[Workers | int, Limits]]:
    """Where the jobs run, and under which limits: on this machine, or on a cluster."""
    settings = course.marking.settings
    if not scheduler:
        yield jobs, limits_here(settings)
        return
    try:
        from grader.cluster.client import connect
    except ImportError:
        raise SetupError('--scheduler needs Dask. In the clone, run: pip install ".[cluster]"') from None
    with connect(scheduler, course.materials.key, secret, course.cases, settings) as cluster_and_limits:
        yield cluster_and_limits
