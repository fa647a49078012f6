"""Run a few lines as if they were a student's function."""

import contextlib
import sys
import textwrap
import threading
import time
from dataclasses import replace

import psutil
import pytest

from grader.marking.sandbox.child import Limits
from grader.marking.sandbox.containment import Level
from grader.marking.sandbox.containment.choice import obstacle
from grader.marking.sandbox.link import ContainedLink
from grader.student.core.link import Call

CALL = Call("cases/1.prob", "the case", seed=0, cpu_seconds=10)
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="written with Linux's own means")


def require(level):
    if cause := obstacle(Level(level)):
        pytest.skip(f"{level} is not available: {cause}")
    return Level(level)


def link_to(body, level=None, files=None, **limits):
    """`body` is the function's; `case` is the text of its input."""
    source = "import os, sys, time\ndef play(case):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    files = {
        "p.py": source.encode(),
        "parse.py": b"def read(path): return open(path).read()",
        **(files or {}),
    }
    link = ContainedLink(
        files, "p", ("parse", "read"), Limits(containment=level, **limits), threading.Event()
    )
    link.function = "play"
    return link


def run(body, level=None, cpu_seconds=10, **options):
    with link_to(body, level, **options) as link:
        return link.call(replace(CALL, cpu_seconds=cpu_seconds))


def working_in(folder):
    """Processes whose scratch folder is, or was, under `folder`."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):  # another test's may be too deep to have a path
            found += [process] * process.cwd().startswith(str(folder))
    return found


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result
