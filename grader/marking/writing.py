"""Write files so that none is ever left half-written, and zips whose bytes depend on their files alone."""

import errno
import io
import os
import stat
import threading
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import psutil

from grader.marking.errors import ReadOnly, SetupError

_DRAFT_SUFFIX = ".pacgrade-draft"
_UNIX = 3
Files = Iterable[tuple[str, str | bytes]]


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666, durable: bool = False) -> None:
    """Write a file in one step. If `durable`, wait for the disk, so that a power cut cannot empty it."""
    with replacing(path, mode) as file:
        file.write(content if isinstance(content, bytes) else encoded(content))
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` when the block ends, so that no reader finds half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as draft, open(draft, "wb", opener=partial(os.open, mode=mode)) as file:
        yield file


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Give the path of a file that replaces `path` when the block ends, by when it must be closed."""
    draft = _draft_of(path)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_writable(folder: Path) -> None:
    """Make a folder if need be. Raises ReadOnly if it takes no new file, which only trying can tell."""
    trial = _draft_of(folder / str(threading.get_ident()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink()
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise read_only(folder) from None
        raise SetupError(f"Cannot write the results to {folder}: {error}.") from None


def read_only(path: Path) -> ReadOnly:
    return ReadOnly(f"{path} is read-only. To change anything, make it writable or work on a copy.")


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}{_DRAFT_SUFFIX}")


def encoded(text: str) -> bytes:
    """Encode as UTF-8, escaping the lone surrogates that students' strings may hold."""
    return text.encode("utf-8", "backslashreplace")


def remove_drafts(folder: Path) -> None:
    """Delete the half-written files left by a run that was killed."""
    for draft in [*folder.glob(f".*{_DRAFT_SUFFIX}"), *folder.glob(f"*/.*{_DRAFT_SUFFIX}")]:
        writer = draft.name.split(".")[-2]
        if not (writer.isdigit() and psutil.pid_exists(int(writer))):
            draft.unlink(missing_ok=True)


def zip_bytes(
    files: Mapping[str, str | bytes], executable: Collection[str] = (), method: int = zipfile.ZIP_DEFLATED
) -> bytes:
    packed = io.BytesIO()
    write_zip(packed, sorted(files.items()), executable, method)
    return packed.getvalue()


def write_zip(
    file: IO[bytes], files: Files, executable: Collection[str] = (), method: int = zipfile.ZIP_DEFLATED
) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files:
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, encoded(content) if isinstance(content, str) else content, method)
