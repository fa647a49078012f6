"""The program inside WebAssembly. Its top level runs once, at the build, and each child starts from there."""

import _thread
import importlib.machinery
import importlib.util
import io
import itertools
import json
import marshal
import os
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import wit_world

_LIBRARY = "/python"  # there during the build only
_STEPS_BEFORE_SAMPLES, _STEPS_BETWEEN_SAMPLES, _SAMPLES = 50_000, 1000, 12

os.chdir("/0/submission")
# The runner uses mmap, which is missing here, only to hold some memory in reserve.
sys.modules["mmap"] = SimpleNamespace(mmap=lambda _, size: io.BytesIO(bytes(size)))  # type: ignore[assignment]
runner = __import__("runner.main").main
_lacked: set[str] = set()  # what the code has tried to use, even if it then caught the error


class _Library:
    """Imports the standard library from memory."""

    def __init__(self) -> None:
        self._code = {}
        for path in Path(_LIBRARY).rglob("*.py"):
            if path.parts[2] not in ("idlelib", "turtledemo", "pydoc_data"):
                code = compile(path.read_bytes(), path, "exec")
                self._code[str(path)] = zlib.compress(marshal.dumps(code), 1)

    def find_spec(self, name: str, target: object = None) -> importlib.machinery.ModuleSpec | None:
        if name.startswith(("_multiprocessing", "multiprocessing.popen")):
            _lacked.add("processes")
        stem = f"{_LIBRARY}/{name.replace('.', '/')}"
        for path in {f"{stem}.py", f"{stem}/__init__.py"} & self._code.keys():
            loader: Any = importlib.machinery.SourceFileLoader(name, path)
            loader.get_code = lambda _, path=path: marshal.loads(zlib.decompress(self._code[path]))
            return importlib.util.spec_from_file_location(name, path, loader=loader)
        return None

    def hook(self, path: str) -> Any:
        if not path.startswith(_LIBRARY):
            raise ImportError
        return self


def _refuse_thread(*arguments: object, **options: object) -> None:
    _lacked.add("threads")
    raise RuntimeError("can't start new thread")


def _locate(outcome: str) -> None:
    """Stop the code where it sleeps, or once it is under way, and say where. There is no signal to do it."""
    steps = itertools.count(-_STEPS_BEFORE_SAMPLES)
    samples = []

    def on_step(code: object, offset: int, called: object, *_: object) -> None:
        step, is_asleep = next(steps), outcome == "waiting" and called is time.sleep
        if is_asleep or (outcome != "waiting" and step >= 0 and step % _STEPS_BETWEEN_SAMPLES == 0):
            samples.append(runner.student_stack(sys._getframe()))
        if is_asleep or len(samples) == _SAMPLES:
            wit_world.exchange(json.dumps({"outcome": outcome, "where": runner.where_it_stays(samples)}), "")

    monitoring = vars(sys)["monitoring"]
    monitoring.use_tool_id(monitoring.DEBUGGER_ID, "pacgrade")
    for event in (monitoring.events.JUMP, monitoring.events.CALL):
        monitoring.register_callback(monitoring.DEBUGGER_ID, event, on_step)
    monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.JUMP | monitoring.events.CALL)


class WitWorld:
    """What the host calls. Each reply is exchanged for the next request."""

    def run(self, limits: str) -> None:
        waiting: list[str] = []

        def requests() -> Iterator[str]:
            while line := waiting.pop():
                if '"locate"' in line and (outcome := json.loads(line).get("locate")):
                    _locate(outcome)
                yield line

        def write(line: bytes) -> None:
            waiting.append(wit_world.exchange(line.decode(), min(_lacked, default="")))

        runner.serve(json.loads(limits), requests(), write)


sys.path_hooks.insert(0, _Library().hook)
sys.path[:] = [_LIBRARY]
sys.path_importer_cache.clear()
for name in [name for name in sys.modules if name.split(".")[0] in ("runner", "mmap", "threading")]:
    del sys.modules[name]
vars(_thread).update(dict.fromkeys(("start_new_thread", "start_joinable_thread"), _refuse_thread))
vars(os).update(system=lambda command: 0)  # with which code clears the screen
