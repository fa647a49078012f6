"""Carry out one request: import, read the input, call the function, reduce the result to plain data."""

from __future__ import annotations

import builtins
import copy
import inspect
import mmap
import os
import re
import sys
from typing import Any

from . import loading
from .following import Follower
from .lab_calls import Message, Responder, start_in_child
from .move_log import Stopper, find_log
from .plain import Opaque, to_json
from .recording import Recorder
from .watching import Tally

_LONG_TEXT = 1_000_000
_MANY_LINES = 10_000
_RESERVE_BYTES = 2**22

_responder = Responder(start_in_child)


def answer(request: Message) -> Message:
    tally = Tally()
    try:
        if request["do"] == "call":  # one of many thousands, so with the least ado
            return _responder.answer(request)
        with mmap.mmap(-1, _RESERVE_BYTES):  # given back first, so that a MemoryError can still be described
            is_play = request["do"] == "play"
            with tally.counting(request.get("steps", 0), request.get("trace", False)):
                tally.start_stepping(request)
                reply = _play_lending_globals(request, tally) if is_play else _responder.answer(request)
    except BaseException as error:
        reply = _describe(error)
    return {**reply, **tally.report(), "skipped_imports": loading.skipped_imports[:5]}


def _play_lending_globals(request: Message, tally: Tally) -> Message:
    """Play a case. If it needs a name that only its `__main__` block sets, lend that and start again."""
    lent: list[str] = []
    while True:
        try:
            return {**_play(request, lent, tally), "lent_globals": lent}
        except NameError as error:
            name = "".join(re.findall(r"name '(\w+)' is not defined", str(error))[:1])
            if name in lent or name not in ("problem", *request["globals"]):
                raise
            lent.append(name)
            tally.forget_calls()
            tally.start_stepping(request)


def _play(request: Message, lent: list[str], tally: Tally) -> Message:
    reader_module, reader_name = request["reader"]
    module, reader = map(start_in_child(request), (request["module"], reader_module))
    os.makedirs(os.path.dirname(request["input_path"]), exist_ok=True)
    with open(request["input_path"], "w", encoding="utf-8", newline="\n") as file:
        file.write(request["input_text"])
    problem = getattr(reader, reader_name)(request["input_path"])
    lendable = {**request["globals"], "problem": problem}
    vars(module).update({name: lendable[name] for name in lent})
    if request["deep_copy"]:
        problem = copy.deepcopy(problem)

    function = getattr(module, request["function"])
    stopper = request["log"] and Stopper(request["log"], request["stop_after"], request["keep"])
    if stopper:
        vars(builtins)["__stop__"] = stopper
    more = _further_arguments(function, request)
    plan = request["record"]
    recorder = tally.recorder = None if plan is None else Follower(plan) if "text" in plan else Recorder(plan)
    result = None
    sys.setprofile(tally.profile if request["watch"] else None)
    if recorder:
        sys.settrace(recorder.trace)
    try:
        result = function(problem, *request["arguments"], **more)
    except BaseException:
        if not ((stopper and stopper.moves) or (recorder and recorder.is_cut)):
            raise
    finally:
        sys.setprofile(None)
        sys.settrace(None)
    reply = {"outcome": "returned", "lent_arguments": list(more)}
    if (stopper and stopper.moves) or (recorder and recorder.is_cut):
        return {**reply, "value": to_json(stopper.moves) if stopper else None, "stopped": True}
    value = _text_only(result, request["keep"])
    is_asked = request["watch"] and request["keep"]
    log = find_log(tally.variables(), _all_text(value), request["keep"]) if is_asked else None
    return {**reply, "value": to_json(value), "log": log}


def _further_arguments(function: Any, request: Message) -> dict[str, Any]:
    """Values for the parameters that the function requires and the task does not have, such as `verbose`."""
    further = list(inspect.signature(function).parameters.values())[1 + len(request["arguments"]) :]
    required = (each.name for each in further if each.default is each.empty)
    return {name: request["globals"][name] for name in required if name in request["globals"]}


def _all_text(value: object) -> str:
    return "\n".join(map(_all_text, value)) if isinstance(value, list) else str(value)


def _text_only(value: object, keep: str | None, depth: int = 0) -> Any:
    """Keep the text in a result, and lists of it. Whatever else came back may be huge, or hold itself."""
    if isinstance(value, str):
        if keep and len(value) > _LONG_TEXT:
            return "\n".join(match[0] for match in re.finditer(keep, value))
        return value
    if isinstance(value, (tuple, list)) and depth < 2:
        if depth and len(value) > _MANY_LINES and all(isinstance(line, str) for line in value):
            return [_text_only("\n".join(value), keep)]
        return [_text_only(item, keep, depth + 1) for item in value]
    return None if value is None else Opaque(type(value).__name__)


def _describe(error: BaseException) -> Message:
    where, library, step = None, "", error.__traceback__
    while step:
        if loading.is_students(path := step.tb_frame.f_code.co_filename):
            where, library = [loading.relative(path), step.tb_lineno], ""
        else:
            library = str(step.tb_frame.f_globals.get("__name__")).split(".")[0]
        step = step.tb_next
    try:
        detail = str(error)
    except BaseException:
        detail = ""
    if isinstance(error, SyntaxError) and loading.is_students(error.filename):
        where, detail = [loading.relative(str(error.filename)), error.lineno or 1], error.msg
    kind = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
    origin = {"where": where, "library": library, "python": "{}.{}".format(*sys.version_info)}
    return {"outcome": "raised", "error": kind, "detail": str(detail)[:300], **origin}
