"""Keep out of a folder the students who were erased from it. It knows them only by a hash of the id."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from grader.lms.roll import Intake
from grader.marking.errors import SetupError
from grader.marking.store.ledger import Marking
from grader.marking.submission import Submission
from grader.marking.writing import write_atomically
from grader.student.core.hashing import digest
from grader.workflow.platforms import without_student

FILE = "forgotten.txt"
_HEADING = "# Format 1. A hash of the id of each student whom `pacgrade forget` erased."
_SHORTEST_NAME = 4  # a shorter name or id cannot be told from an ordinary word or a mark


def forgotten(folder: Path, ids: Iterable[str]) -> list[str]:
    """Those of the ids that were erased from the folder."""
    hashes = _hashes(folder)
    return [id for id in ids if hashes and digest(id) in hashes]


def note_forgotten(folder: Path, ids: Iterable[str]) -> None:
    hashes = sorted(_hashes(folder) | set(map(digest, ids)))
    write_atomically(folder / FILE, "\n".join([_HEADING, *hashes, ""]), durable=True)


def _hashes(folder: Path) -> set[str]:
    path = folder / FILE
    return set(re.findall("[0-9a-f]{32}", path.read_text("ascii", "replace"))) if path.is_file() else set()


def refuse_forgotten(folder: Path, marking: Marking, where: Path) -> None:
    """Raises SetupError if the marking in `where` still holds someone who is to be erased from `folder`."""
    if ids := forgotten(folder, [*marking.left, *(entry.submission.id for entry in marking.entries)]):
        raise SetupError(
            f"{where} still holds {ids[0]}, who is to be erased. Run `pacgrade forget` on it first."
        )


def without_forgotten(intake: Intake, folder: Path) -> Intake:
    """A class as it was read, less those who were erased."""
    if not (ids := forgotten(folder, (each.id for each in intake.submissions))):
        return intake
    staying, notes, uploads = [s for s in intake.submissions if s.id not in ids], intake.notes, intake.uploads
    for gone in (each for each in intake.submissions if each.id in ids):
        notes, uploads = list(map(redactor(gone, staying), notes)), without_student(uploads, gone.id)
    if not staying:
        raise SetupError(f"All of this work is from students who were erased from {folder}.")
    note = f"Left out {len(ids)} whom `pacgrade forget` erased. To mark them again, delete {FILE}."
    return Intake(staying, [*notes, note], uploads)


def redactor(student: Submission, others: list[Submission]) -> Callable[[str], str]:
    """Make a function that takes a student out of a text. What could mean someone else is left."""
    words = {student.name, student.id, student.student_number, student.email}
    patterns = [
        rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
        for word in sorted(words, key=len, reverse=True)
        if len(word) >= _SHORTEST_NAME
    ]
    theirs = "\n".join(f"{other.id}\n{other.name}" for other in others)
    own = [pattern for pattern in patterns if not re.search(pattern, theirs)]
    return lambda text: re.sub("|".join(own), "[erased]", text) if own else text
