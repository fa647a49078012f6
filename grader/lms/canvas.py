"""Canvas: join its bulk download to the gradebook's export, and write a gradebook to import."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from grader.lms.download import LONGEST_NAME, Label
from grader.lms.roll import ClassList, Joined, better_name, for_review, left_out, not_in_download
from grader.lms.sheet import Sheet, number, parse_sheet, scaled
from grader.marking.errors import SetupError
from grader.marking.intake.reading import HandIn
from grader.marking.intake.tree import Folder
from grader.marking.marks.gate import cleared
from grader.marking.results import Results
from grader.marking.submission import Status, Submission
from grader.marking.writing import write_atomically
from grader.reports.spreadsheet import csv_text
from grader.student.core.plan import is_named
from grader.student.text import printable

_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_ASSIGNMENT_ID = re.compile(r"\(([0-9]+)\)$")
_POINTS_POSSIBLE = "Points Possible"
_EXCUSED = "EX"
_TAKEN_FOR_A_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)")

_ANONYMOUS = "anon_"  # starts the id of a sender whose name is hidden
_ANONYMOUS_FILE = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]{5})_[0-9]+_(.+)", re.DOTALL)
# A sender's name is in lower case. Beyond ASCII it may hold anything, since \w leaves out combining marks.
_SENDER = re.compile(r"(?:[a-z0-9_]|[^\x00-\x7f])*")
_AFTER_SENDER = re.compile(
    r"(_LATE|_late)?_([0-9]{1,18})_(?:[0-9]{3,}_(.+)|((?:text|link)\.html))", re.DOTALL
)
# What Canvas adds to the name of a file that was uploaded before.
_SENT_AGAIN = re.compile(r"(?:-[0-9]{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+\Z)")


class Gradebook(ClassList):
    header: list[str]  # the columns that identify a student; the name and the id come first
    rows: dict[str, list[str]]  # by user id
    assignment: str | None = None  # its column's header; None if no export was given
    maximum: float | None = None
    excused: list[str] = Field(default_factory=list)

    @property
    def names(self) -> dict[str, str]:
        return {id: row[0] for id, row in self.rows.items()}

    @property
    def activity(self) -> str:
        match = _ASSIGNMENT_ID.search(self.assignment or "")
        return f"Canvas assignment {match[1]}" if match else ""

    def forget(self, id: str) -> None:
        self.rows.pop(id, None)
        self.excused = [each for each in self.excused if each != id]

    def write(self, results: Results, folder: Path) -> list[str]:
        feedback = f"The feedback to send is in {folder / 'feedback'}."
        if results.practice:
            return [feedback]
        students, maximum = cleared(results), self.maximum or results.students[0].out_of
        rows = {
            id: [*row, scaled(students[id].total or 0, students[id].out_of, maximum)]
            for id, row in self.rows.items()
            if id in students and id not in self.excused
        }
        # Canvas finds the assignment by its id, but drops a column whose title sounds like one of its totals.
        title = _TAKEN_FOR_A_TOTAL.sub(r"\1-", self.assignment or results.assignment)
        points = [_POINTS_POSSIBLE, *[""] * (len(self.header) - 1), scaled(1, 1, maximum)]
        path = folder / "canvas" / "gradebook.csv"
        write_atomically(path, csv_text([[*self.header, title], points, *rows.values()]))
        steps = [
            f"In Canvas, under Grades, Import: {path} ({len(rows)} graded, out of {maximum:g}).",
            f"That carries no comments. {feedback}",
        ]
        if not self.assignment:
            steps.append(f'Canvas will take "{title}" for a new assignment. To avoid that, use --gradebook.')
        return [*left_out(results, rows), *(steps if rows else [])]


def label_of(name: str, names: Mapping[str, str]) -> Label | None:
    """Read a file's name. Numbers in it can allow several readings, and the class's `names` choose one."""
    readings = list(_readings(name)) if len(name) <= LONGEST_NAME else []
    known = [each for each in readings if each.id in names]
    known = [each for each in known if _is_named_after(each, names)] or known
    best = next(iter(known or readings), None)
    return best and best._replace(is_unsure=any(each.id != best.id for each in known))


def as_uploaded(hand_in: HandIn, documents: Sequence[str]) -> HandIn:
    """Undo Canvas's renaming of code and of the `documents` asked for, unless names would clash."""
    nodes = hand_in.folder.children()
    plain = [_SENT_AGAIN.sub("", node.name) for node in nodes]
    for place, (node, name) in enumerate(zip(nodes, plain, strict=True)):
        is_wanted = is_named(name, ["*.py", *documents]) and not is_named(node.name, documents)
        if is_wanted and plain.count(name) == 1:
            nodes[place] = replace(node, name=name)
    return hand_in._replace(folder=Folder(hand_in.id, lambda: nodes))


