"""Load the student's modules for a case, and carry out `find` and a lab's `probe`, `seat` and `call`."""

from __future__ import annotations

import binascii
import builtins
import importlib
import os
import random
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from types import CodeType, ModuleType
from typing import Any

from . import loading
from .chance import control_randomness
from .plain import to_json

Message = dict[str, Any]
Importer = Callable[[str], ModuleType]


class Student:
    """What glue is handed: `student.p2` is the module p2.py, imported when it is first used."""

    def __init__(self, importer: Importer) -> None:
        self._importer = importer

    def __getattr__(self, name: str) -> Any:
        if not is_problem(name):
            raise AttributeError(name)
        return self._importer(name)


def resolve(name: str) -> Any:
    """The function that "package.module:function" names."""
    module, _, path = name.partition(":")
    return reduce(getattr, path.split("."), importlib.import_module(module))


class Responder:
    """Answers every request but `play`. `start_afresh` imports the student's modules anew, for a new case."""

    def __init__(self, start_afresh: Callable[[Message], Importer]) -> None:
        self._start_afresh = start_afresh
        self._player: object = None

    def answer(self, request: Message) -> Message:
        return {"outcome": "returned", "value": to_json(self._value(request))}

    def _value(self, request: Message) -> object:
        if request["do"] == "call":
            return getattr(self._player, request["method"])(*_arguments(request))
        self._player = None
        importer = self._start_afresh(request)
        if request["do"] == "find":
            module, *_ = map(importer, request["modules"])
            return [name for name in request["names"] if callable(getattr(module, name, None))]
        glue = partial(resolve(request["glue"]), Student(importer))
        if request["do"] == "probe":
            return glue(*_arguments(request))
        self._player = glue(random.Random(request["player_seed"]), *_arguments(request))
        return None


def _arguments(request: Message) -> Any:
    """Unpack a request's arguments. Pickles only ever travel this way, never back to the marker."""
    import pickle  # here, so that a job that needs none starts without it

    return pickle.loads(binascii.a2b_base64(request["arguments"]))


def start_in_child(request: Message) -> Importer:
    """Begin a case: seed `random`, forget the student's modules, and put any references in their place."""
    control_randomness(request["seed"], request["obey_seeding"])
    references = request.get("references", {})
    model = ModuleSet({f"{name}.py": each["source"] for name, each in references.items()}, "<reference>/")
    loading.overlays.clear()
    for name, each in references.items():
        path = f"{loading.FOLDER}{name}.py"
        if not os.path.exists(path):
            open(path, "w").close()
            importlib.invalidate_caches()
        loading.overlays[path] = partial(_overlay, partial(model.load, name), each["functions"])
    loading.edited, loading.counted = request.get("edited", {}), "steps" in request
    loading.stoppable = request["log"]["functions"] if request.get("log") else []
    vars(builtins)["__stop__"] = lambda: None  # until the game starts
    loading.forget_modules()
    return importlib.import_module


def _overlay(load_reference: Callable[[], ModuleType], functions: list[str], own: ModuleType) -> None:
    """Replace what the problem asked for by the reference's. The student's other names stay theirs."""
    for name, value in vars(load_reference()).items():
        if name in functions or name not in vars(own):
            setattr(own, name, value)


def is_problem(name: str) -> bool:
    return name[:1] == "p" and name[1:].isdecimal()


def builtins_importing(sibling: Callable[[str], ModuleType]) -> dict[str, Any]:
    """Make the builtins for a module in which `import p2` must mean `sibling("p2")`."""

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
