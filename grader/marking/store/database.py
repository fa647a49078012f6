"""Everything a results folder remembers, in one SQLite file. Each write is whole or absent."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from grader.marking.errors import SetupError
from grader.marking.store.locks import locked
from grader.marking.store.shapes import Shape
from grader.marking.writing import remove_drafts

FORMAT = 2  # a store may still hold records of format 1, which ledger.py reads too
FILE = "store.sqlite"
_SECONDS_TO_WAIT = 60  # for another process to end its write

Value = TypeVar("Value")


class Store:
    """Records by kind and key. With `lock`, no other marking can start in the folder while it is open."""

    def __init__(self, folder: Path, create: bool = False, lock: bool = True) -> None:
        self._folder = folder
        self._lock = lock
        self._turn = threading.Lock()
        self._closing = ExitStack()
        if not create and not (folder / FILE).is_file():
            raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not (folder / FILE).exists():
                (folder / FILE).touch(0o600)  # it holds the secret and everyone's work
            self._database = sqlite3.connect(
                folder / FILE, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise SetupError(f"Cannot write the results to {folder}: {error}.") from None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._database.close)
            ((found,),) = self._execute("PRAGMA user_version")
            if found > FORMAT:
                raise SetupError(f"{self._folder} was written by a newer pacgrade. Upgrade to open it.")
            if self._lock:
                stack.enter_context(locked(self._folder, "marking"))
                remove_drafts(self._folder)
            if self._lock or not found:
                self._execute("CREATE TABLE IF NOT EXISTS items (kind, key, data, PRIMARY KEY (kind, key))")
                self._execute(f"PRAGMA user_version = {FORMAT}")
            self._closing = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the writes in this block one, with one wait for the disk."""
        self._execute("BEGIN IMMEDIATE")
        try:
            yield
            self._execute("COMMIT")
        finally:
            self._database.rollback()

    def get(self, kind: str, key: str, shape: Shape[Value]) -> Value | None:
        data = self.get_bytes(kind, key)
        return None if data is None else shape.read(json.loads(data))

    def put(self, kind: str, key: str, shape: Shape[Value], value: Value) -> None:
        self.put_bytes(kind, key, json.dumps(shape.write(value)).encode())

    def get_bytes(self, kind: str, key: str) -> bytes | None:
        rows = self._execute("SELECT data FROM items WHERE kind = ? AND key = ?", kind, key)
        return zlib.decompress(rows[0][0]) if rows else None

    def put_bytes(self, kind: str, key: str, data: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", kind, key, zlib.compress(data))

    def revision(self, kind: str, key: str) -> object:
        """A value that changes whenever the record is written, and is quick to get."""
        return self._execute("SELECT rowid FROM items WHERE kind = ? AND key = ?", kind, key)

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
