"""Load p1.py, p2.py and so on apart from `sys.path`, so that one process can hold several such sets."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType, ModuleType
from typing import Any


def is_problem(name: str) -> bool:
    return name[:1] == "p" and name[1:].isdecimal()


def builtins_importing(sibling: Callable[[str], ModuleType]) -> dict[str, Any]:
    """For a module in which `import p2` must mean `sibling("p2")`."""

    def import_module(name: str, *arguments: Any, **options: Any) -> ModuleType:
        return sibling(name) if is_problem(name) else builtins.__import__(name, *arguments, **options)

    return {**vars(builtins), "__import__": import_module}


class ModuleSet:
    """One fresh import of a set of files. `sources` is by file name; `folder` is for tracebacks."""

    def __init__(self, sources: Mapping[str, str | bytes], folder: str) -> None:
        self._sources = sources
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}

    def load(self, name: str) -> ModuleType:
        if name not in self._modules:
            if f"{name}.py" not in self._sources:
                raise ModuleNotFoundError(f"No module named '{name}'")
            path = f"{self._folder}{name}.py"
            module = self._modules[name] = ModuleType(f"sibling_{name}")
            vars(module).update(__builtins__=builtins_importing(self.load), __file__=path)
            sys.modules[module.__name__] = module  # where a dataclass looks for it
            exec(_compile(self._sources[f"{name}.py"], path), vars(module))
        return self._modules[name]


@cache
def _compile(source: str | bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
