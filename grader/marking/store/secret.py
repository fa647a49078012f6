"""A folder's secret, which draws its hidden cases. It never changes, so all students meet the same ones."""

import secrets
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.store.database import PRIVATE, SECRET_FILE, was_marked
from grader.marking.store.ledger import Ledger
from grader.marking.writing import write_atomically
from grader.student.core.hashing import is_for_practice
from grader.student.text import read_text


def course_secret(ledger: Ledger, folder: Path, given: str | None, practice: bool | None) -> str:
    """Get the folder's secret, or set it if it has none. Raises SetupError if the options call for another.

    A practice round ignores `given`. Feedback shows seeds that come from the secret, so one that was derived
    from the final secret would let a student test guesses at that.
    """
    if given is not None and not (given := given.strip()):
        raise SetupError("--secret is empty.")
    copy = folder / SECRET_FILE
    secret = ledger.secret() or (read_text(str(copy)).strip() if copy.is_file() else "")
    secret = secret or _new_secret(folder, given, practice)
    ledger.keep_secret(secret)
    write_atomically(copy, secret + "\n", mode=PRIVATE)
    if practice not in (None, is_for_practice(secret)):
        held, wanted = ("a final marking", "practice") if practice else ("a practice round", "the final one")
        raise SetupError(f"{folder} holds {held}, and always will. For {wanted}, choose another --out.")
    if given not in (None, secret) and not is_for_practice(secret):
        raise SetupError(
            f"{folder} was marked with another secret, which is in {copy}. "
            "Leave out --secret to use that one, or choose another --out."
        )
    return secret


def _new_secret(folder: Path, given: str | None, practice: bool | None) -> str:
    if was_marked(folder) and (practice or not given):
        raise SetupError(
            f"The secret was lost with {folder}'s store, and there is no {SECRET_FILE}. Give the `pacgrade "
            "mark` command again with --secret, or for practice with another --out. A new secret draws other "
            "cases, so marks may change."
        )
    if practice:
        return f"practice-{secrets.token_hex(16)}"
    if given and is_for_practice(given):
        raise SetupError("That --secret is a practice round's. The final marking needs one of its own.")
    return given or secrets.token_hex(16)
