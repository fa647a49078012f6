"""Mark a class: read it, bring the verdicts up to date, and publish the results."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import Materials, build_assignment, find_assignment
from grader.cluster.client import case_files, connect
from grader.cluster.worker import CourseSetup
from grader.lms.roll import Intake, named
from grader.marking.differences import differences
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import problems_to_mark
from grader.marking.judging.jobs import Progress, Workers
from grader.marking.kit_record import compare_kits
from grader.marking.levels import Level
from grader.marking.marks.decisions import Decisions, EditionChoice, Override
from grader.marking.marks.journal import Journal
from grader.marking.results import Results
from grader.marking.sandbox.machine import limits_here
from grader.marking.settings import Settings
from grader.marking.store.backup import open_for_marking
from grader.marking.store.database import FILE as STORE
from grader.marking.store.database import is_results_folder
from grader.marking.store.ledger import Ledger, Marking, cost_key, course_secret
from grader.marking.store.locks import locked
from grader.marking.store.privacy import check_readable
from grader.marking.verdict import ProblemHeading
from grader.reports.changes import moves_since_written
from grader.reports.wording import count
from grader.workflow import matching, memory
from grader.workflow.memory import Course, Options
from grader.workflow.platforms import withdraw_uploads
from grader.workflow.publishing import Published, check_decisions, current_results, write_results
from grader.workflow.results import with_bases
from grader.workflow.verdicts import mark_as_edition, set_up_notes, update_verdicts

_MOST_LISTED = 10


@dataclass(frozen=True)
class _Class:
    """What is to be marked."""

    course: Course
    materials: Materials
    source: Path | None  # None if the folder's own copy of the work stands in for it
    intake: Intake
    changed_settings: bool  # the settings are meant to differ from those of the class's kit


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
) -> Published:
    """Mark the submissions in `source`, and write the grades, feedback and uploads to `out`.

        mark(Path("download.zip"), Path("results"), worksheet=Path("grades.csv"))
        mark(None, Path("results"))  # Again, as before.

    The folder remembers its source, assignment, cases, settings and class list, so each that is None stays
    as it was. `announce` is told what differs, before any mark is written.

    A fault in the set-up raises SetupError before any student's code has run. So does a `source` without
    some of the students who were marked in `out`, unless `drop_missing`, and a class whose kit had other
    rules, unless `changed_settings`.
    """
    given = Options(source, assignment, cases, settings, worksheet, gradebook)
    _check_out(out, source)
    is_new = not ((out / STORE).exists() or is_results_folder(out))
    # A new folder is made only once its class has been read, so that a mistake leaves nothing behind.
    new_class = _read(given, None, None, out, changed_settings) if is_new else None
    with open_for_marking(out) as (ledger, damage), ExitStack() as stack:
        earlier, journal = ledger.marking(), Journal(out)
        last = earlier or ledger.begun()
        if earlier:
            check_decisions(ledger, earlier, journal, out)
        journal.check()
        to_mark = new_class or _read(given, ledger, last, out, changed_settings)
        course, materials, intake = to_mark.course, to_mark.materials, to_mark.intake
        if earlier and not drop_missing:
            matching.refuse_to_drop(earlier, intake.submissions, out)
        limits = course.settings.job_limits() if scheduler else limits_here(course.settings)
        secret = course_secret(ledger, out, secret)
        wanted, reused = _narrowed(materials, only, earlier)
        built = materials.build(secret, course.cases, wanted)
        marking = Marking(
            assignment=last.assignment if last and not assignment else materials.key,
            cases=str(cases.resolve()) if cases else last.cases if last else None,
            settings=course.settings,
            containment="",
            problems=[ProblemHeading(p.id, p.title, materials.points[p.id]) for p in built.problems],
            partial=built.partial,
            entries=[],
            notes=[*set_up_notes(ledger, built), *intake.notes, *damage],
            uploads=intake.uploads,
            python=limits.python,
            sources=memory.paths_to(to_mark.source, out) if to_mark.source else last.sources if last else [],
            changed_settings=to_mark.changed_settings,
            materials=memory.keep_materials(ledger, materials, course.cases),
        )
        ledger.keep_begun(marking)
        for note in (
            *materials.describe_lines(course.cases),
            *_what_differs(earlier, marking, to_mark, given),
        ):
            announce(note)

        if scheduler:
            setup = CourseSetup(materials.key, secret, case_files(course.cases), course.settings)
            required = Level(course.settings.limits.require_containment)
            jobs = cluster = stack.enter_context(connect(scheduler, setup, required))
            limits = replace(course.settings.job_limits(cluster.containment), other_pythons=cluster.pythons)
        entries = update_verdicts(ledger, built, intake.submissions, limits, jobs, progress, reused=reused)
        marking = replace(marking, entries=entries, containment=str(limits.containment))
        if earlier:
            marking = _carried_over(marking, with_bases(ledger, earlier, journal.read()), journal.read())
        for entry in entries:
            for choice in journal.read().in_force(entry.submission.id, EditionChoice):
                edition = build_assignment(choice.assignment, secret, course.cases, wanted, course.settings)
                mark_as_edition(ledger, edition, entry.work, limits_here(course.settings), 1, progress)

        with locked(out, "reports"):
            results = current_results(ledger, marking, journal)
            if not is_new:
                announce(_what_moves(results, out))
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


def _read(
    given: Options, ledger: Ledger | None, last: Marking | None, out: Path, is_change_meant: bool
) -> _Class:
    """Read the class, with what the `last` marking had for each option that is not given."""
    course = memory.course_of(given, ledger, last)
    materials = find_assignment(course.assignment, course.settings)
    if last and last.entries:
        matching.refuse_other_assignment(last, materials, out)
    is_change_meant |= last is not None and last.changed_settings and last.settings == course.settings
    if not (source := given.source or memory.remembered_source(last, out)):
        if not (ledger and last and last.entries):
            raise SetupError(f"Give the submissions to mark. {out} holds none yet.")
        return _Class(
            course, materials, None, memory.stored_class(ledger, last, given, course, out), is_change_meant
        )
    intake = memory.read_with_class_list(source, given, last, materials.files, course, out)
    if last and last.entries:
        matching.refuse_other_activity(last, intake, out)
    submissions = matching.check_written_for(materials, intake.submissions)
    submissions, notes = compare_kits(submissions, materials.shaping, is_change_meant)
    return _Class(
        course,
        materials,
        source,
        Intake(submissions, [*notes, *intake.notes], intake.uploads),
        is_change_meant,
    )


def _narrowed(
    materials: Materials, only: Collection[str], earlier: Marking | None
) -> tuple[Collection[str], dict[tuple[str, str], str]]:
    """The problems to mark, and the jobs that stand. With `only`, a whole marking keeps the rest."""
    wanted = problems_to_mark(materials.points, only)
    if not earlier or earlier.partial:
        return wanted, {}
    jobs = {(entry.work, id): job for entry in earlier.entries for id, job in entry.jobs.items()}
    return materials.points, {(work, id): job for (work, id), job in jobs.items() if id not in wanted}


def _carried_over(marking: Marking, earlier: Marking, decisions: Decisions) -> Marking:
    """Add what the decisions need to know of the earlier marking."""
    marked = {each.problem for each in decisions.entries if isinstance(each, Override)}
    rubric_out_of = {
        cost_key(part, item): earlier.rubric_out_of.get(cost_key(part, item), part.points)
        for part in earlier.settings.part
        for item in part.rubric
        if part.id in marked
    }
    entries = matching.with_former_ids(marking.entries, earlier)
    return replace(marking, entries=entries, bases=earlier.bases, rubric_out_of=rubric_out_of)


def _what_differs(
    earlier: Marking | None, marking: Marking, to_mark: _Class, given: Options
) -> Iterator[str]:
    if not earlier:
        return
    if not given.source:
        yield f"Marking {to_mark.source or 'the work that the folder holds'} again."
    for key, old, new in differences(earlier.settings.model_dump(), marking.settings.model_dump()):
        yield f"Settings: {key} was {old}, and is now {new}."
    if given.cases and earlier.materials != marking.materials:
        yield "The cases are not those of the last marking."
    if (given.worksheet or given.gradebook) and earlier.uploads != marking.uploads:
        yield "The class list is not that of the last marking."
    were, are = (
        {entry.submission.id for entry in earlier.entries},
        {each.id for each in to_mark.intake.submissions},
    )
    for ids, change in ((are - were, "joined"), (were - are, "left")):
        if ids:
            yield f"{count(len(ids), 'student')} {change} the class: {named(sorted(ids))}."


def _what_moves(results: Results, out: Path) -> str:
    if not (moves := moves_since_written(results, out)):
        return "No earlier mark changes."
    heading = f"The marks change for {len(moves)} of {count(len(results.students), 'student')}:"
    rest = [f"  And {len(moves) - _MOST_LISTED} more."] if len(moves) > _MOST_LISTED else []
    return "\n".join([heading, *(f"  {move}" for move in moves[:_MOST_LISTED]), *rest])
