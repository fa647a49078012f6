"""The child process at the level `wasm`. It relays requests to the guest, and rations its fuel.

    python host.py WHAT_WAS_BUILT SCRATCH_FOLDER ITS_NAME_INSIDE

The guest is given that folder, the time and random bytes. It has no other file, and no network or program.
"""

import contextlib
import json
import os
import queue
import sys
import threading
import traceback
from pathlib import PurePosixPath
from typing import Any

from wasmtime import Config, Engine, ExitTrap, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

_STACK_BYTES = 2**21  # the most that wasmtime's settings allow
_FUEL_TO_START = 10**10

_requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()


def engine() -> Engine:
    config = Config()
    config.consume_fuel = True
    config.max_wasm_stack = _STACK_BYTES
    return Engine(config)


def load(engine: Engine, path: str) -> Component:
    if sys.platform != "win32":
        return Component.deserialize_file(engine, path)
    with open(path, "rb") as file:  # Wine cannot map it
        return Component.deserialize(engine, file.read())


class Relay:
    """One run of the guest. The fuel that a reply reports is always the host's own count."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._refuel(_FUEL_TO_START)

    def exchange(self, _: object, reply: str, lacked: str) -> str:
        try:
            message = {**json.loads(reply), "lacked": lacked}
        except (ValueError, TypeError, RecursionError):
            message = {"outcome": "unreadable"}
        self.send(message)
        request = _requests.get()
        self._refuel(json.loads(request)["fuel"])
        return request.decode()

    def send(self, message: dict[str, Any]) -> None:
        message["fuel"] = self._fuel - self._store.get_fuel()
        sys.stdout.buffer.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        sys.stdout.buffer.flush()

    def _refuel(self, fuel: int) -> None:
        self._fuel = fuel
        self._store.set_fuel(fuel)


def run_guest(built: str, folder: str, inside: str) -> None:
    limits = json.loads(_requests.get())
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_FSIZE, (limits["file"], limits["file"]))
    wasi = WasiConfig()
    for name in (inside, *PurePosixPath(inside).parents):  # Code may name a folder above its own.
        wasi.preopen_dir(folder, str(name))
    wasi.env = [("HOME", inside), ("TMPDIR", inside)]
    wasi.argv = ["runner"]
    store = Store(engine())
    store.set_wasi(wasi)
    store.set_limits(memory_size=limits["memory"])
    relay, linker = Relay(store), Linker(store.engine)
    linker.add_wasip2()
    with linker.root() as imports:
        imports.add_func("exchange", relay.exchange)
    run = linker.instantiate(store, load(store.engine, built)).get_func(store, "run")
    assert run
    try:
        run(store, json.dumps(limits))
    except ExitTrap:
        relay.send({"outcome": "died"})
    except WasmtimeError:
        relay.send({"outcome": "died", "lacked": "stack"} if store.get_fuel() else {"outcome": "out-of-time"})


def _run_and_end() -> None:
    try:
        run_guest(*sys.argv[1:])
    except BaseException:
        traceback.print_exc()
    os._exit(0)


if __name__ == "__main__":
    threading.stack_size(4 * _STACK_BYTES)
    threading.Thread(target=_run_and_end).start()
    for line in sys.stdin.buffer:
        _requests.put(line)
    os._exit(0)  # the marker has gone, whatever the guest is doing
