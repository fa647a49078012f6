"""The folder in which one child runs. Whatever the child leaves there is treated as hostile."""

import contextlib
import errno
import os
import stat
import tempfile
from collections.abc import Mapping
from pathlib import Path

_MOST_FILES = 1000  # each is charged at least this share of the limit, so that measuring stays quick
_FAULTS_OF_THE_MACHINE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENFILE, errno.EROFS)


class Scratch:
    def __init__(self, files: Mapping[str, bytes], limit_bytes: int) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="pacgrade-")).resolve()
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
        """Delete the folder. Subfolders are first moved to the top: they may nest past any path's length."""
        with contextlib.suppress(OSError):
            self.path.chmod(0o700)
            folders = [str(self.path)]
            while folders:
                folder = folders.pop()
                for entry in list(os.scandir(folder)):
                    if not _is_folder(entry):
                        os.unlink(entry)
                        continue
                    os.chmod(entry, 0o700)
                    folders.append(str(self.path / os.urandom(16).hex()))
                    os.rename(entry, folders[-1])
                if folder != str(self.path):
                    os.rmdir(folder)
            self.path.rmdir()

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


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Whether this is a real folder, and not a link to one or a junction on Windows."""
    status = entry.stat(follow_symlinks=False)
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", 0)
