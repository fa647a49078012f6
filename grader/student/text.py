"""Read a text file however an editor saved it."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable

_END_OF_FILE_MARK = "\x1a"  # which Windows's `copy` appends


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        return decode_text(file.read())


def decode_text(data: bytes) -> str:
    """The text with LF line ends, whether it is UTF-8, UTF-16, UTF-32 or a Windows code page."""
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide, "replace") if wide else data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    text = text.lstrip("\ufeff").removesuffix(_END_OF_FILE_MARK)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    """By the byte order mark or, without one, by the zero half of a first character that is ASCII."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:2] == b"\0":
        return "utf-16-le"
    if data.startswith(codecs.BOM_UTF16_BE) or data[:1] == b"\0":
        return "utf-16-be"
    return None


def printable(text: str, longest: int = 200) -> str:
    """One line of someone else's text, with control characters escaped."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:longest])
    return shown + ("..." if len(text) > longest else "")


def read_files(folder: str, names: Iterable[str]) -> dict[str, bytes]:
    files = {}
    for name in names:
        if os.path.isfile(path := os.path.join(folder, name)):
            with open(path, "rb") as file:
                files[name] = file.read()
    return files