def join(sent: list[tuple[Label, Submission]], book: Gradebook | None, erased: Collection[str]) -> Joined:
    """`erased` are the senders whose rows `pacgrade forget` took out of the remembered gradebook."""
    notes = []
    if not book:
        rows = {w.id: [w.name, w.id, "", "", ""] for _, w in sent if not w.id.startswith(_ANONYMOUS)}
        book = Gradebook(header=list(_IDENTITY), rows=rows)
        notes = ["Read as a Canvas download. Without --gradebook, students who sent nothing are not known."]
    elif not any(label.id in book.rows for label, _ in sent):
        raise SetupError(
            "Nobody in the download is in the gradebook. "
            "Both must be from one course, and the download must not be anonymous."
        )
    names, present = book.names, {work.id for _, work in sent}
    absent = [Submission(id, "", status=Status.MISSING) for id in names if id not in present]
    # A group's files carry its name and one member's id, and the export does not say who the rest are.
    senders = (label for label, _ in sent if label.id in names or label.id not in erased)
    if not all(_is_named_after(label, names) for label in senders):
        reason = "Some files are not named after a student, so this student's work may be among them"
        absent = [not_in_download(each, reason) for each in absent]
    return [_listed(work, book) for work in (*(_labelled(*each) for each in sent), *absent)], notes, book


def parse_gradebook(text: str) -> Gradebook:
    sheet = parse_sheet(text, _find_header)
    if not sheet:
        raise SetupError('It has no columns "Student" and "ID". Use the file from Grades, Export.')
    sheet = _with_whole_names(sheet)
    identity = [column for column in map(sheet.column, _IDENTITY) if column is not None]
    name, id, assignment = *identity[:2], _assignment_column(sheet)
    points = [row[assignment] for row in sheet.rows if row[name].casefold() == _POINTS_POSSIBLE.casefold()]
    maximum = number(points[0]) if points else None
    if not maximum:
        raise SetupError(f'It has no "{_POINTS_POSSIBLE}" above zero for the assignment.')
    students = [row for row in sheet.rows if row[id]]
    if odd := next((row for row in students if not row[id].isdecimal()), None):
        raise SetupError(f'The ID of {printable(odd[name])} is "{printable(odd[id])}", not a whole number.')
    return Gradebook(
        header=[column for column in _IDENTITY if sheet.column(column) is not None],
        rows={row[id]: [row[column] for column in identity] for row in students},
        assignment=sheet.header[assignment],
        maximum=maximum,
        excused=[row[id] for row in students if row[assignment].upper() == _EXCUSED],
    )


def _find_header(rows: list[list[str]]) -> int | None:
    headers = (set(map(str.casefold, row)) for row in rows)
    wanted = ({"student", "id"}, {"lastname", "firstname", "id"})
    return next((i for i, header in enumerate(headers) if any(map(header.issuperset, wanted))), None)


def _with_whole_names(sheet: Sheet) -> Sheet:
    """Add the usual column of names to an export that gives last and first names apart."""
    last, first = sheet.column("LastName"), sheet.column("FirstName")
    if last is None or first is None or sheet.column("Student") is not None:
        return sheet
    rows = [[", ".join(filter(None, (row[last], row[first]))), *row] for row in sheet.rows]
    return Sheet(["Student", *sheet.header], rows)


def _assignment_column(sheet: Sheet) -> int:
    """Find the one assignment's column. Several are refused: a guess could overwrite another's grades."""
    columns = [column for column, name in enumerate(sheet.header) if _ASSIGNMENT_ID.search(name[-30:])]
    if not columns:
        raise SetupError('It has no column for an assignment, such as "Pac-Man (1234)".')
    if len(columns) > 1:
        titles = ", ".join(f'"{printable(sheet.header[column], 40)}"' for column in columns[:3])
        raise SetupError(
            f"It has {len(columns)} assignments, among them {titles}. Delete the columns of all but this one."
        )
    return columns[0]


def _labelled(label: Label, work: Submission) -> Submission:
    work = replace(work, seconds_late=None if label.late else 0)
    question = "Its name holds two students' ids. Is it this one's?"
    return for_review(work, "unclear-sender", question) if label.is_unsure else work


def _listed(work: Submission, book: Gradebook) -> Submission:
    if work.id not in book.rows:
        question = "This work has no row in the gradebook, so gets no grade."
        return for_review(work, "not-in-gradebook", question) if book.assignment else work
    row = dict(zip(book.header, book.rows[work.id], strict=True))
    name, login = better_name(row["Student"], work.name), row.get("SIS Login ID", "")
    email = login if "@" in login else ""
    return replace(work, name=name, student_number=row.get("SIS User ID", ""), email=email)


def _readings(name: str) -> Iterator[Label]:
    if match := _ANONYMOUS_FILE.fullmatch(name):
        yield Label(match[2], "", match[3], bool(match[1]))
    for end in range(len(name)):
        if (match := _AFTER_SENDER.fullmatch(name, end)) and _SENDER.fullmatch(name, 0, end):
            yield Label(match[2], name[:end], match[3] or match[4], bool(match[1]))


def _is_named_after(label: Label, names: Mapping[str, str]) -> bool:
    """Whether a file has its student's name, though in another order, and perhaps only its ASCII letters."""
    sent, listed = (sorted(filter(str.isalnum, n.lower())) for n in (label.name, names.get(label.id, "")))
    return bool(sent) and sent in (listed, list(filter(str.isascii, listed)))
