"""The results folder."""

import os
import secrets
from pathlib import Path

from grader.marking.assignment import SetupError
from grader.student.text import read_text

_SECRET_FILE = "secret.txt"


def prepare_folder(folder: Path, secret: str | None) -> str:
    """Make the folder and return the course secret: the one kept there, else the one given or a new one."""
    path = folder / _SECRET_FILE
    if secret is not None and not secret.strip():
        raise SetupError("--secret is empty.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        kept = read_text(str(path)).strip() if path.exists() else ""
        if not kept:
            kept = (secret or secrets.token_hex(16)).strip()
            write_atomically(path, kept + "\n", mode=0o600)
    except OSError as error:
        raise SetupError(f"Cannot write the results to {folder}: {error.strerror}.") from None
    if secret is not None and secret.strip() != kept:
        raise SetupError(
            f"{folder} was marked with another secret, which is kept in {path}. "
            "Leave out --secret to use that one, or choose another --out."
        )
    return kept


def write_atomically(path: Path, text: str, mode: int = 0o666) -> None:
    """A reader finds the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode("utf-8", "backslashreplace"))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
