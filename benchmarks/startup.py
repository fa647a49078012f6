"""How long a student waits: python -m benchmarks.startup [PYTHON]"""

import argparse
import os
import subprocess
import sys
import time
from statistics import median

from grader.course_files import COURSE

MOST_START_UP_RATIO = 3
MOST_CHECK_SECONDS = 15
_RUNS = 60


def seconds(python: str, *arguments: str) -> float:
    """With compiled files kept, as they are after a student's first run."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began = time.perf_counter()
    subprocess.run([python, *arguments], cwd=COURSE, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.startup", description=__doc__)
    parser.add_argument("python", nargs="?", default=sys.executable, help="the interpreter to time")
    python = parser.parse_args().python
    # In turn, so that a change in the machine's load affects both alike.
    pairs = [(seconds(python, "-c", "pass"), seconds(python, "solutions/p1.py", "-6")) for _ in range(_RUNS)]
    bare, graded = map(median, zip(*pairs, strict=True))
    check = seconds(python, "-m", "grader", "check", "--folder", "solutions")
    print(f"python -c pass               {1000 * bare:6.1f} ms")
    print(f"python solutions/p1.py -6    {1000 * graded:6.1f} ms, {graded / bare:.2f} times that")
    print(f"python -m grader check       {check:6.1f} s")
    return 0 if graded / bare <= MOST_START_UP_RATIO and check <= MOST_CHECK_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
