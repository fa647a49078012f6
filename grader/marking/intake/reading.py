"""Turn what each student handed in into a submission."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.marking.intake.choice import choose_files
from grader.marking.intake.limits import Unreadable
from grader.marking.intake.search import Found, Location
from grader.marking.intake.tree import Folder, contents
from grader.marking.intake.zips import plain_causes
from grader.marking.spool import Spool, SpooledFiles
from grader.marking.submission import Submission
from grader.student.core.finding import Finding
from grader.student.text import printable

_LONGEST_NAME = 200
_PART_OF_NAMES = "\u00a0\u3000\u200c\u200d"


class HandIn(NamedTuple):
    id: str
    name: str
    folder: Folder


def shown_name(name: str) -> str:
    """Escape a name's control characters, but not the spaces and joiners of Japanese or Persian names."""
    return "".join(char if char in _PART_OF_NAMES else printable(char) for char in name[:_LONGEST_NAME])


def read_all(
    hand_ins: Iterable[HandIn], expected: tuple[str, ...], documents: Sequence[str] | None = None
) -> list[Submission]:
    """Read each student's files, however bad. They wait on disk, so memory does not grow with the class."""
    spool = Spool()
    submissions = (_read(hand_in, expected, documents) for hand_in in hand_ins)
    return [replace(each, files=SpooledFiles(spool, each.files)) for each in submissions]


def _read(hand_in: HandIn, expected: tuple[str, ...], documents: Sequence[str] | None) -> Submission:
    found = Found(documents)
    try:
        with plain_causes():
            found.visit(contents(hand_in.folder), Location())
        files, findings = choose_files(found, expected)
    except Unreadable as cause:
        message, question = f"The submission could not be read: {cause}.", "Can it be opened by other means?"
        finding = Finding("unreadable-submission", message, question=question)
        return Submission(hand_in.id, hand_in.name, found.documents, (finding,))
    marked = (source for source in found.sources if source.data is files.get(source.name))
    comment = next((found.zip_comments.get(source.place, "") for source in marked), "")
    return Submission(hand_in.id, hand_in.name, files | found.documents, findings, zip_comment=comment)
