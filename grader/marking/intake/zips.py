"""Open a stranger's zip as a folder. Nothing is extracted under a name that the zip chose."""

import io
import re
import stat
import struct
import unicodedata
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

from grader.marking.intake.limits import Budget, Limit, Unreadable
from grader.marking.intake.tree import LINK, File, Folder, Node
from grader.student.text import printable

OUTSIDE = ".."  # the name given to any folder that lies outside the zip

_NOT_ZIPS = {b"Rar!": "rar", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip", b"BZh": "bzip2", b"\xfd7zXZ": "xz"}
_TAR_MARK = slice(257, 262)
_ENTRY_MARK = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError, OverflowError)


@contextmanager
def plain_causes() -> Iterator[None]:
    """Turn whatever reading a bad file raises into Unreadable."""
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"the zip is damaged ({printable(str(error), 80) or 'it ends early'})") from None
    except OSError as error:
        raise Unreadable(printable(error.strerror or str(error)).lower()) from None


def open_zip(name: str, stream: IO[bytes], budget: Budget) -> Folder:
    """Open a zip as a folder, which can be read for as long as `stream` is open."""
    metered = _Metered(stream, budget)
    with plain_causes(), warnings.catch_warnings(action="ignore"):
        if not zipfile.is_zipfile(stream):
            raise Unreadable(_what_instead(stream))
        archive = zipfile.ZipFile(metered)
    metered.budget = None
    entries = archive.infolist()
    for entry in entries:
        entry.filename = _tidy_path(entry)  # zipfile itself goes by orig_filename
    return Folder(name, partial(_children, archive, entries, 0), archive.comment.decode("ascii", "replace"))


class _Metered(io.BufferedIOBase):
    """A stream that charges the budget for a zip's index and entries, before zipfile loads them all."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream = stream
        self.budget: Budget | None = budget

    def read(self, size: int | None = -1) -> bytes:
        if self.budget is None or size is None or size < 0:  # "All" is only ever the last 64 kB.
            return self._stream.read(-1 if size is None else size)
        self.budget.spend(Limit.INDEX_BYTES, size)
        data = self._stream.read(size)
        self.budget.spend(Limit.ENTRIES, data.count(_ENTRY_MARK))
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def seekable(self) -> bool:
        return True


def _what_instead(stream: IO[bytes]) -> str:
    stream.seek(0)
    start = stream.read(_TAR_MARK.stop)
    kinds = [kind for mark, kind in _NOT_ZIPS.items() if start.startswith(mark)]
    if kinds or start[_TAR_MARK] == b"ustar":
        return f"it is a {kinds[0] if kinds else 'tar'} archive, not a zip"
    if start.startswith(b"PK"):
        return "the zip is damaged (its end is missing)"
    return "it is not a zip" if start else "it is an empty file"


def _tidy_path(entry: zipfile.ZipInfo) -> str:
    """An entry's path with single forward slashes, and one at the end of a folder."""
    path = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()  # macOS writes UTF-8 without saying so
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if parts and _ABSOLUTE.match(path):
        parts.insert(0, OUTSIDE)
    return "/".join(parts) + ("/" if parts and path.endswith("/") else "")


def _children(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo], start: int) -> list[Node]:
    """List one folder of a zip. `entries` all lie in it, and their first `start` characters are its path."""
    children: list[Node] = []
    folders = defaultdict(list)
    for entry in entries:
        end = entry.filename.find("/", start)
        if end >= 0:
            folders[entry.filename[start:end]].append(entry)
        elif name := entry.filename[start:]:
            size = max(entry.file_size, entry.compress_size)  # zipfile reads no further than it is told
            fault = LINK if stat.S_ISLNK(entry.external_attr >> 16) else ""
            children.append(File(name, size, partial(_open, archive, entry), entry.date_time, fault))
    for name, inside in folders.items():
        children.append(Folder(name, partial(_children, archive, inside, start + len(name) + 1)))
    return sorted(children, key=lambda child: child.name)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable("the zip has a password")
    # For bzip2 and LZMA, zipfile puts no bound on what one read unpacks.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = {9: "Deflate64", 12: "bzip2", 14: "LZMA"}.get(entry.compress_type, "an unusual method")
        raise Unreadable(f"the zip is compressed with {method}, not the usual Deflate")
    return archive.open(entry)
