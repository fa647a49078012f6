"""Find the strongest level that works here, by trying each."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.levels import Level
from grader.marking.sandbox.containment.exposure import interpreter, last_line
from grader.marking.sandbox.containment.launch import launch

CEILING = "PACGRADE_CONTAINMENT"  # names the strongest level that may be used

_TRIAL_SECONDS = 120
_TRIAL_LIMITS = {"memory": 2**30, "output": 0, "file": 0, "cpu": _TRIAL_SECONDS}
_REMEDIES = {
    Level.BUBBLEWRAP: (
        "Install the package bubblewrap (apt install bubblewrap, or dnf install bubblewrap). If it is "
        "installed, allow it user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap, and most "
        "containers forbid them."
    ),
    Level.LANDLOCK: "Use Linux 6.2 or later, with landlock listed in /sys/kernel/security/lsm.",
    Level.LIMITS: "Install Python again, and check that the folder for temporary files can be written.",
}


def choose_level(required: Level | None = None) -> Level:
    """The strongest level that works. Raises SetupError if that is weaker than `required`."""
    level = next((level for level in (Level.BUBBLEWRAP, Level.LANDLOCK) if not obstacle(level)), Level.LIMITS)
    if required and level.strength < required.strength:
        raise SetupError(
            f"Containment '{required}' is required, but this machine gives only '{level}': "
            f"{obstacle(required)}.\n{remedy(required)}"
        )
    return level


def obstacle(level: Level) -> str | None:
    """Why `level` cannot be used here; None if it can."""
    return (
        f"{CEILING}={_ceiling()} switches it off"
        if _is_switched_off(level)
        else try_level(level, interpreter())
    )


def remedy(level: Level) -> str:
    """How to get a level that has an obstacle."""
    if _is_switched_off(level):
        return f"Unset {CEILING}."
    if sys.platform != "linux" and level != Level.LIMITS:
        return "Mark on Linux: a virtual machine will do, or WSL 2 on Windows."
    return _REMEDIES[level]


def _is_switched_off(level: Level) -> bool:
    return level.strength > _ceiling().strength


def _ceiling() -> Level:
    name = os.environ.get(CEILING, "").strip().lower() or Level.BUBBLEWRAP
    if name not in list(Level):
        raise SetupError(f"{CEILING} is '{name}'. Unset it, or choose from: {', '.join(Level)}.")
    return Level(name)


@cache
def try_level(level: Level, python: str) -> str | None:
    """Start a runner at this level, and say why if it does not get ready. It tests its own confinement."""
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            launch(level, python, Path(folder).resolve()) as process,
        ):
            try:
                said, errors = process.communicate(json.dumps(_TRIAL_LIMITS).encode(), _TRIAL_SECONDS)
            finally:
                process.kill()
    except (OSError, ImportError, subprocess.TimeoutExpired) as error:
        return str(error)
    return None if b"ready" in said else last_line(errors.decode(errors="replace")).rstrip(".")
