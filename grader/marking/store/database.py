"""Everything a results folder remembers, in one SQLite file. Each write is whole or absent."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from grader.marking.errors import SetupError
from grader.marking.store.shapes import Shape
from grader.marking.writing import remove_drafts

FORMAT = 2  # a store may still hold records of format 1, which ledger.py reads too
FILE = "store.sqlite"

Value = TypeVar("Value")


class Store:
    """Records by kind and key. While it is open the folder is locked, until the process ends in any way."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self._folder = folder
        self._turn = threading.Lock()
        if not create and not (folder / FILE).is_file():
            raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not (folder / FILE).exists():
                (folder / FILE).touch(0o600)  # it holds the secret and everyone's work
            self._database = sqlite3.connect(folder / FILE, 0, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise SetupError(f"Cannot write the results to {folder}: {error}.") from None

    def __enter__(self) -> Self:
        try:
            self._execute("PRAGMA locking_mode = EXCLUSIVE")
            self._execute("BEGIN EXCLUSIVE")
            ((found,),) = self._execute("PRAGMA user_version")
            if found > FORMAT:
                raise SetupError(f"{self._folder} was written by a newer pacgrade. Upgrade to open it.")
            self._execute("CREATE TABLE IF NOT EXISTS items (kind, key, data, PRIMARY KEY (kind, key))")
            self._execute(f"PRAGMA user_version = {FORMAT}")
            self._execute("COMMIT")
        except BaseException:
            self._database.close()
            raise
        remove_drafts(self._folder)
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the writes in this block one, with one wait for the disk."""
        self._execute("BEGIN")
        try:
            yield
            self._execute("COMMIT")
        finally:
            self._database.rollback()

    def get(self, kind: str, key: str, shape: Shape[Value]) -> Value | None:
        rows = self._execute("SELECT data FROM items WHERE kind = ? AND key = ?", kind, key)
        return shape.read(json.loads(zlib.decompress(rows[0][0]))) if rows else None

    def put(self, kind: str, key: str, shape: Shape[Value], value: Value) -> None:
        data = zlib.compress(json.dumps(shape.write(value)).encode())
        self._execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", kind, key, data)

    def has(self, kind: str, key: str) -> bool:
        return bool(self._execute("SELECT 1 FROM items WHERE kind = ? AND key = ?", kind, key))

    def _execute(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._turn:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SetupError(f"Another pacgrade is working in {self._folder}. Let it finish.") from None
            raise SetupError(
                f"{self._folder / FILE}: {error}. If the disk is full, make room and give the same command "
                "again: finished work is kept."
            ) from None
