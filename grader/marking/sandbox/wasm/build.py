"""Compile the guest for this machine, once, and keep it in the user's cache folder."""

import os
import platform
import shutil
import sys
import tempfile
import time
from functools import cache
from importlib import metadata
from pathlib import Path

from grader.student.core.hashing import digest

_HERE = Path(__file__).resolve().parent
_RUNNER = _HERE.parents[2] / "student" / "runner"
_SECONDS_KEPT_UNUSED = 30 * 24 * 3600
_INTERFACE = """package pacgrade:guest;
world guest {
  import exchange: func(reply: string, lacked: string) -> string;
  export run: func(limits: string);
}"""
# A library that sets PYTHONHASHSEED=0 before Python starts. Without it, each build orders sets differently.
_FIX_HASHES = r"""(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $text i32))
  (import "env" "setenv" (func $setenv (param i32 i32 i32) (result i32)))
  (data (global.get $text) "0\00PYTHONHASHSEED\00")
  (func (export "__wasm_call_ctors")
    (drop (call $setenv (i32.add (global.get $text) (i32.const 2)) (global.get $text) (i32.const 1)))))"""


@cache
def built() -> Path:
    """The compiled guest. Its libraries are imported only here, since most Linux machines never need it."""
    from filelock import FileLock
    from platformdirs import user_cache_path
    from wasmtime import WasmtimeError

    from grader.marking.sandbox.wasm import host

    sources = [
        path.read_text("utf-8") for folder in (_HERE, _RUNNER) for path in sorted(folder.rglob("*.py"))
    ]
    name = digest(sources, platform.machine(), *map(metadata.version, ("wasmtime", "componentize-py")))
    path = user_cache_path("pacgrade", appauthor=False) / f"{name[:16]}.cwasm"
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    _refuse_if_shared(path.parent)
    with FileLock(path.with_name("build.lock")):
        try:
            _refuse_if_shared(path)
            host.load(host.engine(), str(path))
        except (OSError, WasmtimeError):  # it is missing, damaged, or for another processor
            _build(path)
        path.touch()
        for other in path.parent.glob("*.cwasm"):
            if other.stat().st_mtime < time.time() - _SECONDS_KEPT_UNUSED:
                other.unlink()
    return path


def _refuse_if_shared(path: Path) -> None:
    """What is cached is machine code, which runs uncontained. On Windows the folder is the user's alone."""
    status = path.stat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        raise OSError(f"other users can write to {path}")


def _build(path: Path) -> None:
    from componentize_py import componentize
    from wasmtime import wat2wasm
    from wasmtime.component import Component

    from grader.marking.sandbox.wasm import host

    with tempfile.TemporaryDirectory(dir=path.parent) as name:
        folder = Path(name)
        print(
            "Preparing to contain student code. This is done once, and takes about a minute.", file=sys.stderr
        )
        print("  1 of 2: building Python for WebAssembly", file=sys.stderr)
        shutil.copytree(_RUNNER, folder / "runner", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(_HERE / "guest.py", folder / "pacgrade_guest.py")
        (folder / "submission").mkdir()
        (folder / "fix_hashes.cpython-314-wasm32-wasi.so").write_bytes(wat2wasm(_FIX_HASHES))
        (folder / "guest.wit").write_text(_INTERFACE)
        wit, wasm = [folder / "guest.wit"], folder / "guest.wasm"
        componentize(wit, [], [], False, None, [name], [], "pacgrade_guest", wasm, False, [], [], False, None)
        print("  2 of 2: compiling it for this machine", file=sys.stderr)
        compiled = folder / path.name
        compiled.touch(0o600)
        compiled.write_bytes(Component.from_file(host.engine(), wasm).serialize())
        compiled.replace(path)
