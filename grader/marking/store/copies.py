"""Second copies of text files, each with a checksum, so that it is known which of two is as written."""

import zlib
from contextlib import suppress
from pathlib import Path

from grader.marking.writing import encoded, write_atomically


def write_copy(path: Path, text: str) -> None:
    write_atomically(path, _heading(encoded(text)) + encoded(text))


def read_copy(path: Path) -> str | None:
    """The text that was written. None if the copy is missing or has changed."""
    with suppress(OSError):
        heading, _, data = path.read_bytes().partition(b"\n")
        if heading + b"\n" == _heading(data):
            return data.decode()
    return None


def _heading(data: bytes) -> bytes:
    return f"# A copy, kept by pacgrade against damage. Format 1, checksum {zlib.crc32(data):08x}.\n".encode()
