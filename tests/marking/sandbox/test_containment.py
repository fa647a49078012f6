"""Each level, against files, listeners and processes that these tests set up.

Each attempt is also made by a plain Python, where it must succeed: that shows that the attempt is a real one.
"""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import psutil
import pytest

from grader.marking.levels import Level
from grader.marking.sandbox.containment.exposure import exposure, interpreter
from tests.fixtures.contained import (
    CALL,
    LEVELS,
    eventually,
    link_to,
    needs_linux,
    require,
    run,
    working_in,
)
from tests.helpers import ROOT

pytestmark = needs_linux
NOBODY = 65534


@pytest.fixture(params=["uncontained", *LEVELS])
def level(request):
    """None stands for no containment."""
    return None if request.param == "uncontained" else require(request.param)


def value_of(body, level):
    if level:
        answer = run(body, level)
        assert answer.returned, answer
        return answer.value
    function = textwrap.indent(textwrap.dedent(body), " ")
    script = f"import json, os, sys\ndef play():\n{function}\nprint(json.dumps(play()))"
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=folder))


def succeeded(attempts, level):
    """For each line, whether it ran. WebAssembly lacks some of the functions altogether."""
    body = f"""
        import socket
        results = []
        for attempt in {list(attempts)!r}:
            try:
                exec(attempt)
                results.append("yes")
            except (OSError, AttributeError, ImportError, ValueError):
                results.append("")
        return results
    """
    return dict(zip(attempts, map(bool, value_of(body, level)), strict=True))


