"""Let one writer at a time do a job in a results folder. Reading takes no lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.marking.errors import SetupError

_SECONDS_TO_WAIT = {"marking": 0, "decisions": 30, "reports": 600}


@contextmanager
def locked(folder: Path, job: str) -> Iterator[None]:
    """Hold a job's lock. It is SQLite's on an empty file, so it ends with the process on any system."""
    try:
        database = sqlite3.connect(folder / f".{job}.lock", _SECONDS_TO_WAIT[job], isolation_level=None)
    except sqlite3.Error:
        raise SetupError(f"Cannot write to {folder}. Is it read-only?") from None
    with closing(database):
        try:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SetupError(f"Another pacgrade is working in {folder}. Let it finish.") from None
            raise SetupError(f"Cannot write to {folder}: {error}.") from None
        yield
