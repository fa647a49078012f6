"""Load the model answer and the fast search. They have the starters' names, so `import` would find those."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.course_files import COURSE, SOLUTIONS

FAST_SEARCH = COURSE / "examples" / "fast_search"

State = Any  # the model answer's own


def _load(*paths: Path) -> list[ModuleType]:
    """Import these files in order; each may import those before it. Leave `sys.modules` as it was."""
    names = {path.stem for path in paths}
    displaced = {name: sys.modules[name] for name in names if name in sys.modules}
    modules = []
    for path in paths:
        spec = importlib.util.spec_from_file_location(path.stem, path)
        assert spec and spec.loader
        sys.modules[path.stem] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        modules.append(module)
    for name in names:
        del sys.modules[name]
    sys.modules.update(displaced)
    return modules


parse, p2, p3, p5, p6, fast_p5, fast_p6 = _load(
    *(SOLUTIONS / f"{name}.py" for name in ("parse", "p2", "p3", "p5", "p6")),
    *(FAST_SEARCH / f"{name}.py" for name in ("p5", "p6")),
)

MODEL_SEARCHES = {"minimax": p5.minimax, "expectimax": p6.expectimax}
FAST_SEARCHES = {"minimax": fast_p5.min_value, "expectimax": fast_p6.expected_value}


def model_values(state: State, k: int, search: str) -> list[float]:
    """The value of each legal move, by the model answer's search."""
    turns = k * len(state.cells) - state.mover
    return [MODEL_SEARCHES[search](state.after(move), turns - 1) for move in state.moves()]


def fast_values(state: State, k: int, search: str) -> list[float]:
    """The value of each legal move, by the fast search."""
    return [fast_p5.value_of(move, state, k, FAST_SEARCHES[search]) for move in state.moves()]
