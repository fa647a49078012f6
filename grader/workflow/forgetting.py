"""Erase one student from a results folder."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from grader.lms.moodle.web.receipts import forget_receipts
from grader.lms.roll import named
from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, EditionChoice, StudentDecision, Undo
from grader.marking.store.database import BACKUP, Store
from grader.marking.store.locks import locked
from grader.marking.submission import Submission
from grader.marking.writing import remove_drafts
from grader.questions.kept import path_of
from grader.reports.files import remove_reports
from grader.reports.wording import count
from grader.workflow.folder import Published, ResultsFolder
from grader.workflow.forgotten import FILE, forgotten, note_forgotten, redactor
from grader.workflow.platforms import withdraw_uploads, without_student

_FREE_TEXT = ("reason", "kept_because", "text")  # of a decision
# These cannot be written again without the student, so they go whole.
_DELETED = (f"{BACKUP}/*.sqlite*", "**/similarity.html")


class Erasure:
    """What it takes to erase a student, who may also be one that has left the class."""

    def __init__(self, marked: ResultsFolder, id: str) -> None:
        self.marked, marking = marked, marked.marking
        self.own = [entry for entry in marking.entries if entry.submission.id == id]
        self.others = [entry for entry in marking.entries if entry.submission.id != id]
        if not (
            self.own or id in marking.left or marked.decisions.about(id) or forgotten(marked.folder, [id])
        ):
            raise SetupError(f"No student has the id '{id}'. The ids are in {marked.folder / 'grades.csv'}.")
        if not self.others:
            raise SetupError(f"{id} is the only student in {marked.folder}. Delete the whole folder.")
        self.student = self.own[0].submission if self.own else Submission(id, id)
        classmates = [entry.submission for entry in self.others]
        self.redact = redactor(self.student, classmates)
        # A decision that was typed may be filed under a name.
        has_namesake = any(self.student.name in (each.id, each.name) for each in classmates)
        self.labels = {id} if has_namesake else {id, self.student.name}

    def plan(self) -> Iterator[str]:
        """Say what will go, what will stay, and what cannot be reached."""
        folder, student = self.marked.folder, self.student
        decided = count(sum(each.about in self.labels for each in self.marked.decisions.entries), "decision")
        yield f"To erase from {folder}, for good: {student.name} ({student.id})."
        yield f"- Their code, documents, marks, games, feedback, interview, record of pushes and {decided}."
        yield "- Their name and id in the staff's words about others, and any # comment in overrides.toml."
        yield "- Similarity pages, damaged stores, and anyone's files that newer ones replaced."
        yield "The reports, the upload files and the backup are written again. No other mark changes."
        yield from self._what_stays()
        yield (
            f"Out of reach: the download or pull ({self.marked.marking.source or 'any'}), Moodle or "
            "Canvas, copies of this folder, a practice round, interview sheets, whatever was exported or "
            "put here by hand, and unsaved text in a desk's browser."
        )
        yield (
            f"A later `mark` leaves them out, even if they are in the download. For that, {FILE} keeps a "
            "hash of their id. If you delete it, `mark` brings their work back, without the decisions."
        )

    def _what_stays(self) -> Iterator[str]:
        ledger = self.marked.ledger
        theirs = {data for entry in self.own for data in ledger.all_files(entry) if data.strip()}
        sharing, naming = [], []
        for other in self.others:
            files = ledger.all_files(other)
            texts = (data.decode(errors="replace") for data in files)
            if not theirs.isdisjoint(files):
                sharing.append(other.submission.id)
            if any(self.redact(text) != text for text in texts):
                naming.append(other.submission.id)
        if sharing:
            yield f"Some of their files were also handed in by others, whose copies stay: {named(sharing)}."
        if naming:
            yield f"They are named in others' files, which stay as they were marked: {named(naming)}."
        if former := [id for entry in self.own for id in entry.former_ids]:
            yield f"They may have had an earlier id, which needs a `forget` of its own: {named(former)}."

    def carry_out(self) -> None:
        """The caller holds every lock. Once this has begun, no mark is written until it has ended."""
        marked, folder, id = self.marked, self.marked.folder, self.student.id
        marked.journal.check()
        # Without its last member, a group's work is read from the download under an id of its own.
        group = self.student.group
        is_last = group and all(other.submission.group != group for other in self.others)
        note_forgotten(folder, [id, f"group {group}"] if is_last else [id])
        withdraw_uploads(folder)
        remove_reports(folder)
        remove_drafts(folder)
        for path in [path for pattern in _DELETED for path in folder.glob(pattern)]:
            path.unlink()
        path_of(folder, id).unlink(missing_ok=True)
        forget_receipts(folder, id)
        marked.journal.rewrite(staying := self._staying_decisions())
        keys = {each.key for each in staying if isinstance(each, StudentDecision)}
        marking = replace(
            marked.marking,
            entries=[replace(e, former_ids=tuple(i for i in e.former_ids if i != id)) for e in self.others],
            notes=list(map(self.redact, marked.marking.notes)),
            uploads=without_student(marked.marking.uploads, id),
            left={other: work for other, work in marked.marking.left.items() if other != id},
            bases={key: basis for key, basis in marked.marking.bases.items() if key in keys},
        )
        editions = {each.assignment for each in staying if isinstance(each, EditionChoice)}
        marked.ledger.keep_only(marking, editions)

    def _staying_decisions(self) -> list[Decision]:
        entries = self.marked.decisions.entries
        staying = [each for each in entries if each.about not in self.labels]
        gone = {each.id for each in entries} - {each.id for each in staying}
        return [
            each.model_copy(update={k: self.redact(v) for k, v in each if k in _FREE_TEXT})
            for each in staying
            if not (isinstance(each, Undo) and each.undoes in gone)
        ]


def forget(marked: ResultsFolder, id: str) -> Published:
    """Erase a student, and write the reports, the uploads and the backup again without them."""
    if not forgotten(marked.folder, [id]):  # Otherwise this goes on from an erasure that was interrupted.
        marked.check_decisions()
    with ExitStack() as stack:
        for job in ("marking", "reports", "decisions"):
            stack.enter_context(locked(marked.folder, job))
        stack.enter_context(Store(marked.folder, create=True))  # which updates its format
        marked.refresh()
        Erasure(marked, id).carry_out()
    return marked.publish()
