"""Read a CSV file however a spreadsheet saved it, and read and write the numbers in its cells."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from grader.marking.errors import SetupError
from grader.marking.saved_text import MB, decode_saved, read_bytes
from grader.student.text import printable

_MOST_BYTES = 20 * MB
_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"[0-9]{1,9}(?:[.,][0-9]{1,15})?(?:[Ee][+-]?0?[0-9])?")

csv.field_size_limit(_MOST_BYTES)  # a cell can hold a student's whole online text


@dataclass(frozen=True)
class Sheet:
    """A table whose rows are all as long as its header. Cells have no space around them."""

    header: list[str]
    rows: list[list[str]]

    def column(self, *names: str) -> int | None:
        wanted = {name.casefold() for name in names}
        return next((index for index, name in enumerate(self.header) if name.casefold() in wanted), None)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]


# Given a file's rows, the place of the header among them, or None if there is none.
FindHeader = Callable[[list[list[str]]], int | None]
Parsed = TypeVar("Parsed")


def read_sheet(path: Path, kind: str, parse: Callable[[str], Parsed]) -> tuple[Parsed, list[str]]:
    """Decode a file and parse it. Also returns notes on its encoding. `kind` is what an error calls it."""
    data = read_bytes(path, _MOST_BYTES)
    if data.startswith(_WORKBOOKS):
        raise SetupError(f'{path} is a workbook or a zip, not a CSV file. Save the {kind} as "CSV UTF-8".')
    text, _, notes = decode_saved(data, path.name)
    try:
        return parse(text), notes
    except SetupError as error:
        raise SetupError("\n".join([f"The {kind} {path} cannot be used. {error}", *notes])) from None


def parse_sheet(text: str, find_header: FindHeader) -> Sheet | None:
    """Cut text into a table, by the separator that fits best. None if no header is found.

    csv.Sniffer and clevercsv go by all the rows, and title rows or punctuation in comments mislead them.
    """
    text = text.replace("\0", "").lstrip("\ufeff")
    tables = [*(_rows(text, separator) for separator in _SEPARATORS), _rows(_unquoted_lines(text), ",")]
    sheets = (rows[start:] for rows in tables if (start := find_header(rows)) is not None)
    # The right separator cuts the header, and then the rest, into most cells.
    best = max(sheets, key=lambda rows: (len(rows[0]), sum(map(len, rows))), default=None)
    return _squared(best) if best else None


def number(cell: str) -> float | None:
    """Read a number with a decimal point or comma, or as 2E+00. No platform writes a thousands separator."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def scaled(total: float, out_of: float, maximum: float) -> str:
    """Scale a mark to `maximum`, with a point and up to five decimals. Moodle misreads `87,5` and `1e-05`."""
    whole, _, decimals = f"{max(0, total / out_of * maximum if out_of else 0):.5f}".partition(".")
    return f"{whole}.{decimals.rstrip('0'):0<2}"


def _rows(text: str, separator: str) -> list[list[str]]:
    """The rows that are not empty. A spreadsheet may save a million that are."""
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [list(map(_trimmed, row)) for row in rows if "".join(row).strip(f"{_SEPARATORS} \t\n\xa0")]


def _unquoted_lines(text: str) -> str:
    """Undo a spreadsheet's saving of each whole line as one cell. Empty if that did not happen."""
    with suppress(csv.Error):
        rows = partial(csv.reader, delimiter=";", strict=True)
        if not any(any(row[1:]) for row in rows(io.StringIO(text))):
            return "\n".join(row[0] for row in rows(io.StringIO(text)) if row)
    return ""


def _trimmed(cell: str) -> str:
    """Strip a cell's spaces, unless it is Moodle's Status, which ends in " - " and goes back as it came."""
    return cell if cell.endswith(" - ") else cell.strip()


def _squared(rows: list[list[str]]) -> Sheet:
    header, *rest = rows
    named = [index for index, name in enumerate(header) if name]
    for row in rest:
        if any(row[len(header) :]):
            raise SetupError(
                f"The row that starts {printable(', '.join(row[:2]), 60)} has more cells than the header. "
                "A quote may be missing, or a decimal comma may have split a number."
            )
    cells = [[row[index] if index < len(row) else "" for index in named] for row in rest]
    return Sheet([header[index] for index in named], cells)
