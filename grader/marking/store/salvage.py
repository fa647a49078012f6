"""Get the whole records out of a damaged store, and write records as a new one."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from grader.marking.errors import SetupError
from grader.marking.store.database import FORMAT, INSERT, PRIVATE, TABLE, connect, unpacked
from grader.marking.store.ledger import Name
from grader.marking.writing import drafting

Record = tuple[str, str, bytes]  # its kind, key and data
_UNREADABLE = sqlite3.Error, UnicodeDecodeError


def salvage(path: Path, lost: set[Name]) -> Iterator[Record]:
    """Yield each record that passes its checksum, unless the index has it under another name.

    The names of the others are added to `lost`, as far as they can be read.
    """
    if not path.is_file():
        return
    with closing(connect(path)) as database:

        def rows(statement: str, *values: object) -> Iterator[Any]:
            with suppress(*_UNREADABLE):
                yield from database.execute(statement, values)

        list(rows("PRAGMA writable_schema = ON"))  # with which SQLite opens a file that was cut short
        indexed = set(rows("SELECT rowid, kind, key FROM items INDEXED BY sqlite_autoindex_items_1"))
        known = {row for row, _, _ in indexed if isinstance(row, int)}
        in_table = {row for (row,) in rows("SELECT rowid FROM items NOT INDEXED")}
        whole = set()
        for row in sorted(known | in_table):
            for kind, key, packed in rows(
                "SELECT kind, key, CAST(data AS BLOB) FROM items WHERE rowid = ?", row
            ):
                is_named_alike = (row, kind, key) in indexed or row not in known
                if is_named_alike and (data := unpacked(packed)) is not None:
                    whole.add((kind, key))
                    yield kind, key, data
        lost |= {(str(kind), str(key)) for _, kind, key in indexed} - whole


def write_store(path: Path, records: Iterable[Record]) -> None:
    """Write a store in one step. Of two records with one name, the later stays."""
    path.parent.mkdir(exist_ok=True)
    try:
        with drafting(path) as draft:
            draft.touch(PRIVATE)
            with closing(connect(draft)) as database:
                database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA user_version = {FORMAT}; {TABLE}")
                database.execute("BEGIN")
                database.executemany(
                    INSERT, ((kind, key, zlib.compress(data)) for kind, key, data in records)
                )
                database.execute("COMMIT")
    except sqlite3.Error as error:
        raise SetupError(f"Cannot write {path}: {error}.") from None
