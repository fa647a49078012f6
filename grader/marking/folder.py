"""Write files so that none is ever left half-written."""

import os
from pathlib import Path

_DRAFT_SUFFIX = ".pacgrade-draft"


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
