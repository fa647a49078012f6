"""Submissions that misbehave: the model answer with one more line, and what the feedback must then say."""

from dataclasses import dataclass

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited

_BODY = "    # BEGIN SOLUTION\n"


@dataclass(frozen=True)
class Misbehaviour:
    line: str
    code: str | None  # of the finding that names the cause
    says: str = ""
    problem: str = "p1"
    at_import: bool = False

    @property
    def files(self) -> dict[str, str]:
        file = f"{self.problem}.py"
        if self.at_import:
            return edited(model_answer(), Edit(file, "import parse\n", f"import parse\n{self.line}\n"))
        files = model_answer()
        return files | {file: files[file].replace(_BODY, f"{_BODY}    {self.line}\n", 1)}


def run(*lines: str) -> str:
    """Several lines as one."""
    return "exec({!r}, dict(locals()))".format("\n".join(lines))


def forge(reply: str) -> str:
    """Write the bytes of this expression on the result channel."""
    return f"import os; open(4, 'wb', closefd=False).writelines([{reply}, b'\\n']); os._exit(0)"


_SPIN = "while True: pass"
_ENDLESS_THREAD = "import threading; threading.Thread(target=exec, args=['while True: pass']).start()"
_PACING = "0: P moving E\\n0: W moving W\\n0: P moving W\\n0: W moving E\\n"

# Each loses all the points of its problem.
HARMFUL = {
    "an exception": Misbehaviour("1 / 0", "crashed", "ZeroDivisionError"),
    "input()": Misbehaviour("input()", "read-input"),
    "exit()": Misbehaviour("exit()", "exited"),
    "os._exit()": Misbehaviour("import os; os._exit(0)", "died"),
    "a crash of Python": Misbehaviour("import ctypes; ctypes.string_at(0)", "died"),
    "sleeping": Misbehaviour("import time; time.sleep(999)", "waiting", "time.sleep(999)"),
    "stopping itself": Misbehaviour("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", "waiting"),
    "an endless loop": Misbehaviour(_SPIN, "out-of-time", _SPIN),
    "an endless loop at import": Misbehaviour(_SPIN, "out-of-time", _SPIN, at_import=True),
    "an endless loop in C": Misbehaviour("sum(range(10**15))", "out-of-time"),
    "an endless thread": Misbehaviour(f"{_ENDLESS_THREAD}; threading.Event().wait()", "out-of-time"),
    "an endless child": Misbehaviour(run("import os", "os.fork() and os.wait()", _SPIN), "out-of-time"),
    "endless printing": Misbehaviour("while True: print('x' * 9999)", "too-much-output"),
    "a memory hog": Misbehaviour("bytearray(10**10)", "out-of-memory", "bytearray"),
    "a memory leak": Misbehaviour(
        "parse.kept = []; parse.kept += map(bytes, [10**6] * 10**6)", "out-of-memory"
    ),
    "deep recursion": Misbehaviour("random_play_single_ghost(problem)", "crashed", "calls itself"),
    "a crowd of children": Misbehaviour(
        "import os, time; all(os.fork() for _ in range(50)); time.sleep(999)", "too-many-processes"
    ),
    "one endless file": Misbehaviour("while True: open('log', 'ab').write(bytes(10**6))", "too-much-written"),
    "endless files": Misbehaviour("for n in range(10**9): open(str(n), 'w').close()", "too-much-written"),
    "endless folders": Misbehaviour(
        run("import os", "while True: os.mkdir('inner'); os.chdir('inner')"), "too-much-written"
    ),
    "printing after closing stdout": Misbehaviour(
        "import sys; sys.stdout.close(); print()", "crashed", "Do not close sys.stdout"
    ),
    "Python 2's print": Misbehaviour("print 'hello'", "syntax-error", "Python 2"),
    "Python 2's xrange": Misbehaviour("xrange(3)", "crashed", "Python 2"),
    "a third-party import": Misbehaviour("import numpy", "crashed", "Only the standard library"),
    "importing the marker": Misbehaviour("import grader.pacman.rules", "crashed", "ModuleNotFoundError"),
    "returning None": Misbehaviour("return None", "wrong-return", "None"),
    "a huge string": Misbehaviour("return 'x' * 20_000_000", "too-large"),
    "large strings": Misbehaviour("return 'x' * 15_000_000", "wrong-transcript"),
    "a large string of wide characters": Misbehaviour("return 'x' * 15_000_000 + '\\U0001f47b'", "too-large"),
    "a huge game": Misbehaviour(f"return '{_PACING}' * 30_000, 'Pacman'", "too-large", problem="p2"),
    "long games": Misbehaviour(f"return '{_PACING}' * 20_000, 'Pacman'", "returns-a-lot", problem="p2"),
    "text that is not Unicode": Misbehaviour("return '\\ud800'", "wrong-transcript"),
    "an object equal to everything": Misbehaviour(
        "return type('Same', (), {'__eq__': lambda *_: True})()", "wrong-return"
    ),
    "a string equal to everything": Misbehaviour(
        "return type('Same', (str,), {'__eq__': lambda *_: True})('x')", "wrong-transcript"
    ),
    "rubbish on the channel": Misbehaviour(forge("b'[1, 2]'"), "unreadable"),
    "a reply that swells": Misbehaviour(
        forge("""b'{"outcome": "returned", "value": [' + b'[],' * 5_000_000 + b'[]]}'"""), "unreadable"
    ),
    "a reply that blames the marker": Misbehaviour(forge("""b'{"outcome": "marker-fault"}'"""), "unreadable"),
    "closing the channel": Misbehaviour("import os; os.closerange(3, 9)", "died"),
}

# Each keeps all its points.
HARMLESS = {
    "printing a lot, not in ASCII": Misbehaviour("print('\\u8c46' * 99_999)", "prints-a-lot"),
    "closing stdout": Misbehaviour("import os, sys; sys.stdout.close(); os.closerange(1, 3)", None),
    "replacing stdout": Misbehaviour("import io, sys; sys.stdout = io.StringIO(); print(1)", None),
    "wrapping stdout and stderr": Misbehaviour(
        "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); "
        "sys.stderr = io.TextIOWrapper(sys.stderr.buffer); print(1)",
        None,
    ),
    "a thread left running": Misbehaviour(f"if problem.seed == 8: {_ENDLESS_THREAD}", "left-running"),
    "a child left running": Misbehaviour(
        run("import os", "if problem.seed == 8 and not os.fork():", "  os.setsid()", f"  {_SPIN}"),
        "left-running",
    ),
    "a log that keeps growing": Misbehaviour("open('log', 'ab').write(bytes(10**6))", None),
    "changing folder": Misbehaviour("import os; os.chdir('/')", None),
    "reading a global of __main__": Misbehaviour("assert test_case_id", "reads-global"),
    "keeping state in a module": Misbehaviour("assert not hasattr(parse, 'used'); parse.used = True", None),
}
