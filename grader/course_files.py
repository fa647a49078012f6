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


def model_answer() -> dict[str, str]:
    return {name: (SOLUTIONS / name).read_text(encoding="utf-8") for name in SUBMITTED_FILES}


@cache
def marker_fingerprint() -> str:
    """The grader's version, as far as verdicts go: any edit to the code or data behind them changes it."""
    folders = [TEST_CASES, *(_PACKAGE / name for name in ("marking", "pacman", "lab", "student"))]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.*")) if path.suffix != ".pyc"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()
