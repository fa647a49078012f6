"""Bring in decisions that were made elsewhere: on a copy of the folder, or in a spreadsheet."""

from pathlib import Path

from grader.appeals import MarkedClass, open_results
from grader.desk.drafts import part_named
from grader.lms.sheet import Sheet, number, parse_sheet, read_sheet
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.marks.decisions import Decision, EditionChoice, Override
from grader.student.core.hashing import digest
from grader.student.text import printable
from grader.workflow import deciding, remarking

_STUDENT = ("id", "student", "name")
_MOST_FAULTS = 10


def merge(marked: MarkedClass, copy: Path, jobs: int, progress: Progress) -> tuple[list[Decision], list[str]]:
    """Add the copy's decisions that this folder lacks, and return them with notes. The copy is only read."""
    from grader.lms.moodle.web.receipts import merge_receipts  # httpx takes a while to import

    with open_results(copy) as other:
        if other.ledger.secret() != marked.ledger.secret():
            raise SetupError(f"{copy} is not a copy of {marked.folder}: it was marked with another secret.")
        theirs, notes = other.decisions, [*other.journal.notes]
        other.check_decisions()
        differing = remarking.take_from_copy(marked, other, jobs, progress)
    ours = {entry.submission.id: entry for entry in marked.marking.entries}
    for id in ours.keys() & theirs.students():
        for choice in theirs.in_force(id, EditionChoice):
            if choice.assignment != marked.marking.assignment:
                remarking.judge_as(marked, ours[id], choice.assignment, jobs, progress)
    with deciding.adding(marked) as added:
        known = {(each.id, each.subject): each for each in marked.decisions.entries}
        for each in theirs.entries:
            if (same := known.get((each.id, each.subject))) and same.content != each.content:
                each = each.model_copy(update={"id": digest(each.id, each.content)[:8]})  # edited by hand
            if (each.id, each.subject) not in known:
                added.append(each)
    merge_receipts(marked.folder, copy)
    if differing:
        notes.append(f"The copy has other files for {', '.join(differing)}. This folder's are marked.")
    return added, notes


def marks_from_sheet(
    marked: MarkedClass, id: str, path: Path, reason: str, replace: bool
) -> tuple[list[Override], list[str]]:
    """Read a part's marks from a CSV file: all, or with any fault none. Also returns notes on the file."""
    part = part_named(marked, id)
    headings = part.id, part.title, "points", "mark"
    sheet, notes = read_sheet(path, "sheet of marks", lambda text: _parse(text, headings))
    student, points = (_column(sheet, *names) for names in (_STUDENT, headings))
    comments = sheet.column("comment", "comments", "reason")
    decisions: list[Override] = []
    faults, listed = [], set()
    for row in (row for row in sheet.rows if row[points]):
        comment = "" if comments is None else row[comments]
        try:
            entry = marked.find(_as_typed(row[student]))
            if entry.submission.id in listed:
                raise SetupError("This student has two rows.")
            listed.add(entry.submission.id)
            if (mark := number(row[points])) is None:
                raise SetupError(f"'{printable(row[points], 30)}' is not a number of points.")
            if comment or mark != marked.result(entry).problems[part.id].points:
                if mark < part.points and not (comment or reason):
                    raise SetupError("Lost points need a comment. Add one, or give --reason for all.")
                decisions.append(deciding.draft(marked, entry, part.id, mark, comment or reason))
        except SetupError as fault:
            faults.append(f"{printable(row[student], 60) or 'A row with no id'}: {fault}")
    if faults:
        if rest := faults[_MOST_FAULTS:]:
            faults[_MOST_FAULTS:] = [f"And {len(rest)} more."]
        raise SetupError("\n".join([f"No mark was taken from {path}.", *faults, *notes]))
    return [each for each in decisions if _is_new(marked, each, replace)], notes


def _is_new(marked: MarkedClass, decision: Override, replace: bool) -> bool:
    same = [each.content == decision.content for each in marked.decisions.standing(decision.subject)]
    return same != [True] if replace else not any(same)


def _parse(text: str, headings: tuple[str, ...]) -> Sheet:
    def find_header(rows: list[list[str]]) -> int | None:
        wanted = set(_STUDENT), {each.casefold() for each in headings}
        cells = ({cell.casefold() for cell in row} for row in rows)
        return next((place for place, row in enumerate(cells) if all(row & some for some in wanted)), None)

    if sheet := parse_sheet(text, find_header):
        return sheet
    raise SetupError(f'It needs a column "id", and one called "{headings[0]}" or "points".')


def _column(sheet: Sheet, *names: str) -> int:
    """The column with the earliest of these names."""
    return next(column for column in map(sheet.column, names) if column is not None)


def _as_typed(cell: str) -> str:
    """Drop the quote that grades.csv puts before what a spreadsheet would run."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
