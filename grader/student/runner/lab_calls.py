"""Carry out a lab's requests: run its glue beside the student's code, and keep the player that it makes."""

from __future__ import annotations

import binascii
import importlib
import os
import random
from collections.abc import Callable
from functools import partial, reduce
from types import ModuleType
from typing import Any

from . import loading
from .chance import control_randomness
from .plain import encode
from .siblings import ModuleSet, is_problem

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


class Desk:
    """`start_afresh` gives a new import of the student's modules, for a request that begins a case."""

    def __init__(self, start_afresh: Callable[[Message], Importer]) -> None:
        self._start_afresh = start_afresh
        self._player: object = None

    def answer(self, request: Message) -> str:
        if request["lab"] == "call":
            return encode(getattr(self._player, request["method"])(*_arguments(request)))
        self._player = None
        importer = self._start_afresh(request)
        if request["lab"] == "missing":
            module = importer(request["problem"])
            return encode([name for name in request["names"] if not callable(getattr(module, name, None))])
        glue = partial(resolve(request["glue"]), Student(importer))
        if request["lab"] == "probe":
            return encode(glue(*_arguments(request)))
        self._player = glue(random.Random(request["seed"]), *_arguments(request))
        return encode(None)


def _arguments(request: Message) -> Any:
    """Pickles only ever travel this way: from the marker, to the student's side."""
    import pickle  # here, so that a Pac-Man job starts without it

    return pickle.loads(binascii.a2b_base64(request["arguments"]))


def start_in_child(request: Message) -> Importer:
    control_randomness(request["seed"] + 1, obey_seeding=True)
    loading.use_library()
    references = request.get("references", {})
    model = ModuleSet({f"{name}.py": each["source"] for name, each in references.items()}, "<reference>/")
    loading.overlays.clear()
    for name, each in references.items():
        path = f"{loading.FOLDER}{name}.py"
        if not os.path.exists(path):
            open(path, "w").close()
            importlib.invalidate_caches()
        loading.overlays[path] = partial(_overlay, partial(model.load, name), each["functions"])
    loading.fresh_import()
    return importlib.import_module


def _overlay(load_reference: Callable[[], ModuleType], functions: list[str], own: ModuleType) -> None:
    """What the problem asked for becomes the reference's. The student's other names stay theirs."""
    for name, value in vars(load_reference()).items():
        if name in functions or name not in vars(own):
            setattr(own, name, value)
