"""Write files so that none is ever left half-written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_DRAFT_SUFFIX = ".pacgrade-draft"


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(content if isinstance(content, bytes) else encoded(content))


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """A reader finds the old file or the new one, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}{_DRAFT_SUFFIX}")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def encoded(text: str) -> bytes:
    """Students' strings may hold lone surrogates."""
    return text.encode("utf-8", "backslashreplace")


def remove_drafts(folder: Path) -> None:
    """Left by a run that was killed as it wrote."""
    for draft in [*folder.glob(f".*{_DRAFT_SUFFIX}"), *folder.glob(f"*/.*{_DRAFT_SUFFIX}")]:
        draft.unlink()
