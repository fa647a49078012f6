"""Turn what each student handed in into a submission."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.marking.intake.choice import choose_files
from grader.marking.intake.limits import MB, MOST_OUTSIZE_BYTES, ORDINARY_SOURCE_BYTES, Unreadable
from grader.marking.intake.search import search
from grader.marking.intake.tree import Folder, contents
from grader.marking.intake.zips import plain_causes
from grader.marking.store.spool import Spool, SpooledFiles
from grader.marking.submission import Submission
from grader.student.core.finding import Finding
from grader.student.text import printable

_BYTES_TO_HOLD_A_FILE = 300
_LONGEST_NAME = 200
_PART_OF_NAMES = "\u00a0\u3000\u200c\u200d"


@dataclass(frozen=True)
class HandIn:
    id: str
    name: str
    folder: Folder


def shown_name(name: str) -> str:
    """With control characters escaped, but not the spaces and joiners that Japanese or Persian names have."""
    return "".join(char if char in _PART_OF_NAMES else printable(char) for char in name[:_LONGEST_NAME])


def read_all(hand_ins: Iterable[HandIn], expected: tuple[str, ...]) -> list[Submission]:
    """One submission for each, in the same order, however bad its files are."""
    submissions: list[Submission] = []
    outsize: dict[int, int] = {}  # place in the list -> bytes
    spool = Spool()
    for index, hand_in in enumerate(hand_ins):
        read = _read(hand_in, expected)
        submissions.append(replace(read, files=SpooledFiles(spool, read.files)))
        size = sum(len(data) + _BYTES_TO_HOLD_A_FILE for data in read.files.values())
        if size > ORDINARY_SOURCE_BYTES:
            outsize[index] = size
        # The largest goes first, so that nobody can crowd out a smaller submission than their own.
        while sum(outsize.values()) > MOST_OUTSIZE_BYTES:
            largest = max(outsize, key=outsize.__getitem__)
            cause = (
                f"its Python files come to {outsize.pop(largest) / MB:.1f} MB, "
                "and the class has too many of that size to mark together. Mark it by itself"
            )
            submissions[largest] = _unreadable(submissions[largest].id, submissions[largest].name, cause)
    return submissions


def _read(hand_in: HandIn, expected: tuple[str, ...]) -> Submission:
    try:
        with plain_causes():
            nodes = contents(hand_in.folder)
        files, findings = choose_files(search(nodes), expected)
    except Unreadable as cause:
        return _unreadable(hand_in.id, hand_in.name, str(cause))
    return Submission(hand_in.id, hand_in.name, files, tuple(findings))


def _unreadable(id: str, name: str, cause: str) -> Submission:
    finding = Finding(
        "unreadable-submission",
        f"The submission could not be read: {cause}.",
        question="Can it be opened by other means?",
    )
    return Submission(id, name, findings=(finding,))
