"""Everything a results folder remembers, in one SQLite file. Each write is whole or absent."""

import json
import os
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from pydantic import TypeAdapter

from grader.marking.errors import Damaged, SetupError
from grader.marking.store.migration import upgraded
from grader.marking.store.privacy import check_readable
from grader.marking.writing import check_writable, drafting, read_only
from grader.student.text import printable

FORMAT = 3  # A store may still hold older records, which migration.py reads.
FILE = "store.sqlite"
SECRET_FILE = "secret.txt"
BACKUP = "backup"  # the folder with a second copy of the store and of the decisions
PRIVATE = 0o600  # a store holds the secret and everyone's work
_TABLE = "CREATE TABLE IF NOT EXISTS items (kind, key, data, PRIMARY KEY (kind, key))"
_SECONDS_TO_WAIT = 60  # for another process to end its write
# The last two are given for a table with a changed name, and for a header that forbids writing.
_SIGNS_OF_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_READONLY,
)

Value = TypeVar("Value")
_adapter: Any = cache(TypeAdapter)


class Store:
    """Records by kind and key. With `create`, the store is made, or brought to today's format.

    Raises Damaged rather than give a wrong record or miss one. Each record has zlib's checksum, and each
    key is stored twice, in the table and in its index, which are compared when the store is opened.
    """

    def __init__(self, folder: Path, create: bool = False) -> None:
        self._folder, self._path = folder, folder / FILE
        self._is_writing = create
        self._turn = threading.Lock()
        check_readable(folder, self._path)
        if not create and not self._path.is_file():
            if was_marked(folder):
                raise self.damaged("it is not there")
            raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
        try:
            if not self._path.exists():
                check_writable(folder)
                self._path.touch(PRIVATE)
            self._file = self._path.stat().st_ino
            self._database = sqlite3.connect(
                self._path, timeout=_SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
            )
            self._database.text_factory = lambda text: text.decode(errors="replace")  # as after damage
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
            if self._execute("PRAGMA integrity_check(1)") != [("ok",)]:
                raise self.damaged("its pages or its index do not agree")
            if self._is_writing:
                self._execute(_TABLE)
                self._execute(f"PRAGMA user_version = {FORMAT}")
            stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the writes in this block one, with one wait for the disk."""
        self._execute("BEGIN IMMEDIATE")
        try:
            yield
            self._execute("COMMIT")
        finally:
            self._database.rollback()

    def get(self, kind: str, key: str) -> bytes | None:
        rows = self._execute("SELECT CAST(data AS BLOB) FROM items WHERE kind = ? AND key = ?", kind, key)
        try:
            return zlib.decompress(rows[0][0] or b"") if rows else None
        except zlib.error:
            raise self.damaged(f"a record of the kind '{printable(str(kind))}' fails its checksum") from None

    def put(self, kind: str, key: str, data: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", kind, key, zlib.compress(data))

    def delete(self, kind: str, key: str) -> None:
        self._execute("DELETE FROM items WHERE kind = ? AND key = ?", kind, key)

    def compact(self) -> None:
        """Write the file afresh, so that no free page holds what was deleted."""
        self._execute("VACUUM")

    def records(self) -> set[tuple[str, str]]:
        """The kind and key of each."""
        return set(self._execute("SELECT kind, key FROM items"))

    def check_records(self) -> None:
        """Read every record. Raises Damaged."""
        for kind, key in self.records():
            self.get(kind, key)

    def copy_to(self, path: Path) -> None:
        """Replace another file with this store, in one step. Raises Damaged rather than copy damage."""
        self.check_records()
        path.parent.mkdir(exist_ok=True)
        with drafting(path) as draft:
            self._execute("VACUUM INTO ?", str(draft))
            shutil.copymode(self._path, draft)

    def revision(self, kind: str, key: str) -> object:
        """A value that changes whenever the record is written, and is quick to get."""
        if self._path.stat().st_ino != self._file:
            raise SetupError(f"{self._path} was replaced while it was open. Give the command again.")
        return self._execute("SELECT rowid FROM items WHERE kind = ? AND key = ?", kind, key)

    def has(self, kind: str, key: str) -> bool:
        return bool(self._execute("SELECT 1 FROM items WHERE kind = ? AND key = ?", kind, key))

    def present(self, kind: str, value: Value | None) -> Value:
        if value is None:
            raise self.damaged(f"a record of the kind '{kind}' is missing")
        return value

    def damaged(self, how: str) -> Damaged:
        return Damaged(
            f"{self._path} is damaged: {how}. The secret and the staff's decisions are kept apart from it.\n"
            "Run `pacgrade review DIR --mend`, which puts the backup in its place. "
            "If that does not help, give the `pacgrade mark` command again."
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


class Records(Generic[Value]):
    """A store's records of one kind, as JSON. One that is asked for with [] must be there.

    The keys in a record are the names of its class's fields. So a field that is added needs a default, and
    one that is renamed needs its old name as an alias.
    """

    def __init__(self, store: Store, kind: str, shape: type[Value]) -> None:
        self._store, self._kind = store, kind
        self._shape: TypeAdapter[Value] = _adapter(shape)

    def get(self, key: str) -> Value | None:
        data = json.loads(self._store.get(self._kind, key) or "null", object_hook=upgraded)
        return None if data is None else self._shape.validate_python(data)

    def __getitem__(self, key: str) -> Value:
        return self._store.present(self._kind, self.get(key))

    def __setitem__(self, key: str, value: Value | None) -> None:
        data = None if value is None else self._shape.dump_python(value)
        self._store.put(self._kind, key, json.dumps(data).encode())


def is_results_folder(folder: Path) -> bool:
    """Whether a marking was at least begun in a folder, even if its store has since been lost."""
    return _holds(folder, FILE, SECRET_FILE) or was_marked(folder)


def was_marked(folder: Path) -> bool:
    """Whether a folder shows that it once had a store with a finished marking."""
    return _holds(folder, f"{BACKUP}/{FILE}") or _holds(folder, "results.json", "grades.csv")


def _holds(folder: Path, *names: str) -> bool:
    return all(os.path.isfile(folder / name) for name in names)
