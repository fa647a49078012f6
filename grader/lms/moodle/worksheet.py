"""Read the grading worksheet, in any language, as downloaded or as a spreadsheet saved it."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from grader.lms.sheet import Sheet, number, parse_sheet
from grader.marking.errors import SetupError
from grader.student.text import printable

IDENTIFIER, GRADE, MODIFIED, COMMENTS = "Identifier", "Grade", "Last modified (grade)", "Feedback comments"

_PARTICIPANT = re.compile(r"([^\d@,;\t\n]{2,40}?)([0-9]{1,18})")
_BRACKETS = re.compile(r"[^(\uff08]+[(\uff08].+[)\uff09]")
_DATE = re.compile(r"[0-9]{4}.*[0-9][:.h][0-9]{2}")  # a year and then a time, in any language
_DROPPED_FROM_NAMES = re.compile(r"""[\x00-\x1f\x7f`&<>"'|:\\/]""")
_ESCAPE = re.compile(r"(?:amp|lt|gt);")  # what is left of "&amp;" in a file's name
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][.,][0-9]{3}")
_DOWNLOAD_AGAIN = 'Use the file from "Download grading worksheet", with all its columns.'


class Columns(NamedTuple):
    identifier: int
    grade: int
    maximum: int
    status: int | None
    name: int | None
    group: int | None
    comments: int | None
    workflow: int | None  # the marking workflow's state
    dates: list[int]  # each student's own, which are there if anyone's are overridden
    email: int | None
    student_number: int | None = None
    changeable: int | None = None


class Worksheet(NamedTuple):
    header: list[str]
    rows: dict[str, list[str]]  # by participant id
    columns: Columns
    maximum: float

    def cell(self, id: str, column: int | None) -> str:
        return "" if column is None else self.rows[id][column]


def as_in_file_names(name: str) -> str:
    """A student's or group's name, cut down to what survives in a download."""
    name = _ESCAPE.sub("", _DROPPED_FROM_NAMES.sub("", unicodedata.normalize("NFC", name)))
    return " ".join(name.replace("_", " ").split())


def parse_worksheet(text: str, senders: Collection[str] = ()) -> Worksheet:
    """`senders` are the names in the download. In another language, they show which column holds groups."""
    sheet = parse_sheet(text, _find_header)
    if sheet and sheet.column(COMMENTS) == 0:  # where Moodle silently skips them
        sheet = Sheet([*sheet.header[1:], sheet.header[0]], [[*row[1:], row[0]] for row in sheet.rows])
    if not sheet or not (rows := _student_rows(sheet)):
        raise SetupError(f'It has no header with rows such as "Participant 48201" below. {_DOWNLOAD_AGAIN}')
    sheet = Sheet(sheet.header, list(rows.values()))
    english = sheet.column(IDENTIFIER) is not None and sheet.column("Status", "Maximum grade") is not None
    columns = _english_columns(sheet) if english else _columns_by_content(sheet, senders)
    # Moodle insists on its own spelling of these.
    spellings = {name.casefold(): name for name in (IDENTIFIER, GRADE, MODIFIED, COMMENTS) if english}
    header = [spellings.get(name.casefold(), name) for name in sheet.header]
    return Worksheet(header, rows, columns, _maximum(sheet, columns.maximum))


def _find_header(rows: list[list[str]]) -> int | None:
    """Find the header: the row that says Identifier, else the one above the first participant."""
    for index, row in enumerate(rows):
        filled = [cell for cell in row if cell]
        if len(filled) > 1 and IDENTIFIER.casefold() in map(str.casefold, filled):
            return index
    for index, row in enumerate(rows[1:]):
        is_wide = len(row) > 3 and sum(map(bool, rows[index])) > 3
        if is_wide and _PARTICIPANT.fullmatch(next(filter(None, row))):
            return index
    return None


def _student_rows(sheet: Sheet) -> dict[str, list[str]]:
    """The students' rows by id, without a repeated header, or a total or remark that someone added."""
    rows: dict[str, list[str]] = {}
    column = sheet.column(IDENTIFIER)
    for row in sheet.rows:
        if match := _PARTICIPANT.fullmatch(row[column or 0]):
            if column is not None and match[1].strip().casefold() == "participant":
                row[column] = f"Participant {match[2]}"
            if rows.setdefault(match[2], row) != row:
                raise SetupError(f"It has two different rows for {printable(match[0])}. Delete one.")
        elif row != sheet.header and sum(map(bool, row)) > 3:
            raise SetupError(
                f'The row "{printable(", ".join(row), 60)}" has "{printable(row[column or 0], 40)}" where '
                f'Moodle needs an identifier such as "Participant 48201". {_DOWNLOAD_AGAIN}'
            )
    return rows


def _english_columns(sheet: Sheet) -> Columns:
    def required(name: str) -> int:
        found = [column for column, each in enumerate(sheet.header) if each.casefold() == name.casefold()]
        if len(found) != 1:
            raise SetupError(
                f'It has {"more than one" if found else "no"} column "{name}". {_DOWNLOAD_AGAIN}'
            )
        return found[0]

    if sheet.column("Scale") is not None:
        raise SetupError("The assignment is graded on a scale. Set its grade type to Point.")
    required(MODIFIED)
    return Columns(
        identifier=required(IDENTIFIER),
        grade=required(GRADE),
        maximum=required("Maximum grade"),
        status=sheet.column("Status"),
        name=sheet.column("Full name"),
        group=sheet.column("Group"),
        changeable=sheet.column("Grade can be changed"),
        email=sheet.column("Email address"),
        student_number=sheet.column("ID number"),
        comments=sheet.column(COMMENTS),
        workflow=sheet.column("Marking workflow state"),
        dates=[column for column in [sheet.column("Due date")] if column is not None],
    )


def _columns_by_content(sheet: Sheet, senders: Collection[str]) -> Columns:
    """Find the columns by what they hold. An assignment's settings add columns, but never reorder them."""
    width = len(sheet.header)
    maxima = [column for column in range(3, width - 1) if _is_maximum(sheet, column)]
    maxima = [column for column in maxima if column + 1 not in maxima]  # everyone may have the same grade
    dates = [column for column in range(width) if _BRACKETS.fullmatch(sheet.header[column][:200])]
    if len(maxima) != 1 or not dates or dates[-1] < maxima[0]:
        raise SetupError(
            "Its headers are not in English, and its cells do not show which columns hold the grade, the "
            f"maximum grade and the date of the grade. {_DOWNLOAD_AGAIN} Or switch Moodle to English first."
        )
    grade = maxima[0] - 1
    ragged = (c for c in range(1, grade) if all(" -" in cell for cell in sheet.cells(c)))
    status = next(ragged, sheet.column("Status") or grade - 1)
    states = (c for c in range(grade + 2, width) if all(f" {row[c]} " in row[status] for row in sheet.rows))
    workflow = next((column for column in states if not {"", "-"} & set(sheet.cells(column))), None)
    between = range(status + 1, grade)  # any of: three dates, the group, the marker
    own_dates = [c for c in between if all(_DATE.search(cell[:200]) for cell in sheet.cells(c) if cell)]
    filled = [column for column in between if all(sheet.cells(column))]
    names = set(map(as_in_file_names, senders))
    groups = [column for column in filled if names.intersection(map(as_in_file_names, sheet.cells(column)))]
    groups += [column for column in filled if column not in own_dates and workflow is None]
    return Columns(
        identifier=0,
        grade=grade,
        maximum=maxima[0],
        status=status,
        name=1 if status > 1 else None,
        group=next(iter(groups), None),
        email=next((c for c in range(2, status) if any("@" in cell for cell in sheet.cells(c))), None),
        comments=dates[-1] + 1 if dates[-1] + 1 < width else None,
        workflow=workflow,
        dates=[column for column in own_dates if column not in groups],
    )


def _is_maximum(sheet: Sheet, column: int) -> bool:
    """Whether a column could be the maximum grade: one number throughout, right of grades or blanks."""
    values = set(map(number, sheet.cells(column)))
    graded = all(not cell or number(cell) is not None for cell in sheet.cells(column - 1))
    return len(values) == 1 and all(values) and graded


def _maximum(sheet: Sheet, column: int) -> float:
    cells = sorted(set(sheet.cells(column)))
    values = set(map(number, cells))
    maximum = values.pop()
    if values or not maximum or _THOUSANDS_OR_DECIMALS.fullmatch(cells[0]):
        shown = " and ".join(f'"{printable(cell, 20)}"' for cell in cells[:3])
        raise SetupError(
            f'Its column "{printable(sheet.header[column], 40)}" has {shown}. '
            "Every row needs the same plain number there, such as 100."
        )
    return maximum
