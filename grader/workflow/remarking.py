"""Mark one student again: the same files, a resubmission, or as another edition."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.assignments import assignment_names
from grader.course_files import lab_names
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.levels import rank
from grader.marking.marks.decisions import EditionChoice
from grader.marking.sandbox.machine import limits_here
from grader.marking.store.database import Store
from grader.marking.store.ledger import Entry, Resubmission
from grader.marking.store.locks import locked
from grader.student.core.finding import Finding
from grader.workflow.deciding import cautions
from grader.workflow.folder import ResultsFolder
from grader.workflow.platforms import read_class, withdraw_uploads
from grader.workflow.results import with_bases
from grader.workflow.verdicts import keep_work, mark_as_edition, update_verdicts


def remark(
    marked: ResultsFolder, entry: Entry, new_files: Path | None, jobs: int, progress: Progress
) -> list[str]:
    """Run one student's code again, whatever is stored: the files last marked, or new ones."""
    with _marking_alone(marked):
        entry = marked.find(entry.submission.id)
        assignment, limits = marked.assignment(), limits_here(marked.marking.settings)
        before = marked.result(entry)
        if new_files:
            _take_resubmission(marked, entry, new_files, assignment.files)
        documents = {name: marked.document(entry, name) for name in entry.documents}
        submission = replace(entry.original, files=marked.ledger.files(entry.downloaded) | documents)
        (fresh,) = update_verdicts(marked.ledger, assignment, [submission], limits, jobs, progress, True)
        for choice in marked.decisions.in_force(entry.submission.id, EditionChoice):
            edition = marked.assignment(choice.assignment)
            mark_as_edition(marked.ledger, edition, fresh.work, limits, jobs, progress, again=True)
        fresh = replace(fresh, former_ids=entry.former_ids)
        entries = [fresh if each is entry else each for each in marked.marking.entries]
        weakest = min(marked.marking.containment, str(limits.containment), key=rank)
        withdraw_uploads(marked.folder)
        marked.ledger.keep_marking(replace(marked.marking, entries=entries, containment=weakest))
    return cautions(marked, fresh, before)


def judge_as(
    marked: ResultsFolder, entry: Entry, edition: str, jobs: int, progress: Progress
) -> EditionChoice:
    """Judge a student's files as another edition. That counts once the choice is passed to `decide`."""
    editions = [name for name in assignment_names() if name not in lab_names()]
    others = [name for name in editions if name != marked.marking.assignment]
    if marked.marking.assignment not in editions or edition not in others:
        choices = f" Choose from: {', '.join(others)}." if marked.marking.assignment in editions else ""
        raise SetupError(f"'{edition}' is not another edition of {marked.marking.assignment}.{choices}")
    with _marking_alone(marked):
        limits = limits_here(marked.marking.settings)
        mark_as_edition(marked.ledger, marked.assignment(edition), entry.work, limits, jobs, progress)
    return EditionChoice(student=entry.submission.id, assignment=edition)


@contextmanager
def _marking_alone(marked: ResultsFolder) -> Iterator[None]:
    """Let no other marking run meanwhile, and back up what this one stores."""
    with locked(marked.folder, "marking"), Store(marked.folder, create=True):  # which updates its format
        marked.refresh()
        marked.check_decisions()
        marked.ledger.keep_marking(with_bases(marked.ledger, marked.marking, marked.decisions))
        marked.refresh()
        yield
        marked.ledger.back_up(marked.folder)
    marked.refresh()


def _take_resubmission(marked: ResultsFolder, entry: Entry, path: Path, expected: tuple[str, ...]) -> None:
    """Store a resubmission, which may hold only the files that were corrected, or only a document."""
    wanted = marked.marking.settings.documents
    new, *others = read_class(path, expected, marked.folder, documents=wanted).submissions
    if others or not new.files:
        raise SetupError(f"{path}: {'It holds several submissions.' if others else new.findings[0].message}")
    earlier, last = marked.code(entry), marked.ledger.resubmission(entry.submission.id)
    last = last if last and last.replaces == entry.downloaded else None
    kept = [name for name in expected if name in earlier and name not in new.files]
    findings = new.findings
    if not any(name in new.files for name in expected):
        findings = last.findings if last else ()
    elif kept:
        findings = (Finding("earlier-files", f"The earlier {', '.join(kept)} stayed in use."), *findings)
    work, documents = keep_work(marked.ledger, {**(earlier if kept else {}), **new.files})
    documents = (last.documents if last else {}) | documents
    resubmission = Resubmission(work, entry.downloaded, findings, documents)
    marked.ledger.keep_resubmission(entry.submission.id, resubmission)
