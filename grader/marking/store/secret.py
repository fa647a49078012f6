"""The course secret of a results folder."""

import secrets
from pathlib import Path

from grader.marking.atomic import write_atomically
from grader.marking.errors import SetupError
from grader.marking.store.ledger import Ledger

_FILE = "secret.txt"


def course_secret(ledger: Ledger, folder: Path, given: str | None) -> str:
    """A folder keeps its first secret, so that its whole class meets the same cases. The file is a copy."""
    if given is not None and not (given := given.strip()):
        raise SetupError("--secret is empty.")
    secret = ledger.secret() or given or secrets.token_hex(16)
    ledger.keep_secret(secret)
    write_atomically(folder / _FILE, secret + "\n", mode=0o600)
    if given not in (None, secret):
        raise SetupError(
            f"{folder} was marked with another secret, which is in {folder / _FILE}. "
            "Leave out --secret to use that one, or choose another --out."
        )
    return secret
