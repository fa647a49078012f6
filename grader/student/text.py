"""Read the kit's text files, and show other people's text safely."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable


def read_text(path: str) -> str:
    """Read a file in UTF-8, UTF-16 or UTF-32, with LF line ends: `read_text("test_cases/p1/1.sol")`."""
    with open(path, "rb") as file:
        return decode_text(file.read())


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a BOM. Any other byte becomes U+FFFD."""
    return with_plain_line_ends(data.decode(json.detect_encoding(data), "replace"))


def with_plain_line_ends(text: str) -> str:
    """End every line in LF, and drop the end-of-file mark that Windows's `copy` appends."""
    return text.removesuffix("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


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


class BadInput(ValueError):
    """A file or an argument cannot be used. The message says why, and no traceback is needed."""
