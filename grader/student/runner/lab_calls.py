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
from .plain import to_json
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
    loading.forget_modules()
    return importlib.import_module


def _overlay(load_reference: Callable[[], ModuleType], functions: list[str], own: ModuleType) -> None:
    """Replace what the problem asked for by the reference's. The student's other names stay theirs."""
    for name, value in vars(load_reference()).items():
        if name in functions or name not in vars(own):
            setattr(own, name, value)
