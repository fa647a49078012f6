"""Read a text file however an editor saved it."""

from __future__ import annotations

import codecs


def read_text(path: str) -> str:
    """The file's text with LF line ends, whether it is UTF-8, UTF-16 or a Windows code page."""
    with open(path, "rb") as file:
        data = file.read()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8").lstrip("\ufeff")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_expected_transcript(path: str) -> str:
    """A .sol file, with the blank lines and trailing spaces that editors add or remove put right."""
    lines = [line.rstrip() for line in read_text(path).split("\n")]
    return "\n".join(line + " " if line.endswith(" moving") else line for line in lines if line)
