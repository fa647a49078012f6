"""Files that are given to `pacgrade remark`. They stand in for the download's, until those change."""

from dataclasses import replace
from pathlib import Path

from grader.lms.roll import for_review
from grader.marking.errors import SetupError
from grader.marking.intake.plain import hand_in
from grader.marking.intake.reading import read_all
from grader.marking.intake.tree import on_disk
from grader.marking.store.ledger import Entry, Ledger, Resubmission
from grader.marking.submission import Status, Submission
from grader.student.core.clashes import is_standard
from grader.student.core.finding import Finding
from grader.workflow.platforms import read_class


def in_force(ledger: Ledger, entry: Entry) -> Resubmission | None:
    """The student's resubmission, unless the download has changed since it was given."""
    sent = ledger.resubmissions.get(entry.submission.id)
    if not sent or sent.replaces != entry.downloaded:
        return None
    documents = sent.replaces_documents, entry.downloaded_documents
    return sent if None in documents or documents[0] == documents[1] else None


def with_resubmission(ledger: Ledger, entry: Entry) -> Entry:
    """Swap in any resubmission. If the download has changed since, ask which should count."""
    original, sent = entry.original, in_force(ledger, entry)
    if not sent:
        old = ledger.resubmissions.get(original.id)
        if old and not (old.work == entry.work and old.documents.items() <= entry.documents.items()):
            question = (
                "Files were given to `pacgrade remark`, and the download has changed since. The download was "
                "marked. Is that right? If not, give the files again."
            )
            return replace(entry, submission=for_review(original, "resubmission-set-aside", question))
        return entry
    entry = replace(entry, work=sent.work, documents=entry.documents | sent.documents)
    if sent.work == entry.downloaded:
        return entry
    note = Finding("resubmission", "These marks are for files that were handed in again.")
    seconds_late = original.seconds_late if original.status == Status.SUBMITTED else None
    handed_in = replace(original, findings=(note, *sent.findings), status=Status.SUBMITTED, zip_comment="")
    return replace(entry, submission=replace(handed_in, seconds_late=seconds_late))


def take(ledger: Ledger, entry: Entry, new: Submission, expected: tuple[str, ...]) -> None:
    """Store a resubmission. It may hold only the files that were corrected, or only a document."""
    last, earlier = in_force(ledger, entry), ledger.files(entry.work)
    findings, lacking = new.findings, [name for name in expected if name not in new.files]
    if len(lacking) == len(expected):
        findings = last.findings if last else entry.original.findings
    elif lacking:
        kept = ", ".join(name for name in lacking if name in earlier)
        notes = [Finding("earlier-files", f"The earlier {kept} stayed in use.")] if kept else []
        findings = (*notes, *findings, *(each for each in entry.submission.findings if each.review))
    # A file with a standard module's name would hide that module, so it stays only if it is sent again.
    staying = {name: data for name, data in earlier.items() if not is_standard(name.removesuffix(".py"))}
    work, documents = ledger.keep_work(
        (earlier if len(lacking) == len(expected) else staying) | dict(new.files)
    )
    documents = (last.documents if last else {}) | documents
    sent = Resubmission(work, entry.downloaded, findings, documents, entry.downloaded_documents)
    ledger.resubmissions[entry.submission.id] = sent


def read_one(path: Path, expected: tuple[str, ...], out: Path, documents: list[str] | None) -> Submission:
    """Read one student's folder, zip or file."""
    holds_work = path.suffix == ".zip" or any(path.rglob("*.py")) or any(path.rglob("*.zip"))
    if holds_work or not path.exists():
        new, *others = read_class(path, expected, out, documents=documents).submissions
    else:
        new, *others = read_all([hand_in(on_disk(path.resolve(), out))], expected, documents)
    if others or not new.files:
        raise SetupError(f"{path}: {'It holds several submissions.' if others else new.findings[0].message}")
    return new
