"""The results folder."""

import os
import secrets
from pathlib import Path

from grader.marking.errors import SetupError
from grader.student.text import read_text

_SECRET_FILE = "secret.txt"
_DRAFT_SUFFIX = ".pacgrade-draft"


def course_secret(folder: Path, secret: str | None) -> str:
    """The one kept in the folder, else the one given or a new one, which is then kept."""
    path = folder / _SECRET_FILE
    if secret is not None and not secret.strip():
        raise SetupError("--secret is empty.")
    kept = read_text(str(path)).strip() if path.exists() else ""
    if not kept:
        kept = (secret or secrets.token_hex(16)).strip()
        write_atomically(path, kept + "\n", mode=0o600)
    if secret is not None and secret.strip() != kept:
        raise SetupError(
            f"{folder} was marked with another secret, which is kept in {path}. "
            "Leave out --secret to use that one, or choose another --out."
        )
    return kept


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """A reader finds the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}{_DRAFT_SUFFIX}")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace"))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Left by a run that was killed as it wrote."""
    for draft in [*folder.glob(f".*{_DRAFT_SUFFIX}"), *folder.glob(f"*/.*{_DRAFT_SUFFIX}")]:
        draft.unlink()
