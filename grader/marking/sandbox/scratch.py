"""The folder in which one child runs. Whatever the child leaves there is treated as hostile."""

import contextlib
import errno
import os
import platform
import re
import stat
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import psutil

from grader.student.core.hashing import digest

_MOST_FILES = 1000  # each is charged at least this share of the limit, so that measuring stays quick
_PID_NAMESPACE = "/proc/self/ns/pid"
_FAULTS_OF_THE_MACHINE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENFILE, errno.EROFS)


class Scratch:
    def __init__(self, files: Mapping[str, bytes], limit_bytes: int) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_prefix(tempfile.gettempdir()))).resolve()
        self._limit_bytes = limit_bytes
        try:
            for name, source in files.items():
                self._write(name, source)
        except OSError:
            self.remove()
            raise
        self._bytes_at_start = self._measure(enough=float("inf"))

    def bytes_written(self) -> int:
        """How much the child has added to the folder. Counting stops soon after the limit."""
        return self._measure(self._bytes_at_start + self._limit_bytes) - self._bytes_at_start

    def remove(self) -> None:
        _remove(self.path)

    def _write(self, name: str, source: bytes) -> None:
        """Write one file. One whose name this system cannot hold is left out: it could not be imported."""
        try:
            path = (self.path / name).resolve()
            if path.is_relative_to(self.path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(source)
        except (OSError, ValueError, RecursionError) as error:
            if getattr(error, "errno", None) in _FAULTS_OF_THE_MACHINE:
                raise

    def _measure(self, enough: float) -> int:
        least = self._limit_bytes // _MOST_FILES
        total, folders = 0, [str(self.path)]
        while folders and total <= enough:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        with contextlib.suppress(FileNotFoundError):
                            total += max(least, entry.stat(follow_symlinks=False).st_size)
                            folders += [entry.path] if _is_folder(entry) else []
                        if total > enough:
                            break
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if error.errno in _FAULTS_OF_THE_MACHINE:
                    raise
                total += self._limit_bytes  # a folder that cannot be looked into could hold anything
        return total


@cache
def _prefix(temporary: str) -> str:
    """Name this process's folders, and first remove those of any marker that was killed on this machine."""
    namespace = os.readlink(_PID_NAMESPACE) if os.path.islink(_PID_NAMESPACE) else ""
    machine = f"pacgrade-{digest(platform.node(), namespace)[:8]}-"  # containers can share the folder
    with os.scandir(temporary) as entries:
        for entry in entries:
            with contextlib.suppress(OSError):
                owner = re.match(machine + r"([0-9]{1,9})-", entry.name)
                if owner and _is_folder(entry) and _is_ours(entry) and not psutil.pid_exists(int(owner[1])):
                    _remove(Path(entry))
    return f"{machine}{os.getpid()}-"


def _is_ours(entry: os.DirEntry[str]) -> bool:
    return sys.platform == "win32" or entry.stat(follow_symlinks=False).st_uid == os.getuid()


def _remove(top: Path) -> None:
    """Delete a folder. Subfolders are first moved to the top: they may nest past any path's length."""
    with contextlib.suppress(OSError):
        top.chmod(0o700)
        folders = [str(top)]
        while folders:
            folder = folders.pop()
            for entry in list(os.scandir(folder)):
                if not _is_folder(entry):
                    os.unlink(entry)
                    continue
                os.chmod(entry, 0o700)
                folders.append(str(top / os.urandom(16).hex()))
                os.rename(entry, folders[-1])
            if folder != str(top):
                os.rmdir(folder)
        top.rmdir()


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Whether this is a real folder, and not a link to one or a junction on Windows."""
    status = entry.stat(follow_symlinks=False)
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0)
