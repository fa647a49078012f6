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

# The code and data that can change a verdict. A test holds these lists to what the judges import.
_ANY_VERDICT = (
    *("marking/judging/*", "marking/sandbox/**/*", "marking/calls.py", "marking/slips.py", "repair/*"),
    *("student/core/*", "student/runner/**/*", "student/text.py"),
)
PACMAN_VERDICT = (
    *_ANY_VERDICT,
    *(
        "pacman/*",
        "pacman/game/*",
        "pacman/probes/*",
        "pacman/slips/*",
        "pacman/solver/*",
        "student/pacman/**/*",
    ),
)
LAB_VERDICT = (
    *_ANY_VERDICT,
    *(f"lab/{name}.py" for name in ("declaration", "folder", "judge", "materials", "mender", "planning")),
    *(
        f"student/lab/{name}.py"
        for name in ("comparing", "importing", "lines", "link", "match", "plan", "table")
    ),
    "kits/sources.py",
)


def model_answer() -> dict[str, str]:
    return {name: (SOLUTIONS / name).read_text(encoding="utf-8") for name in SUBMITTED_FILES}


def lab_names() -> list[str]:
    return sorted(path.parent.name.replace("_", "-") for path in LABS.glob("*/lab.py"))


def lab_path(name: str) -> Path | None:
    """The folder of a lab, given its name or its path. None if there is no such lab."""
    is_built_in = name.replace("_", "-") in lab_names()
    path = LABS / name.replace("-", "_") if is_built_in else Path(name).resolve()
    return path if (path / "lab.py").is_file() else None


@cache
def pacman_fingerprint() -> str:
    """A hash of what decides Pac-Man's verdicts. Stored verdicts are reused while it is the same."""
    return _hash([*files_matching(PACMAN_VERDICT), *sorted(TEST_CASES.glob("p?/[!.]*.*"))])


@cache
def lab_fingerprint() -> str:
    """The same for any lab, apart from the lab's own files."""
    return _hash(files_matching(LAB_VERDICT))


def files_matching(patterns: tuple[str, ...]) -> list[Path]:
    paths = (path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern)))
    return [
        path for path in paths if path.suffix in (".py", ".txt", ".json") and not path.name.startswith(".")
    ]


def _hash(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
