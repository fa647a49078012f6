"""Read a text file that an instructor saved, and say so where its encoding had to be guessed."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

import chardet

from grader.marking.errors import SetupError
from grader.student.text import printable, with_plain_line_ends

MB = 1_000_000

# What editors and spreadsheets save. With rarer ones to choose from, Western text is misread more often.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ALPHABETS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "mac_roman")
_ENCODINGS = (*_UNICODE, *_ALPHABETS, "gb18030", "cp950", "cp932", "cp949")


class SavedText(NamedTuple):
    text: str  # with LF line ends
    encoding: str
    notes: list[str]  # for the instructor; empty unless the encoding is a guess


def decode_saved(data: bytes, name: str | Path) -> SavedText:
    """Detect the encoding and decode. `name` is what the note calls the file."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"] or "cp1252"  # None for what does not look like text
    text = with_plain_line_ends(data.decode(encoding, "replace"))
    if encoding in _UNICODE or not (accent := re.search(r"[^\x00-\x7f]", text)):
        return SavedText(text, encoding, [])
    before, after = text[: accent.start()].split("\n"), text[accent.start() :].partition("\n")[0]
    note = (
        f"{name} is not Unicode, and was read as {encoding}. Line {len(before)} then has: "
        f"{printable(before[-1][-40:] + after, 80)}\nIf that is wrong, save the file as UTF-8."
    )
    return SavedText(text, encoding, [note])


def read_saved(path: Path, most_bytes: int = 50 * MB) -> str:
    """The file's text. A note on a guessed encoding is logged, and so by default goes to the terminal."""
    saved = decode_saved(read_bytes(path, most_bytes), path)
    for note in saved.notes:
        logging.getLogger("grader").warning(note)
    return saved.text


def read_bytes(path: Path, most: int = 50 * MB) -> bytes:
    """A file's bytes. One of more than `most` is refused without being read whole."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise SetupError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(data) > most:
        raise SetupError(f"{path} is too large: such a file may have at most {most / MB:g} MB.")
    return data
