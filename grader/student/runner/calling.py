"""Carry out one request: import, read the input, call the function, reduce the result to plain data."""

from __future__ import annotations

import copy
import mmap
import os
import re
import sys
from typing import Any

from . import loading
from .chance import control_randomness
from .lab_calls import Desk, Message, start_in_child
from .watching import Tally

_LONG_TEXT = 1_000_000
_MANY_LINES = 10_000
_RESERVE_BYTES = 2**22

_desk = Desk(start_in_child)


def answer(request: Message) -> Message:
    tally = Tally()
    try:
        if request.get("lab") == "call":  # one of many thousands, so with the least ado
            return {"outcome": "returned", "value": _desk.answer(request)}
        with mmap.mmap(-1, _RESERVE_BYTES):  # given back first, so that a MemoryError can still be described
            if "lab" in request:
                reply = {"outcome": "returned", "value": _desk.answer(request)}
            else:
                reply = _call_lending_globals(request, tally)
    except BaseException as error:
        reply = _describe(error)
    return {**reply, **vars(tally), "skipped_imports": loading.skipped_imports[:5]}


def _call_lending_globals(request: Message, tally: Tally) -> Message:
    """Some functions read a name that only their `__main__` block sets. Lend it, and start again."""
    lent: list[str] = []
    while True:
        try:
            return {**_call(request, lent, tally), "lent_globals": lent}
        except NameError as error:
            name = "".join(re.findall(r"name '(\w+)' is not defined", str(error))[:1])
            if name in lent or name not in ("problem", *request.get("globals", ())):
                raise
            lent.append(name)


def _call(request: Message, lent: list[str], tally: Tally) -> Message:
    control_randomness(request["seed"], request["obey_seeding"])
    reader_module, reader_name = request["reader"]
    module, reader = loading.fresh_import(request["module"], reader_module)
    if "input_text" not in request:  # only asking which functions there are
        names = [name for name in request["functions"] if callable(getattr(module, name, None))]
        return {"outcome": "returned", "value": names}

    os.makedirs(os.path.dirname(request["input_path"]), exist_ok=True)
    with open(request["input_path"], "w", encoding="utf-8", newline="\n") as file:
        file.write(request["input_text"])
    problem = getattr(reader, reader_name)(request["input_path"])
    lendable = {**request["globals"], "problem": problem}
    vars(module).update({name: lendable[name] for name in lent})
    if request["deep_copy"]:
        problem = copy.deepcopy(problem)

    function = getattr(module, request["function"])
    sys.setprofile(tally if request["watch"] else None)
    try:
        result = function(problem, *request["arguments"])
    finally:
        sys.setprofile(None)
    return {"outcome": "returned", "value": _plain(result, request["keep"])}


def _plain(value: object, keep: str | None, depth: int = 0) -> Any:
    """Text, or a list of such; anything else becomes {"type": its type's name}."""
    if isinstance(value, str):
        if keep and len(value) > _LONG_TEXT:
            return "\n".join(match[0] for match in re.finditer(keep, value))
        return value
    if isinstance(value, (tuple, list)) and depth < 2:
        if depth and len(value) > _MANY_LINES and all(isinstance(line, str) for line in value):
            return [_plain("\n".join(value), keep)]
        return [_plain(item, keep, depth + 1) for item in value]
    return None if value is None else {"type": type(value).__name__}


def _describe(error: BaseException) -> Message:
    where, step = None, error.__traceback__
    while step:
        if loading.is_students(path := step.tb_frame.f_code.co_filename):
            where = [loading.relative(path), step.tb_lineno]
        step = step.tb_next
    try:
        detail = str(error)
    except BaseException:
        detail = ""
    if isinstance(error, SyntaxError) and loading.is_students(error.filename):
        where, detail = [loading.relative(str(error.filename)), error.lineno or 1], error.msg
    kind = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return {"outcome": "raised", "error": kind, "detail": str(detail)[:300], "where": where}
