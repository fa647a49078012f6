"""What misbehaving work costs: `python -m benchmarks.safety [class] [hang] [overhead]`. Linux only.

Exits with 1 if a promise of docs/safety.md is broken.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from pathlib import Path
from typing import Any

from grader.course_files import model_answer
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.link import ContainedLink
from grader.student.core.link import Call
from tests.fixtures.misbehaving import HARMFUL, HARMLESS

MOST_MARKER_MEGABYTES = 300
MOST_HANGING_SECONDS = 180

_MARK_AND_REPORT_MEMORY = """import atexit, resource
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
from grader.cli import app
app()"""


def mark(work: dict[str, dict[str, str]], *options: str, archives: bool = False) -> tuple[Any, float]:
    """Each student's results, from the real command, and the marker's peak memory in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "class"), Path(scratch, "out")
        for student, files in work.items():
            (source / student).mkdir(parents=True)
            for name, text in files.items():
                (source / student / name).write_text(text, encoding="utf-8")
        if archives:
            write_bad_archives(source)
        arguments = ["mark", str(source), "--out", str(out), "--secret", "benchmark", *options]
        printed = subprocess.check_output([sys.executable, "-c", _MARK_AND_REPORT_MEMORY, *arguments])
        students = json.loads((out / "results.json").read_text(encoding="utf-8"))["students"]
    return {student["id"]: student for student in students}, int(printed.split()[-1]) / 1024


def write_bad_archives(folder: Path) -> None:
    (folder / "not-a-zip.zip").write_bytes(b"PK\x03\x04 and no more")
    with zipfile.ZipFile(folder / "escaping.zip", "w") as archive:
        archive.writestr("../p1.py", "")
    with (
        zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("p1.py", "w") as file,
    ):
        file.writelines(bytes(2**20) for _ in range(500))


def marks(student: Any) -> dict[str, Any]:
    return {name: (problem["points"], problem["findings"]) for name, problem in student["problems"].items()}


def measure_class() -> bool:
    only = ("--only", "p1,p2,p3", "--jobs", "2")
    cases = {f"case{number}": item for number, item in enumerate((HARMFUL | HARMLESS).items())}
    work = {student: case.files for student, (_, case) in cases.items()}
    work["stray-modules"] = model_answer() | {"random.py": "1 / 0", "json.py": "1 / 0"}
    students, megabytes = mark(work | {"correct": model_answer()}, *only, archives=True)
    alone = mark({"correct": model_answer()}, *only)[0]["correct"]

    print("| Misbehaviour | Finding | Points lost | CPU seconds | As it should be |\n|---|---|--:|--:|---|")
    all_right = students["stray-modules"]["total"] == alone["total"]
    for student, (name, case) in cases.items():
        problem = students[student]["problems"][case.problem]
        lost = alone["total"] - students[student]["total"]
        named = not case.code or case.code in (finding["code"] for finding in problem["findings"])
        is_confined = math.isclose(lost, problem["out_of"] - problem["points"])
        right = named and is_confined and (lost > 0) == (name in HARMFUL)
        print(f"| {name} | {case.code or ''} | {lost:g} | {problem['cpu_seconds']:.1f} | {right} |")
        all_right &= right
    unaffected = marks(students["correct"]) == marks(alone)
    print(
        f"\n{len(students)} submissions. Correct work has the marks and findings it has alone: {unaffected}."
    )
    print(f"The marker's peak memory: {megabytes:.0f} MB.")
    return all_right and unaffected and megabytes < MOST_MARKER_MEGABYTES


def measure_hanging() -> bool:
    """In each function: that costs more than a hang at import, which is tried once for each problem."""
    hang = "    while True: pass\n"
    files = {
        name: "".join(line + hang * _opens_problem(line) for line in text.splitlines(keepends=True))
        for name, text in model_answer().items()
    }
    started, before = time.monotonic(), _cpu_seconds_of_children()
    student = mark({"hangs": files}, "--jobs", "1")[0]["hangs"]
    cpu_seconds = _cpu_seconds_of_children() - before
    print(
        f"Hanging in all six problems: {student['total']:g} points, {cpu_seconds:.0f} CPU seconds with the "
        f"marker's own, {time.monotonic() - started:.0f} s by the clock."
    )
    return bool(student["total"] < student["out_of"] and cpu_seconds <= MOST_HANGING_SECONDS)


def _opens_problem(line: str) -> bool:
    return line.startswith("def ") and "_ghost" in line and "(problem" in line


def _cpu_seconds_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure_overhead(starts: int = 20, calls: int = 30) -> bool:
    files = {name: text.encode() for name, text in model_answer().items()}
    call = Call("test_cases/p1/1.prob", "seed: 1\n%%%%%\n%.PW%\n%%%%%", seed=1, cpu_seconds=2)
    print("| Level | CPU ms to start, import and end | CPU ms for a one-move game |\n|---|--:|--:|")

    def cpu_milliseconds(level: Level, calls: int) -> float:
        before = time.process_time() + _cpu_seconds_of_children()
        for _ in range(starts):
            limits = Limits(containment=level)
            with ContainedLink(
                files, "p1", ("parse", "read_layout_problem"), limits, threading.Event()
            ) as link:
                link.choose_function(["random_play_single_ghost"], {})
                assert all(link.call(call).returned for _ in range(calls))
        return 1000 * (time.process_time() + _cpu_seconds_of_children() - before) / starts

    for level in list(Level)[: choose_level().strength + 1]:
        start = cpu_milliseconds(level, 0)
        print(f"| {level} | {start:.0f} | {(cpu_milliseconds(level, calls) - start) / calls:.1f} |")
    return True


def main() -> None:
    parts = {"class": measure_class, "hang": measure_hanging, "overhead": measure_overhead}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    chosen = parser.parse_args().parts or list(parts)
    if not set(chosen) <= set(parts):
        parser.error(f"choose from {', '.join(parts)}")
    print(f"Containment: {choose_level()}")
    kept = [parts[name]() for name in chosen]
    sys.exit(0 if all(kept) else 1)


if __name__ == "__main__":
    main()
