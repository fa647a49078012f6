"""The model answer's modules. They have the starters' names, so a plain import would find those."""

import importlib.util
import sys
from types import ModuleType
from typing import Any

from grader.course_files import SOLUTIONS

State = Any  # the model answer's own


def _load(*names: str) -> list[ModuleType]:
    """Each may import those before it. Afterwards the names mean what they did before."""
    displaced = {name: sys.modules[name] for name in names if name in sys.modules}
    for name in names:
        spec = importlib.util.spec_from_file_location(name, SOLUTIONS / f"{name}.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    modules = [sys.modules.pop(name) for name in names]
    sys.modules.update(displaced)
    return modules


parse, p2, p3, p5, p6 = _load("parse", "p2", "p3", "p5", "p6")

SEARCHES = {"minimax": p5.min_value, "expectimax": p6.expected_value}
