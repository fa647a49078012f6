"""The instructor's main job, from the download to the files to upload."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import find_assignment
from grader.cluster.client import connect, read_cases
from grader.cluster.worker import CourseSetup
from grader.lms import read_class, write_uploads
from grader.marking.assignment import ProblemHeading
from grader.marking.class_run import results_of, set_up_notes, update_verdicts
from grader.marking.errors import SetupError
from grader.marking.jobs import Progress, Workers
from grader.marking.marks.overrides import read_overrides, saved_overrides
from grader.marking.results import Results
from grader.marking.sandbox.containment import Level
from grader.marking.settings import Settings
from grader.marking.store.database import Store
from grader.marking.store.ledger import Ledger, Marking
from grader.marking.store.secret import course_secret
from grader.reports.files import write_reports


@dataclass(frozen=True)
class Published:
    results: Results
    upload_steps: list[str]


def mark(
    source: Path,
    out: Path,
    *,
    assignment: str = "pacman",
    cases: Path | None = None,
    settings: Settings | None = None,
    secret: str | None = None,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
    only: Collection[str] = (),
    jobs: Workers | int = 1,
    scheduler: str | None = None,
    progress: Progress = lambda fraction: None,
) -> Published:
    """A fault in the set-up raises SetupError before any student's code has run."""
    settings = settings or Settings()
    materials = find_assignment(assignment)
    points = settings.points(materials.points)
    limits = settings.job_limits(Level.LIMITS if scheduler else None)
    if source.resolve() == out.resolve():
        raise SetupError("--out must not be the folder of submissions itself.")
    intake = read_class(source, materials.files, out, worksheet, gradebook)
    with Store(out, create=True) as store, ExitStack() as stack:
        ledger = Ledger(store)
        read_overrides(out)  # a slip in them is better found now than after the marking
        secret = course_secret(ledger, out, secret)
        built = materials.build(secret, cases, only)
        notes = set_up_notes(ledger, built)
        if scheduler:
            setup = CourseSetup(materials.key, secret, read_cases(cases))
            cluster = stack.enter_context(
                connect(scheduler, setup, Level(settings.limits.require_containment))
            )
            jobs, limits = cluster, settings.job_limits(cluster.containment)
        marking = Marking(
            assignment=materials.key,
            cases=str(cases.resolve()) if cases else None,
            settings=settings,
            containment=str(limits.containment),
            problems=[
                ProblemHeading(problem.id, problem.title, points[problem.id]) for problem in built.problems
            ],
            partial=built.partial,
            entries=update_verdicts(ledger, built, intake.submissions, limits, jobs, progress),
            notes=[*notes, *intake.notes],
            uploads=intake.uploads,
        )
        marking = replace(marking, notes=[*marking.notes, *_changes_since(ledger.marking(), marking)])
        ledger.keep_marking(marking)
        return publish(ledger, marking, out)


def publish(ledger: Ledger, marking: Marking, out: Path) -> Published:
    results = results_of(ledger, marking, read_overrides(out))
    name = Path(marking.assignment).name  # not the path of a lab's folder
    results = replace(results, assignment=name, notes=[*results.notes, *saved_overrides(out).notes])
    write_reports(results, out)
    return Published(results, write_uploads(marking.uploads, results, out))


def _changes_since(earlier: Marking | None, marking: Marking) -> list[str]:
    """What an instructor may have left off the command by mistake."""
    if not earlier:
        return []
    gone = {entry.submission.id for entry in earlier.entries} - {e.submission.id for e in marking.entries}
    notes = [f"{len(gone)} who were in this folder's last marking are not in this one."] if gone else []
    for option, was_given, is_given in (
        ("--settings", earlier.settings != Settings(), marking.settings != Settings()),
        ("--cases", earlier.cases, marking.cases),
    ):
        note = f"This folder was once marked with {option}. These marks were made WITHOUT it."
        if not is_given and (was_given or note in earlier.notes):
            notes.append(note)
    return notes
