"""Start the runner at a given level."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from grader.marking.levels import Level
from grader.marking.sandbox import wasm
from grader.marking.sandbox.containment.channel import Channel
from grader.marking.sandbox.containment.exposure import (
    DEVICES,
    INSTALLED_PACKAGES,
    PYTHON_OPTIONS,
    exposure,
    inherited_environment,
    last_line,
)
from grader.marking.sandbox.containment.syscalls import system_call_filter
from grader.marking.sandbox.wasm.build import built

_HERE = Path(__file__).resolve()
_BOOT = _HERE.with_name("boot.py")
_HOST = Path(wasm.__file__).resolve().with_name("host.py")
RUNNER = _HERE.parents[3] / "student" / "runner"

_START_SECONDS = 120


@contextmanager
def started(
    level: Level, python: str, folder: Path, limits: dict[str, int]
) -> Iterator[tuple[subprocess.Popen[bytes], Channel]]:
    """A runner that is ready in `folder`, until the block ends. Raises OSError if none gets ready."""
    process = _launch(level, python, folder.resolve())
    assert process.stdin and process.stdout and process.stderr
    with closing(Channel(process.stdin, process.stdout)) as channel, process.stderr as errors:
        try:
            channel.send(limits)
            if (channel.receive(_START_SECONDS) or {}).get("outcome") != "ready":
                _kill_group(process)
                raise OSError(last_line(errors.read().decode(errors="replace")))
            yield process, channel
        finally:
            _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _launch(level: Level, python: str, folder: Path) -> subprocess.Popen[bytes]:
    if level == Level.WASM:
        command = [python, *PYTHON_OPTIONS, "-P", _HOST, built(), folder, wasm.FOLDER]
        settings = {"PYTHONPATH": str(Path(sys.modules["wasmtime"].__path__[0]).parent)}  # `built` imports it
    else:
        command = [*_bubblewrap(python, folder), python, *PYTHON_OPTIONS, _BOOT]
        command += [RUNNER.parent, system_call_filter().hex(), _HERE]
        # Each arena would take 64 MB of the memory limit for a thread that uses none of it.
        settings = {
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "PYTHONHASHSEED": "0",
            "MALLOC_ARENA_MAX": "1",
        }
    return subprocess.Popen(
        list(map(str, command)),
        bufsize=2**16,  # all that a pipe holds
        cwd=_HOST.parent,  # Windows looks for libraries there, so it is never the code's own folder.
        env=inherited_environment() | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Either way, Ctrl-C is kept from the child, where it would look like the student's error.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _bubblewrap(python: str, folder: Path) -> list[str]:
    if sys.platform != "linux":
        raise OSError("it exists on Linux only")
    program = shutil.which("bwrap")
    if not program:
        raise OSError("bwrap is not installed")
    needed = exposure(python)
    command = [program, "--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL"]
    for path in (*needed.folders, *needed.files):
        command += ["--ro-bind", str(path), str(path)]
    for packages in (path / name for path in needed.folders for name in INSTALLED_PACKAGES):
        if packages.is_dir() and not packages.is_symlink():
            command += ["--tmpfs", str(packages), "--remount-ro", str(packages)]
    for path in (_BOOT, RUNNER):
        command += ["--ro-bind", str(path), str(path)]
    for device in DEVICES:
        command += ["--dev-bind", device, device]
    # This link is all that the linker needs of /proc, which many containers refuse to mount.
    command += ["--symlink", python, "/proc/self/exe"]
    return [*command, "--bind", str(folder), str(folder), "--chdir", str(folder), "--remount-ro", "/", "--"]
