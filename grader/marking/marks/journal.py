"""Read overrides.toml, and add to it. It is kept apart from the verdicts, and so survives re-marking."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tomli_w

from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Decision, Decisions, DecisionsFile, Override
from grader.marking.saved_text import MB, SavedText, decode_saved, read_bytes
from grader.marking.settings import parse_toml
from grader.marking.store.copies import read_copy, write_copy
from grader.marking.store.database import BACKUP
from grader.marking.store.locks import locked
from grader.marking.writing import write_atomically
from grader.student.text import printable

FILE = "overrides.toml"
IF_MEANT = "If the change is meant, run `pacgrade review DIR --accept-edits`."
_MOST_BYTES = 20 * MB  # some 50,000 decisions
_MOST_NAMED = 10
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")

_HEADING = b"""\
# The decisions of the staff. An entry that you type replaces those above it for the same student and problem.
# You may edit or delete entries; `pacgrade review DIR --accept-edits` then brings the results up to date.
format = 3
"""
_TABLES = list(DecisionsFile.model_fields)[1:]
_INLINE_TABLE = re.compile(rf"""^\s*["']?({"|".join(_TABLES)})["']?\s*=""", re.MULTILINE)


class Journal:
    """A folder's decisions. The file is parsed again only when someone else has changed it.

    Damage can look like an edit, so a copy keeps every entry until a person accepts that it is gone.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._copy = folder / FILE, folder / BACKUP / FILE
        self._data: bytes | None = None
        self._text = ""
        self._stamp: object = None
        self._decisions = Decisions()
        self._encoding = "ascii"
        self.notes: list[str] = []  # on a guessed encoding

    def read(self) -> Decisions:
        """The decisions as they now stand: the same object, unless someone else has changed the file."""
        if (stamp := self._look()) != self._stamp:
            self._load()
            self._stamp = stamp
        return self._decisions

    @contextmanager
    def adding(self) -> Iterator[list[Decision]]:
        """Give a list for new entries, which are saved together or not at all. Other writers wait."""
        with locked(self._path.parent, "decisions"):
            self._load()
            entries: list[Decision] = []
            yield entries
            if entries:
                self._append(entries)

    def check(self) -> bool:
        """Raises SetupError if the copy has entries that the file has not. False if there is no copy."""
        copied = read_copy(self._copy)  # This is read first, since a decision reaches the file before it.
        self.read()
        if copied is None or f"{self._text}\n".startswith(copied):
            return copied is not None
        now, then = (self._entries(SavedText(text, "utf-8", [])) for text in (self._text, copied))
        kept = {each.model_dump_json() for each in now}
        if gone := [each for each in then if each.model_dump_json() not in kept]:
            lines = [
                f"{self._path} has changed or lost {len(gone)} of its decisions, so no marks are written:",
                *(printable(f"  {each.about or 'everyone'}, {each}") for each in gone[:_MOST_NAMED]),
                f"To restore them, put {self._copy} in its place. {IF_MEANT}",
            ]
            raise SetupError("\n".join(lines))
        return True

    def keep_copy(self, accept_edits: bool = False) -> None:
        """Bring the copy up to date. It loses an entry only if that is accepted."""
        with locked(self._path.parent, "decisions"):
            self._load()
            if not accept_edits:
                self.check()
            if (text := self._text.removesuffix("\n") + "\n") != read_copy(self._copy):
                write_copy(self._copy, text)

    def rewrite(self, entries: list[Decision]) -> None:
        """Write the file afresh, as when a student is erased. The caller holds the lock on the decisions.

        The copy goes first, so that if this is interrupted, what it removes is not taken for damage.
        """
        self._copy.unlink(missing_ok=True)
        if self._path.exists():
            text = "".join(map(_as_toml, entries))
            write_atomically(self._path, _HEADING + text.encode(), durable=True)

    def _look(self) -> object:
        with suppress(FileNotFoundError):
            status = self._path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return ()

    def _load(self) -> None:
        data = read_bytes(self._path, _MOST_BYTES) if self._path.exists() else _HEADING
        if data != self._data:
            saved = decode_saved(data, FILE)
            self._decisions = Decisions(self._entries(saved))
            self._data, self._text, self._encoding, self.notes = data, *saved

    def _append(self, entries: list[Decision]) -> None:
        """Add to the end of the file, and leave its own bytes as they are."""
        if self._encoding not in _UTF_8 or _INLINE_TABLE.search(self._text):
            raise SetupError(
                f"Nothing was added to {self._path}. Save it as UTF-8, with each entry under a line such as "
                "[[override]], and try again."
            )
        text = "".join(map(_as_toml, entries))
        data = (self._data or b"") + text.encode()
        if len(data) > _MOST_BYTES:
            raise SetupError(
                f"Nothing was added to {self._path}: it may have at most {_MOST_BYTES // MB} MB."
            )
        write_atomically(self._path, data, durable=True)
        self._data, self._text, self._stamp = data, self._text + text, self._look()
        for entry in entries:
            self._decisions.add(entry)
        if (copied := read_copy(self._copy)) and not _INLINE_TABLE.search(copied):
            with suppress(OSError):  # The decision is saved, and the copy will catch up.
                write_copy(self._copy, copied + text)

    def _entries(self, saved: SavedText) -> list[Decision]:
        try:
            file = parse_toml(saved.text, self._path, DecisionsFile)
        except SetupError as error:
            way_back = [f"If it is damaged, put {self._copy} in its place."] if read_copy(self._copy) else []
            raise SetupError("\n".join([str(error), *saved.notes, *way_back])) from None
        return [entry for table in _TABLES for entry in getattr(file, table)]


def _as_toml(entry: Decision) -> str:
    values = entry.content | entry.model_dump(include=set(Decision.model_fields), exclude_defaults=True)
    values.pop("edits", None)
    edits = entry.edits if isinstance(entry, Override) else []
    tables = [(entry.table, values), *((f"{entry.table}.edits", vars(edit)) for edit in edits)]
    return "".join(f"\n[[{name}]]\n{tomli_w.dumps(keys)}" for name, keys in tables)
