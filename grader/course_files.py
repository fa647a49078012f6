"""Where the model answer, public cases and labs are: inside an installed package, or beside a checkout's."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
COURSE = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent
SOLUTIONS = COURSE / "solutions"
TEST_CASES = COURSE / "test_cases"
LABS = COURSE / "labs"

SUBMITTED_FILES = ("parse.py", "p1.py", "p2.py", "p3.py", "p4.py", "p5.py", "p6.py")

# What draws replays and charts, or makes handouts and kits.
_ONLY_SHOWN = (
    *("student/watch/**/*", "student/**/watch.py", "student/chart*"),
    *("pacman/course/**/*", "lab/templates/*", "lab/derived.py"),
)


def model_answer() -> dict[str, str]:
    return {name: (SOLUTIONS / name).read_text(encoding="utf-8") for name in SUBMITTED_FILES}


@cache
def marker_fingerprint() -> str:
    """A hash of the code and data that decide verdicts. Stored verdicts are reused while it is the same."""
    folders = [TEST_CASES, *(_PACKAGE / name for name in ("marking", "repair", "pacman", "lab", "student"))]
    shown = {path for pattern in _ONLY_SHOWN for path in _PACKAGE.glob(pattern)}
    paths = [path for folder in folders for path in sorted(folder.rglob("[!.]*")) if path not in shown]
    paths = [path for path in paths if path.suffix in (".py", ".txt", ".json", ".prob", ".sol")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
