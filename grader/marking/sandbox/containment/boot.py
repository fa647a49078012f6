"""The script that a child starts with in bubblewrap: leave a keeper, filter system calls, become the runner.

    python boot.py FOLDER_THAT_HOLDS_THE_RUNNER FILTER_IN_HEX FILE_THAT_MUST_BE_OUT_OF_REACH

It runs without site-packages, on any Python from 3.9, so it uses the standard library alone.
"""

from __future__ import annotations

import contextlib
import importlib.machinery
import os
import struct
import sys
from types import ModuleType
from typing import Any

_PR_SET_SECCOMP = 22
_SECCOMP_MODE_FILTER = 2


def boot(runners_folder: str, system_call_filter: str, canary: str) -> None:
    # The runner is imported as a package of its own, then taken off the path and out of sys.modules.
    sys.path[0] = runners_folder
    run = __import__("runner.main").main.main
    del sys.path[0]
    for name in [name for name in sys.modules if name.split(".")[0] == "runner"]:
        del sys.modules[name]
    del sys.argv[1:]

    _leave_keeper()
    _check_confinement(canary)
    _impose(bytes.fromhex(system_call_filter))
    _keep_semaphores_in_memory()
    _show_two_cores()
    sys.meta_path.insert(0, _ForkingFinder)
    run()


def _show_two_cores() -> None:
    """A pool of workers must fit the limits on any machine."""
    answers = {
        "cpu_count": lambda: 2,
        "process_cpu_count": lambda: 2,
        "sched_getaffinity": lambda pid: {0, 1},
    }
    vars(os).update({name: answer for name, answer in answers.items() if hasattr(os, name)})


class _ForkingFinder:
    """Adapts multiprocessing as it is imported. Importing it here would slow the start of every child."""

    @staticmethod
    def find_spec(name: str, path: Any, target: object = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in _ADAPTERS else None
        if spec:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (execute(module), _ADAPTERS[name](module))
        return spec


def _always_fork(context: ModuleType) -> None:
    """Start workers by fork, whatever is asked for: the other ways need a socket, or to run a program."""
    methods = context._concrete_contexts
    methods.update(dict.fromkeys(methods, methods["fork"]))
    default = context._default_context
    default._default_context = methods["fork"]
    default.set_start_method = lambda method, force=False: None  # which each fresh import would call again


def _share_memory_in_own_folder(heap: ModuleType) -> None:
    heap.Arena._dir_candidates = []


_ADAPTERS = {"multiprocessing.context": _always_fork, "multiprocessing.heap": _share_memory_in_own_folder}


def _leave_keeper() -> None:
    """The first process stays to reap the rest. It ends with the runner, and the kernel then ends all."""
    if runner := os.fork():
        while os.wait()[0] != runner:
            pass
        os._exit(0)


def _impose(code: bytes) -> None:
    import ctypes

    if code:
        buffer = ctypes.create_string_buffer(code)
        program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
        _call_c("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)


def _check_confinement(canary: str) -> None:
    """Exit unless a file of the marker's is out of reach and the standard library is not."""
    with contextlib.suppress(OSError), open(canary):
        sys.exit(f"{canary} can still be read")
    open(os.__file__).close()


def _keep_semaphores_in_memory() -> None:
    """Let multiprocessing work without /dev/shm, which all students and the instructor would share."""
    with contextlib.suppress(ImportError):
        import _multiprocessing  # type: ignore[import-not-found]
        import ctypes
        import mmap

        pages, real = [], _multiprocessing.SemLock

        class SemLock(_multiprocessing.SemLock):  # type: ignore[misc]
            def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
                pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))  # shared with forked children
                address = ctypes.addressof(ctypes.c_char.from_buffer(page))
                _call_c("sem_init", address, 1, value)
                return real._rebuild(address, kind, most, None)  # on a subclass, it crashes Python 3.9

        vars(_multiprocessing)["SemLock"] = SemLock


def _call_c(function: str, *arguments: int | bytes) -> None:
    import ctypes

    words = (ctypes.c_ulong(value) if isinstance(value, int) else value for value in arguments)
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*words):
        raise OSError(f"{function}: {os.strerror(ctypes.get_errno())}")


if __name__ == "__main__":
    boot(*sys.argv[1:])
