"""Everything a results folder remembers, in one SQLite file. Each write is whole or absent."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from grader.marking.errors import Damaged, SetupError
from grader.marking.store.locks import locked
from grader.marking.store.shapes import Shape
from grader.marking.writing import check_writable, read_only
from grader.student.text import printable

FORMAT = 2  # a store may still hold records of format 1, which ledger.py reads too
FILE = "store.sqlite"
SECRET_FILE = "secret.txt"
BACKUP = "backup"  # the folder with second copies of what cannot be made again
PRIVATE = 0o600  # a store holds the secret and everyone's work
TABLE = "CREATE TABLE IF NOT EXISTS items (kind, key, data, PRIMARY KEY (kind, key))"
INSERT = "INSERT OR REPLACE INTO items VALUES (?, ?, ?)"
_SECONDS_TO_WAIT = 60  # for another process to end its write
# The last two are given for a table with a changed name, and for a header that forbids writing.
_SIGNS_OF_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_READONLY,
)

Value = TypeVar("Value")


class Store:
    """Records by kind and key. With `lock`, no other marking can start in the folder while it is open.

    Raises Damaged rather than give a wrong record or miss one. Each record has zlib's checksum, and each
    key is stored twice, in the table and in its index, which are compared when the store is opened.
    """

    def __init__(self, folder: Path, create: bool = False, lock: bool = True) -> None:
        self._folder, self._path = folder, folder / FILE
        self._lock, self._is_writing = lock, lock or create
        self._turn = threading.Lock()
        self._closing = ExitStack()
        if not create and not self._path.is_file():
            if was_marked(folder):
                raise self.damaged("it is not there")
            raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
        try:
            if not self._path.exists():
                check_writable(folder)
                self._path.touch(PRIVATE)
            self._file = self._path.stat().st_ino
            self._database = connect(self._path)
        except (OSError, sqlite3.Error) as error:
            raise SetupError(f"Cannot open {self._path}: {error}.") from None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._database.close)
            ((found,),) = self._execute("PRAGMA user_version")
            if found > FORMAT:
                raise SetupError(
                    f"{self._folder} was written by a newer pacgrade. Upgrade to open it. If there is none, "
                    f"{FILE} is damaged: move it away, and give the `pacgrade mark` command again."
                )
            if self._lock:
                stack.enter_context(locked(self._folder, "marking"))
            if self._execute("PRAGMA integrity_check(1)") != [("ok",)]:
                raise self.damaged("its pages or its index do not agree")
            if self._is_writing:
                self._execute(TABLE)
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
        rows = self._execute("SELECT CAST(data AS BLOB) FROM items WHERE kind = ? AND key = ?", kind, key)
        if rows and (data := unpacked(rows[0][0])) is None:
            raise self.damaged(f"a record of the kind '{kind}' fails its checksum")
        return data if rows else None

    def put_bytes(self, kind: str, key: str, data: bytes) -> None:
        self._execute(INSERT, kind, key, zlib.compress(data))

    def remove(self, kind: str, key: str) -> None:
        self._execute("DELETE FROM items WHERE kind = ? AND key = ?", kind, key)

    def keys_of(self, kind: str) -> list[str]:
        return [key for (key,) in self._execute("SELECT key FROM items WHERE kind = ?", kind)]

    def check_records(self) -> None:
        """Read every record. Raises Damaged."""
        for kind, key in self._execute("SELECT kind, key FROM items"):
            self.get_bytes(kind, key)

    def revision(self, kind: str, key: str) -> object:
        """A value that changes whenever the record is written, and is quick to get."""
        if self._path.stat().st_ino != self._file:
            raise SetupError(f"{self._path} was replaced while it was open. Give the command again.")
        return self._execute("SELECT rowid FROM items WHERE kind = ? AND key = ?", kind, key)

    def has(self, kind: str, key: str) -> bool:
        return bool(self._execute("SELECT 1 FROM items WHERE kind = ? AND key = ?", kind, key))

    def damaged(self, how: str) -> Damaged:
        return Damaged(
            f"{self._path} is damaged: {how}. The secret and the staff's decisions are kept apart from it.\n"
            "Run `pacgrade review DIR --mend`, or give the `pacgrade mark` command again. Either keeps what "
            "is whole. If students' files were lost, only `mark` can run the rest again."
        )

    def _execute(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._turn:
                return self._database.execute(statement, values).fetchall()
        except UnicodeDecodeError:  # SQLite's message quotes the damage
            raise self.damaged("its table cannot be read") from None
        except sqlite3.Error as error:
            raise self._explained(error) from None

    def _explained(self, error: sqlite3.Error) -> SetupError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # without the extended part
        if code == sqlite3.SQLITE_BUSY:
            return SetupError(f"Another pacgrade is working in {self._folder}. Let it finish.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            check_writable(self._folder)
            if not os.access(self._path, os.W_OK):
                return read_only(self._path)
        if code in _SIGNS_OF_DAMAGE:
            return self.damaged(printable(str(error), 80))
        return SetupError(
            f"{self._path}: {error}. If the disk is full, make room and give the same command "
            "again: finished work is kept."
        )


def was_marked(folder: Path) -> bool:
    """Whether a folder shows that it once had a store with a finished marking."""
    return (folder / BACKUP / FILE).is_file() or all(
        (folder / name).is_file() for name in (SECRET_FILE, "results.json")
    )


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False)
    database.text_factory = lambda text: text.decode(errors="replace")  # a damaged key is still a key
    return database


def unpacked(stored: bytes | None) -> bytes | None:
    """A record's data. None if it is damaged."""
    with suppress(zlib.error):
        return zlib.decompress(stored or b"")
    return None
