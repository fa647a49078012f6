"""Keep a whole second copy of the store, and put it back when the first is damaged."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from grader.marking.errors import Damaged, SetupError
from grader.marking.store.database import BACKUP, FILE, Store, is_results_folder
from grader.marking.store.ledger import Ledger
from grader.marking.store.locks import locked
from grader.marking.store.privacy import keep_private
from grader.marking.writing import remove_drafts


@contextmanager
def open_for_marking(folder: Path) -> Iterator[tuple[Ledger, list[str]]]:
    """Open a folder's store alone, making it if need be. Also gives notes on any damage that was found."""
    with locked(folder, "marking"):
        keep_private(folder, folder / FILE)
        remove_drafts(folder)
        notes = [_put_back(folder)] if _is_damaged(folder) else []
        with Store(folder, create=True) as store:
            yield Ledger(store), notes


def restore(folder: Path) -> list[str]:
    """Put the backup in the place of a damaged store, and say so. Without a sound backup, nothing changes."""
    if not ((folder / FILE).exists() or is_results_folder(folder)):
        raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
    with locked(folder, "marking"):
        if not _is_damaged(folder):
            return []
        if not _is_sound(folder / BACKUP):
            raise SetupError(f"{folder} has no sound backup. Give the `pacgrade mark` command again.")
        return [_put_back(folder)]


def _is_damaged(folder: Path) -> bool:
    with suppress(Damaged), Store(folder, create=True) as store:
        store.check_records()
        return not Ledger(store).marking() and _is_sound(folder / BACKUP)
    return True


def _is_sound(backup: Path) -> bool:
    with suppress(SetupError), Store(backup) as store:
        store.check_records()
        return Ledger(store).marking() is not None
    return False


def _put_back(folder: Path) -> str:
    """Set the damaged store aside. With no sound backup, the marking starts afresh from secret.txt."""
    names = (folder / BACKUP / f"damaged-{number}.sqlite" for number in count(1))
    aside = next(name for name in names if not name.exists())
    aside.parent.mkdir(exist_ok=True)
    (folder / FILE).replace(aside)
    note = f"{FILE} was damaged, and is now {BACKUP}/{aside.name}."
    if not _is_sound(folder / BACKUP):
        return f"{note} There was no sound backup, so give any resubmission to `pacgrade remark` again."
    shutil.copy(folder / BACKUP / FILE, folder / FILE)
    return f"{note} The backup was put in its place."
