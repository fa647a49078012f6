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
from grader.marking.store.ledger import Entry
from grader.marking.store.locks import locked
from grader.workflow import resubmissions
from grader.workflow.deciding import cautions
from grader.workflow.folder import ResultsFolder
from grader.workflow.forgotten import refuse_forgotten
from grader.workflow.platforms import withdraw_uploads
from grader.workflow.results import with_bases
from grader.workflow.verdicts import Marker


def remark(
    marked: ResultsFolder, entry: Entry, new_files: Path | None, jobs: int, progress: Progress
) -> list[str]:
    """Run one student's code again, whatever is stored: the files last marked, or new ones."""
    with marking_alone(marked):
        entry = marked.find(entry.submission.id)
        assignment, limits = marked.assignment(), limits_here(marked.marking.settings)
        before = marked.result(entry)
        if new_files:
            documents = marked.marking.settings.documents
            new = resubmissions.read_one(new_files, assignment.files, marked.folder, documents)
            resubmissions.take(marked.ledger, entry, new, assignment.files)
        marker = Marker(marked, jobs, progress, again=True)
        submission = replace(entry.original, files=marked.ledger.as_downloaded(entry))
        fresh = marker.take_in(submission, has_documents=entry.downloaded_documents is not None)
        marker.judge(assignment, [fresh], limits, {})
        marker.judge_editions(fresh)
        fresh = replace(fresh, former_ids=entry.former_ids)
        entries = [fresh if each is entry else each for each in marked.marking.entries]
        weakest = min(marked.marking.containment, str(limits.containment), key=rank)
        withdraw_uploads(marked.folder)
        marked.ledger.keep_marking(replace(marked.marking, entries=entries, containment=weakest))
    return cautions(marked, fresh, before)


def go_back_to_download(marked: ResultsFolder, entry: Entry, jobs: int, progress: Progress) -> list[str]:
    """Take back a student's resubmission."""
    with marking_alone(marked):
        marked.ledger.resubmissions[entry.submission.id] = None
    return remark(marked, entry, None, jobs, progress)


def take_from_copy(marked: ResultsFolder, copy: ResultsFolder, jobs: int, progress: Progress) -> list[str]:
    """Bring over what a copy's decisions rest on, and its resubmissions where there is none here.

    Returns the ids for which the two folders still have other files.
    """
    refuse_forgotten(marked.folder, copy.marking, copy.folder)
    theirs = {entry.submission.id: entry for entry in copy.marking.entries}
    bases, resubmitted = with_bases(copy.ledger, copy.marking, copy.decisions).bases, []
    with marking_alone(marked):
        marked.ledger.keep_marking(replace(marked.marking, bases=bases | marked.marking.bases))
        for entry in marked.marking.entries:
            id = entry.submission.id
            sent = resubmissions.in_force(copy.ledger, theirs[id]) if id in theirs else None
            if sent and not marked.ledger.resubmissions.get(id):
                documents = {name: copy.ledger.document(key) for name, key in sent.documents.items()}
                marked.ledger.keep_work(copy.ledger.files(sent.work) | documents)
                marked.ledger.resubmissions[id] = sent
                resubmitted.append(entry)
    for entry in resubmitted:
        remark(marked, entry, None, jobs, progress)
    pairs = ((entry, theirs.get(entry.submission.id, entry)) for entry in marked.marking.entries)
    return [a.submission.id for a, b in pairs if (a.work, a.documents) != (b.work, b.documents)]


def judge_as(
    marked: ResultsFolder, entry: Entry, edition: str, jobs: int, progress: Progress
) -> EditionChoice:
    """Judge a student's files as another edition. That counts once the choice is passed to `decide`."""
    editions = [name for name in assignment_names() if name not in lab_names()]
    others = [name for name in editions if name != marked.marking.assignment]
    is_going_back = edition == marked.marking.assignment and marked.jobs(entry)[1]
    if marked.marking.assignment not in editions or not (edition in others or is_going_back):
        choices = f" Choose from: {', '.join(others)}." if marked.marking.assignment in editions else ""
        raise SetupError(f"'{edition}' is not another edition of {marked.marking.assignment}.{choices}")
    with marking_alone(marked):
        Marker(marked, jobs, progress).judge_editions(entry, edition)
    return EditionChoice(student=entry.submission.id, assignment=edition)


@contextmanager
def marking_alone(marked: ResultsFolder) -> Iterator[None]:
    """Let no other marking run meanwhile, and back up what this one stores."""
    with locked(marked.folder, "marking"), Store(marked.folder, create=True):  # which updates its format
        marked.refresh()
        marked.check_decisions()
        marked.ledger.keep_marking(with_bases(marked.ledger, marked.marking, marked.decisions))
        marked.refresh()
        yield
        marked.ledger.back_up(marked.folder)
    marked.refresh()
