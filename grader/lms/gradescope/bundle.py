"""Build the autograder zip. It carries the marker and the secret, and of model answers only a lab's."""

import secrets
import shlex
import zipfile
from contextlib import suppress
from enum import StrEnum
from importlib import metadata
from pathlib import Path

from grader.course_files import COURSE, TEST_CASES
from grader.marking.errors import SetupError
from grader.marking.settings import read_settings
from grader.marking.writing import zip_bytes

_HERE = Path(__file__).resolve().parent
_PACKAGE = _HERE.parent.parent
_SCRIPTS = ("setup.sh", "run_autograder")
_SECRET = "secret.txt"


class Visibility(StrEnum):
    """When students see their marks and feedback."""

    AFTER_PUBLISHED = "after_published"
    AFTER_DUE_DATE = "after_due_date"
    VISIBLE = "visible"
    HIDDEN = "hidden"


def choose_secret(given: str | None, earlier_zip: Path) -> str:
    """Take the given secret, else the earlier zip's, so that the cases stay the same, else a new one."""
    if given is not None:
        if not given.strip():
            raise SetupError("--secret is empty.")
        return given.strip()
    with suppress(OSError, KeyError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(earlier_zip) as earlier:
        return earlier.read(_SECRET).decode().strip()
    return secrets.token_hex(16)


def autograder_zip(
    secret: str,
    assignment: str,
    course_files: dict[str, bytes],
    visibility: Visibility,
    cases: Path | None,
    settings: Path | None,
) -> bytes:
    files = _files(_PACKAGE, "grader", leave_out="course") | _files(TEST_CASES, "grader/course/test_cases")
    files |= {f"grader/course/{name}": data for name, data in course_files.items()}
    options = ["--assignment", assignment]
    if cases:
        files |= _files(cases, "cases")
        options += ["--cases", "cases"]
    if settings:
        files["settings.toml"] = settings.read_bytes()
        options += ["--settings", "settings.toml"]
    requirements = (line for line in metadata.requires("pacgrade") or [] if "extra ==" not in line)
    lock = COURSE / "requirements.lock"  # only in a checkout
    texts = {name: (_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS} | {
        _SECRET: secret + "\n",
        "options.sh": f"mark_options=({shlex.join(options)})\nvisibility={visibility}\n"
        f"course_python={read_settings(settings).course.python or ''}\n",
        "requirements.txt": "".join(f"{line}\n" for line in requirements),
        "constraints.txt": lock.read_text(encoding="utf-8") if lock.exists() else "",
    }
    return zip_bytes({**files, **texts}, executable=_SCRIPTS)


def _files(folder: Path, under: str, leave_out: str = "") -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        f"{under}/{path.as_posix()}": (folder / path).read_bytes()
        for path in paths
        if path.parts[0] != leave_out
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }
