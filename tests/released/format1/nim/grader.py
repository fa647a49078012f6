"""Not part of the answer: lets this folder import `grader` and `labs`. Written by `pacgrade refresh`."""

import importlib
import runpy
import sys
from pathlib import Path

_here = Path(__file__).resolve().parent
_lab = _here.parent if _here.name == "solutions" else _here
_checkout = [str(folder) for folder in _here.parents if (folder / "grader" / "__init__.py").is_file()]
_path = sys.path[:]
sys.path[:] = [*_checkout[:1], *(entry for entry in _path if Path(entry).resolve() != _here)]
sys.modules.pop("grader", None)
_mount = importlib.import_module("grader.student.lab.importing").mount
_mount(str(importlib.import_module("grader.course_files").LABS))
_mount(str(_lab.parent))
sys.path[:] = _path

if __name__ == "__main__":
    runpy.run_module("grader", run_name="__main__")
