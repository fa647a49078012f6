"""The marker's runner in a child process, timed by the clock, which is all that every system offers."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import TYPE_CHECKING, Any

from grader.student.core.plan import Plan

if TYPE_CHECKING:
    from grader.student.lab.plan import LabPlan

Message = dict[str, Any]

_START_SECONDS = 60
_ORPHAN_CPU_SECONDS = 900
_RUNNERS_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_BOOT = "import sys; sys.path.append(sys.argv.pop()); from runner.main import main; sys.path.pop(); main()"


class Workplace:
    """A clean folder with these files, and a runner in it that is started again whenever it has ended."""

    def __init__(self, files: dict[str, bytes], plan: Plan | LabPlan) -> None:
        self._files = files
        self._plan = plan
        self._process: Process | None = None
        self._folder = tempfile.mkdtemp(prefix="pacgrade-")

    def __enter__(self) -> Workplace:
        for name, source in self._files.items():
            path = os.path.join(self._folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(source)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._process:
            self._process.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def process(self) -> Process:
        if not (self._process and self._process.alive):
            self._process = Process(self._folder, self._plan)
        return self._process


class Process:
    def __init__(self, folder: str, plan: Plan | LabPlan) -> None:
        # -S and -s keep installed packages out, as at marking. A Windows venv's own executable is a
        # launcher, and ending it would leave the interpreter running.
        python = getattr(sys, "_base_executable", sys.executable)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self._process = subprocess.Popen(
            [python, "-S", "-s", "-X", "utf8", "-c", _BOOT, _RUNNERS_FOLDER],
            cwd=folder,
            env={**environment, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.alive = True
        self._replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        limits = {"memory": plan.memory_bytes, "output": plan.output_bytes, "file": plan.file_bytes}
        if self.ask({**limits, "cpu": _ORPHAN_CPU_SECONDS}, _START_SECONDS)["outcome"] != "ready":
            raise OSError(f"a second Python could not be started from {python}")

    def ask(self, request: Message, seconds: float) -> Message:
        assert self._process.stdin
        with contextlib.suppress(OSError):  # a dead child shows as the end of its replies
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        reply: Message
        try:
            reply = json.loads(self._replies.get(timeout=seconds))
        except queue.Empty:
            reply = {"outcome": "out-of-time"}
        except ValueError:
            reply = {"outcome": "died"}
        if reply["outcome"] not in ("ready", "returned", "raised"):
            self.close()
        return reply

    def close(self) -> None:
        self.alive = False
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                self._replies.put(line)
        self._replies.put(b"")
