"""Write down which names each version of Python added and removed, by asking each.

python -m grader.kits.python_names      with every version from 3.9 on the PATH
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from grader.marking.sandbox.pythons import installed, path_of
from grader.student.core.versions import NAMES_FILE, OLDEST, as_numbers

# Every module is listed, but only the names in these: the ones that a game or a search might use.
_MODULES = """abc array bisect builtins cmath collections collections.abc concurrent.futures contextlib copy
dataclasses datetime decimal enum fractions functools heapq io itertools json math multiprocessing operator os
os.path pathlib queue random re statistics string textwrap threading time types typing warnings"""
_TYPES = """bytes dict float int list set str tuple collections.Counter collections.deque fractions.Fraction
pathlib.Path random.Random"""
_NOT_FOR_STUDENTS = re.compile(r"\b_|^xx|^test$|^(os|time)\..*[A-Z]{2}")  # the last depend on the system
_SURVEY = """import importlib, pkgutil, pydoc, sys
folders = [path for path in sys.path if "site-packages" not in path]
print(*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules(folders)))
for name in sys.argv[1].split():
    module = importlib.import_module(name)
    offered = getattr(module, "__all__", dir(module))
    for each in {*dir(module), *offered}:
        is_own = each in offered or getattr(getattr(module, each), "__module__", "") == name
        print(f"{name}.{each}", "" if is_own else f"-{name}.{each}")
for name in sys.argv[2].split():
    print(*(f"{name.split('.')[-1]}.{each}" for each in dir(pydoc.locate(name))))"""


def names_in(python: str) -> set[str]:
    """One that a module only imports for its own use is there twice, once with a minus before it."""
    command = [python, "-I", "-S", "-W", "ignore", "-c", _SURVEY, _MODULES, _TYPES]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return {name for name in names if not _NOT_FOR_STUDENTS.search(name)}


def main() -> None:
    newest = as_numbers(next(iter(installed())))[1]
    versions = [f"3.{minor}" for minor in range(as_numbers(OLDEST)[1], newest + 1)]
    names = [names_in(path_of(version)) for version in versions]
    public = {name for some in names for name in some if name[0] != "-" and f"-{name}" not in some}
    names = [some & public for some in names]
    changes: dict[str, dict[str, str]] = {"added": {}, "removed": {}}
    for index, version in enumerate(versions[1:], 1):  # a name that comes and goes depends on the build
        earlier, later = names[:index], names[index:]
        changes["added"][version] = " ".join(sorted(set.intersection(*later) - set.union(*earlier)))
        changes["removed"][version] = " ".join(sorted(set.intersection(*earlier) - set.union(*later)))
    Path(NAMES_FILE).write_text(json.dumps(changes, indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {NAMES_FILE}, for {versions[0]} to {versions[-1]}.", file=sys.stderr)


if __name__ == "__main__":
    main()
