"""Find the best level that works here, by trying each."""

import compileall
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.levels import Level, rank
from grader.marking.sandbox.containment.exposure import interpreter
from grader.marking.sandbox.containment.launch import RUNNER, started

CEILING = "PACGRADE_CONTAINMENT"  # names the highest level that may be used

_TRIAL_LIMITS = {"memory": 2**30, "output": 0, "file": 0, "cpu": 120}
_REMEDIES = {
    Level.BUBBLEWRAP: (
        "Install the package bubblewrap (apt install bubblewrap, or dnf install bubblewrap). If it is "
        "installed, allow it user namespaces: Ubuntu 24.04 needs an AppArmor profile for bwrap, and most "
        "containers forbid them."
    ),
    Level.WASM: (
        "Install pacgrade again with pip, on a 64-bit Python. Check that you can write to the folder for "
        "temporary files, and that nobody else can write to your cache folder."
    ),
}


def choose_level(required: Level = Level.WASM) -> Level:
    """The best level that works. Raises SetupError if neither `required` nor a higher one does."""
    for level in (Level.BUBBLEWRAP, required):
        if not obstacle(level):
            return level
    raise SetupError(
        f"No student code was run, because containment '{required}' is not available: "
        f"{obstacle(required)}.\n{remedy(required)}"
    )


def obstacle(level: Level) -> str | None:
    """Why `level` cannot be used here; None if it can."""
    return f"{CEILING} switches it off" if _is_switched_off(level) else try_level(level, interpreter())


def remedy(level: Level) -> str:
    """How to get a level that has an obstacle."""
    if _is_switched_off(level):
        return f"Unset {CEILING}."
    if sys.platform != "linux" and level != Level.WASM:
        return "Mark on Linux: a virtual machine will do, or WSL 2 on Windows."
    return _REMEDIES[level]


def _is_switched_off(level: Level) -> bool:
    name = os.environ.get(CEILING, "").strip().lower() or Level.BUBBLEWRAP
    if name not in list(Level):
        raise SetupError(f"{CEILING} is '{name}'. Unset it, or choose from: {', '.join(Level)}.")
    return rank(level) > rank(name)


@cache
def try_level(level: Level, python: str) -> str | None:
    """Start a runner at this level, and say why if it does not get ready."""
    compileall.compile_dir(RUNNER, quiet=2)  # No child can store its bytecode, so each would compile it.
    try:
        with tempfile.TemporaryDirectory() as folder, started(level, python, Path(folder), _TRIAL_LIMITS):
            return None
    except Exception as error:  # The libraries that build WebAssembly raise many kinds.
        return str(error).rstrip(".")
