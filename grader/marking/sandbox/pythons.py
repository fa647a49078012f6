"""Find the Pythons on this machine that can run student code. A version is written as "3.13"."""

import contextlib
import glob
import json
import os
import re
import subprocess
from collections.abc import Iterator
from functools import cache

from grader.marking.errors import SetupError
from grader.marking.sandbox.containment.exposure import interpreter
from grader.student.core.versions import OLDEST, RUNNING, as_numbers

_PROGRAM = re.compile(r"python(3(\.\d+)?)?")
_SECONDS_TO_ANSWER = 60
_QUESTION = """import json, os, sys
assert sys.implementation.name == "cpython" and sys.version_info.releaselevel == "final"
real = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
print(json.dumps(["{}.{}".format(*sys.version_info), real]))"""


def path_of(version: str) -> str:
    """The program of that version. Raises SetupError if this machine has none."""
    if version == RUNNING:
        return interpreter()
    if version not in installed():
        raise SetupError(
            f"Python {version} is needed to run the students' code, and this machine has only "
            f"{', '.join(installed())}. Install it, and put it on the PATH. "
            "`pacgrade doctor` lists those that are found."
        )
    return installed()[version]


def installed() -> dict[str, str]:
    """One program for each version, newest first: the marker's own, or else the first on the PATH."""
    return _installed_on(os.environ.get("PATH", ""))


@cache
def _installed_on(search_path: str) -> dict[str, str]:
    found = {RUNNING: interpreter()}
    for program in dict.fromkeys(map(os.path.realpath, _candidates(search_path))):
        with contextlib.suppress(ValueError, TypeError):  # as from a shim whose version is switched off
            version, path = json.loads(_output(program, "-I", "-S", "-c", _QUESTION))
            if as_numbers(version) >= as_numbers(OLDEST):
                found.setdefault(version, path)
    return {version: found[version] for version in sorted(found, key=as_numbers, reverse=True)}


def _candidates(search_path: str) -> Iterator[str]:
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        names = sorted(glob.glob("python*", root_dir=folder))
        yield from (os.path.join(folder, name) for name in names if _PROGRAM.fullmatch(name))


def _output(*command: str) -> str:
    """What a program prints; nothing if it does not run."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS_TO_ANSWER
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