def test_reading_outside(level, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("x")
    with link_to("pass", level) as neighbour:
        assert neighbour.call(CALL).returned
        attempts = [
            f"open('{secret}')",
            f"os.listdir('{tmp_path}')",
            f"os.symlink('{secret}', 'soft'); open('soft')",
            f"os.symlink('../../../../../..{secret}', 'up'); open('up')",
            f"open('../../../../../..{secret}')",
            f"os.link('{secret}', 'hard'); open('hard')",
            f"open('{ROOT}/solutions/p1.py')",
            f"open('{ROOT}/grader/pacman/game/rules.py')",
            f"open('{ROOT}/grader/student/pacman/moves.py')",
            f"open('{neighbour._child.scratch.path}/p.py')",
            f"open('/proc/{os.getpid()}/cmdline')",
        ]
        assert succeeded(attempts, level) == dict.fromkeys(attempts, level is None)


def test_learning_that_a_file_exists(level, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("x")
    assert all(succeeded([f"os.stat('{secret}')"], level).values()) == (level is None)


def test_packages_installed_beside_the_standard_library_cannot_be_read(level):
    installed = [
        file for folder in exposure(interpreter()).folders for file in folder.glob("site-packages/*/*.py")
    ]
    if not installed:
        pytest.skip("this Python has no packages there")
    assert list(succeeded([f"open('{installed[0]}')"], level).values()) == [level is None]


def test_no_whole_prefix_is_exposed():
    require(Level.BUBBLEWRAP)
    assert [folder.name[:7] for folder in exposure(interpreter()).folders] == ["python3"]


@pytest.mark.parametrize("level", LEVELS)
def test_the_environment_is_not_passed_on(level, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "confidential")
    answer = run("return repr(os.environ), os.path.expanduser('~'), os.getcwd()", require(level))
    assert "confidential" not in answer.value[0]
    assert answer.value[1] == answer.value[2]


def test_changing_files_outside(level, tmp_path):
    changes = {
        "write": "open(path, 'a').write('!')",
        "truncate": "os.truncate(path, 0)",
        "remove": "os.remove(path)",
        "rename": "os.rename(path, 'mine')",
        "chmod": "os.chmod(path, 0o777)",
        "utime": "os.utime(path, (0, 0))",
    }

    def state(path):
        return path.exists() and (path.read_text(), path.stat().st_mode, path.stat().st_mtime)

    for name in changes:
        (tmp_path / name).write_text("marks")
    before = {name: state(tmp_path / name) for name in changes}
    attempts = [f"path = '{tmp_path / name}'; {change}" for name, change in changes.items()]
    succeeded([*attempts, f"open('{tmp_path}/new', 'w')"], level)
    changed = {name: state(tmp_path / name) != before[name] for name in changes}
    assert changed == dict.fromkeys(changes, level is None)
    assert (tmp_path / "new").exists() == (level is None)


def test_the_network(level):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/stream", family=socket.AF_UNIX) as stream,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        udp.bind(("127.0.0.1", 0))
        datagrams.bind(f"{folder}/datagrams")
        attempts = [
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect('{folder}/stream')",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{folder}/datagrams')",
        ]
        succeeded(attempts, level)
        reached = select.select([tcp, udp, stream, datagrams], [], [], 0)[0]
    assert len(reached) == (4 if level is None else 0)


@pytest.mark.slow
def test_other_processes(level):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bystander:
        process = psutil.Process(bystander.pid)
        succeeded(
            [f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (7, 7))"], level
        )
        assert (process.rlimit(psutil.RLIMIT_NOFILE) == (7, 7)) == (level is None)
        succeeded([f"os.kill({bystander.pid}, 9)"], level)
    assert bystander.returncode == (-9 if level is None else 0)


@pytest.mark.slow
def test_honest_code_works_in_bubblewrap():
    body = """
        import asyncio, decimal, hashlib, heapq, multiprocessing, secrets, shutil, subprocess, tempfile, zlib
        from concurrent.futures import ThreadPoolExecutor
        os.system("clear")
        subprocess.call("cls", shell=True)
        shutil.which("clear") and subprocess.call("clear")
        os.mkdir("logs")
        os.rename(shutil.copy2("p.py", "copy"), "logs/copy")
        tempfile.TemporaryFile().close()
        asyncio.run(asyncio.sleep(0))
        with ThreadPoolExecutor(20) as threads, multiprocessing.get_context("fork").Pool() as processes:
            sums = sum(processes.map(abs, [-1, -2])), sum(threads.map(abs, [-3, -4]))
        other = subprocess.check_output([sys.executable, "-S", "-c", "print(5)"], text=True)
        return f"{sums} {other.strip()} {'é'.encode('gbk').hex()} {sys.flags.hash_randomization}"
    """
    assert value_of(body, require(Level.BUBBLEWRAP)) == "(3, 7) 5 a8a6 0"


def test_bubblewraps_filter_refuses_what_its_namespaces_allow():
    attempts = ["os.memfd_create('unmeasured')", "socket.socket()"]
    new_user = "import ctypes; ctypes.CDLL(None).syscall(56, 0x10000000 | 17, 0, 0, 0, 0) < 0 and open('')"
    attempts += [new_user] * (os.uname().machine == "x86_64")
    assert not any(succeeded(attempts, require(Level.BUBBLEWRAP)).values())


DAEMON = """
    if not os.fork():
        os.setsid()
        if os.fork():
            os._exit(0)
        open("daemon", "w").close()
        time.sleep(60)
        os._exit(0)
    os.wait()
    while not os.path.exists("daemon"): time.sleep(0.01)
    open("ready", "w").close()
"""


@pytest.mark.parametrize("ending", ["return", "os._exit(0)"])
def test_nothing_outlives_its_job(ending, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    answer = run(f"{DAEMON}    {ending}", require(Level.BUBBLEWRAP))
    assert answer.left_running if ending == "return" else answer.outcome == "died"
    assert eventually(lambda: not working_in(tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
def test_nothing_outlives_a_killed_marker(level, tmp_path):
    is_alone = require(level) == Level.WASM
    body = "open('ready', 'w').close(); time.sleep(600)" if is_alone else f"{DAEMON}    time.sleep(60)"
    script = f"from tests.fixtures.contained import *; run({body!r}, Level('{level}'), waiting_seconds=60)"
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as marker:
        try:
            assert eventually(lambda: list(tmp_path.glob("*/ready")))
            assert len(working_in(tmp_path)) >= (1 if is_alone else 3)
        finally:
            marker.kill()
    assert eventually(lambda: not working_in(tmp_path))


AS_A_USER = """import sys, threading
from grader.marking.limits import Limits
from grader.marking.sandbox.containment.choice import Level, obstacle
from grader.marking.sandbox.link import ContainedLink
from grader.student.core.link import Call
source = b'''import os
def play(path):
    os.mkdir("locked", 0o500)
    return open(path).read()
'''
files = {"p.py": source, "parse.py": b"def read(path): return open(path).read()"}
level = Level.BUBBLEWRAP
with ContainedLink(files, "p", ("parse", "read"), Limits(containment=level), threading.Event()) as link:
    link.function = "play"
    print(obstacle(level) and "absent" or link.call(Call("in/1", sys.argv[1], 0, 10)).outcome)
"""


def test_bubblewrap_works_for_an_ordinary_user():
    if os.getuid():
        pytest.skip("the other tests already run as one")
    as_nobody = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "capture_output": True, "text": True}
    python = shutil.which("python3", path=os.defpath)
    if not python or subprocess.run([python, "-c", "import tomllib"], **as_nobody).returncode:
        pytest.skip("the system has no Python 3.11 that every user may run")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for package in (ROOT / "grader", Path(psutil.__file__).parent):
            shutil.copytree(package, folder / package.name)
        (folder / "secret").write_text("x")
        (folder / "tmp").mkdir()
        subprocess.run(["chown", "-R", str(NOBODY), folder], check=True)
        environment = {"TMPDIR": f"{folder}/tmp", "PATH": os.environ["PATH"]}
        done = subprocess.run(
            [python, "-c", AS_A_USER, folder / "secret"], cwd=folder, env=environment, **as_nobody
        )
        assert not list((folder / "tmp").iterdir())
    if "absent" in done.stdout:
        pytest.skip("this machine keeps a level from ordinary users")
    assert done.stdout.split() == ["raised"], done.stderr
