"""Keep a file such as json.py from hiding the standard module. This runs before any is needed."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder


def is_standard(module: str) -> bool:
    """Whether a module is in the standard library. Python 3.9 has no list, so its folders are searched."""
    if names := getattr(sys, "stdlib_module_names", None):
        return module in names
    library = os.path.dirname(os.__file__)
    folders = [library, os.path.join(library, "lib-dynload"), os.path.join(sys.base_prefix, "DLLs")]
    is_there = module in sys.builtin_module_names or PathFinder.find_spec(module, folders) is not None
    return is_there and module != "test"  # Python's own tests, which the list leaves out too


def put_standard_modules_first() -> None:
    """If a file in the program's folder has a standard module's name, say so, and search that folder last."""
    folder = sys.path[0] or os.curdir
    names = os.listdir(folder) if os.path.isdir(folder) and folder != os.path.dirname(os.__file__) else []
    clashes = [name for name in sorted(names) if name.endswith(".py") and is_standard(name[:-3])]
    for name in clashes:
        message = f"your {name} has the name of a standard module, so it is not submitted. Rename it."
        print(f"warning: {message}", file=sys.stderr)
    if clashes:
        sys.path.append(sys.path.pop(0))
