"""Keep a second copy of the records that cannot be made again, and rebuild a store that is damaged."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from grader.marking.errors import Damaged
from grader.marking.store.database import BACKUP, FILE, Store, was_marked
from grader.marking.store.ledger import Ledger, Name, Resubmission
from grader.marking.store.locks import locked
from grader.marking.store.salvage import Record, salvage, write_store
from grader.marking.writing import remove_drafts

_MOST_NAMED = 10


@contextmanager
def open_for_marking(folder: Path) -> Iterator[Ledger]:
    """Open a folder's store, alone, making or rebuilding it if need be. See `Ledger.damage`."""
    with locked(folder, "marking"):
        remove_drafts(folder)
        if _is_damaged(folder):
            _rebuild(folder)
        with Store(folder, create=True, lock=False) as store:
            yield Ledger(store)


def back_up(ledger: Ledger, folder: Path) -> None:
    write_store(folder / BACKUP / FILE, ledger.irreplaceable())


def _is_damaged(folder: Path) -> bool:
    with suppress(Damaged), Store(folder, create=True, lock=False) as store:
        store.check_records()
        ledger = Ledger(store)
        marking = ledger.marking()
        return not ledger.damage() and bool(ledger.lacking(marking) if marking else was_marked(folder))
    return True


def _rebuild(folder: Path) -> None:
    """Replace the store with its whole records and the backup's, and note in it what was lost."""
    path, lost = folder / FILE, set[Name]()
    names = (folder / BACKUP / f"damaged-{number}.sqlite" for number in count(1))
    kept = next(name for name in names if not name.exists())
    kept.parent.mkdir(exist_ok=True)
    shutil.copy(path, kept)
    heading = f"{FILE} was damaged, and has been rebuilt. What was found is kept as {BACKUP}/{kept.name}."

    def records() -> Iterator[Record]:
        yield from salvage(folder / BACKUP / FILE, set())
        yield from salvage(path, lost)
        yield Ledger.record_of_damage([heading])

    write_store(path, records())
    with Store(folder, create=True, lock=False) as store:
        ledger = Ledger(store)
        if marking := ledger.marking():
            lost |= ledger.lacking(marking)
        notes = [heading, *_on_losses(ledger, lost), *_settle_resubmissions(store, ledger)]
        for key in set(store.keys_of("verdict")).difference(store.keys_of("calls")):
            store.remove("verdict", key)  # so that its job runs again
        if not marking:
            notes.append("The last marking's options were lost with it. Check that you gave the same.")
        ledger.keep_damage(notes)


def _on_losses(ledger: Ledger, lost: set[Name]) -> list[str]:
    named = ledger.in_words(lost)
    more = f"; and {len(named) - _MOST_NAMED:,} more" if named[_MOST_NAMED:] else ""
    return [f"The damage was in: {'; '.join(named[:_MOST_NAMED])}{more}."] if named else []


def _settle_resubmissions(store: Store, ledger: Ledger) -> Iterator[str]:
    """Restore the resubmissions that the marking remembers, and name those whose files are gone."""
    for entry in marking.entries if (marking := ledger.marking()) else ():
        if entry.work != entry.downloaded and not ledger.resubmission(entry.submission.id):
            findings = entry.submission.findings[1:]  # the first is added at each marking
            ledger.keep_resubmission(
                entry.submission.id, Resubmission(entry.work, entry.downloaded, findings)
            )
    for id in store.keys_of("resubmission"):
        if (sent := ledger.resubmission(id)) and not all(store.has(*name) for name in sent.records()):
            store.remove("resubmission", id)
            yield f"The resubmission of {id} is lost. Give it again: pacgrade remark DIR {id} --files PATH"
