"""Let one writer at a time do a job in a results folder. Reading takes no lock."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.writing import check_writable, read_only

_SECONDS_TO_WAIT = {"marking": 0, "decisions": 30, "reports": 600}


def lock_file(folder: Path, job: str) -> Path:
    """The path of a job's lock. Raises ReadOnly if the job cannot be done in this folder."""
    check_writable(folder)
    path = folder / f".{job}.lock"
    if path.exists() and not os.access(path, os.W_OK):  # SQLite would open it, and lock nothing
        raise read_only(path)
    return path


@contextmanager
def locked(folder: Path, job: str) -> Iterator[None]:
    """Hold a job's lock. It is SQLite's on an empty file, so it ends with the process on any system."""
    try:
        database = sqlite3.connect(
            lock_file(folder, job), timeout=_SECONDS_TO_WAIT[job], isolation_level=None
        )
    except sqlite3.Error as error:
        raise SetupError(f"Cannot write to {folder}: {error}.") from None
    with closing(database):
        try:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SetupError(f"Another pacgrade is working in {folder}. Let it finish.") from None
            raise SetupError(f"Cannot write to {folder}: {error}.") from None
        yield
