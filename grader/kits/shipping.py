"""What every assignment's kit has in common."""

import zipfile
from pathlib import Path

import grader
from grader.marking import packing
from grader.student.text import read_text

_PACKAGE = Path(grader.__file__).resolve().parent
_SHIPPED_SUFFIXES = (".py", ".html", ".css", ".js")


def student_side(for_lab: bool) -> dict[str, str]:
    """The part of `grader` that is in a kit."""
    paths = [_PACKAGE / name for name in ("__init__.py", "__main__.py", "moved.py")]
    paths += (_PACKAGE / "student").rglob("*")
    paths = [path for path in paths if for_lab or not path.is_relative_to(_PACKAGE / "student" / "lab")]
    files = {path: read_text(str(path)) for path in paths if path.suffix in _SHIPPED_SUFFIXES}
    return {path.relative_to(_PACKAGE.parent).as_posix(): text for path, text in files.items()}


def zip_bytes(files: dict[str, str]) -> bytes:
    """Zip a kit. It is not compressed, so that its bytes do not depend on the machine's zlib."""
    return packing.zip_bytes(files, method=zipfile.ZIP_STORED)
