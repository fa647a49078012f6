"""The files that a contained Python may read: itself, its standard library and the libraries these load.

Each is named, rather than a prefix such as /usr or ~/.pyenv, under which a checkout or results could lie.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
INSTALLED_PACKAGES = ("site-packages", "dist-packages")
# -S and -s keep installed packages out; -I would too, but it ignores PYTHONHASHSEED.
PYTHON_OPTIONS = ("-S", "-s", "-X", "utf8")

# The two programs are for code that clears the screen between moves.
_ALSO_NEEDED = ("/etc/ld.so.cache", "/bin/sh", "/usr/bin/clear")
# Loads every extension module, then lists the libraries by the names under which the linker found them.
_SURVEY = """import contextlib, ctypes, glob, json, os, sys
modules = [path for folder in sys.path for path in glob.glob(os.path.join(glob.escape(folder), "*.so"))]
for library in [*modules, "libgcc_s.so.1"]:  # the C library loads the last when a thread ends
    with contextlib.suppress(OSError):
        ctypes.CDLL(library)
libraries = []
note = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_char_p * 2), ctypes.c_size_t, ctypes.c_void_p)
visit = note(lambda info, size, data: libraries.append(os.fsdecode(info.contents[1] or b"")) or 0)
ctypes.CDLL(None).dl_iterate_phdr(visit, None)
print(json.dumps([*sys.path, *libraries]))"""


@dataclass(frozen=True)
class Exposure:
    folders: tuple[Path, ...]  # all but the INSTALLED_PACKAGES in them
    files: tuple[Path, ...]


def interpreter() -> str:
    """The path of the marker's own Python. A virtual environment's is only a launcher or a link."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


def inherited_environment() -> dict[str, str]:
    """The environment variables that a child gets: only those that Python may need in order to start."""
    names = ("SYSTEMROOT", "PROCESSOR_ARCHITECTURE", "LD_LIBRARY_PATH")
    return {name: os.environ[name] for name in names if name in os.environ}


@cache
def exposure(python: str) -> Exposure:
    """Ask a Python which files it needs. Linux only. Raises OSError if it cannot say."""
    command = [python, "-I", *PYTHON_OPTIONS, "-c", _SURVEY]
    survey = subprocess.run(command, env=inherited_environment(), capture_output=True, text=True)
    if survey.returncode:
        raise OSError(f"{python} could not list its libraries: {last_line(survey.stderr)}")
    names = (python, *_ALSO_NEEDED, *json.loads(survey.stdout))
    paths = {Path(os.path.normpath(name)) for name in names if os.path.isabs(name)}
    outermost = sorted(path for path in paths if paths.isdisjoint(path.parents))
    return Exposure(tuple(filter(Path.is_dir, outermost)), tuple(filter(Path.is_file, outermost)))


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2] or "no reason was given"
