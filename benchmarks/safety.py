"""What misbehaving work costs: `python -m benchmarks.safety [class] [hang] [overhead] [fuel] [same] [labs]`.

Linux only. `fuel` and `same` compare the level `wasm` with the best that the machine has.

Exits with 1 if a promise of docs/evidence.md is broken.
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
import zipfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

from grader.course_files import lab_names, model_answer
from grader.lab import trying
from grader.marking.judging.jobs import mark_class
from grader.marking.levels import Level, rank
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.link import ContainedLink
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from grader.student.core.link import Call
from tests.fixtures.catalogue.correct import CORRECT
from tests.fixtures.catalogue.wrong import WRONG
from tests.fixtures.misbehaving import HARMFUL, HARMLESS

MOST_MARKER_MEGABYTES = 300
MOST_HANGING_SECONDS = 180

_BOARD = "board = [list('%.... ..%') for _ in range(8)]\n"
_WORKLOADS = {
    "copying": _BOARD + "import copy\nfor _ in range(20_000): copy.deepcopy(board)",
    "scanning": _BOARD + "for _ in range(200_000): [cell for row in board for cell in row if cell == '.']",
    "drawing": _BOARD + "for _ in range(500_000): '\\n'.join(''.join(row) for row in board)",
    "arithmetic": "total = 0\nfor n in range(10**7): total += abs(n % 7 - 3)",
    "recursion": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(33)",
}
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
    for student, (name, usual) in cases.items():
        case = usual.at(choose_level())
        problem = students[student]["problems"][case.problem]
        lost = alone["total"] - students[student]["total"]
        named = not case.code or case.code in (finding["code"] for finding in problem["findings"])
        is_confined = math.isclose(lost, problem["out_of"] - problem["points"])
        right = named and is_confined and (lost > 0) == (name in HARMFUL)
        if case.is_reviewed:
            right = is_confined and bool(students[student]["review"])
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

    for level in list(Level)[: rank(choose_level()) + 1]:
        start = cpu_milliseconds(level, 0)
        print(f"| {level} | {start:.0f} | {(cpu_milliseconds(level, calls) - start) / calls:.1f} |")
    return True


def measure_fuel() -> bool:
    """No kind of work should be charged more seconds of fuel than it takes natively."""
    print("| Work | CPU seconds, natively | Charged at wasm |\n|---|--:|--:|")
    for name, body in _WORKLOADS.items():
        seconds = []
        for level in (choose_level(), Level.WASM):
            files = {"work.py": f"def work():\n{textwrap.indent(body, ' ')}\nwork()".encode()}
            with ContainedLink(files, "work", None, Limits(containment=level), threading.Event()) as link:
                assert link.find_functions(["work"]) == ["work"]
            seconds.append(link.cpu_seconds)
        print(f"| {name} | {seconds[0]:.2f} | {seconds[1]:.2f} |")
    return True


def measure_sameness() -> bool:
    """Mark the catalogue at both levels, without the search for slips."""
    work: dict[str, tuple[dict[str, str], tuple[str, ...]]]
    work = {name: (files, ()) for name, files in CORRECT.items()}
    work |= {f"{wrong.problem} {wrong.name}": (wrong.files, (wrong.problem,)) for wrong in WRONG}
    spent, differing, largest_gap = defaultdict[Level, float](float), [], 0.0
    assignment_of = cache(build_assignment)
    for name, (files, only) in work.items():
        assignment = assignment_of("pacman", "benchmark", only=only)
        assignment.prepare()
        submission = Submission(name, name, {file: text.encode() for file, text in files.items()})
        codes, totals = [], []
        for level in (choose_level(), Level.WASM):
            limits = Limits(0.15 if "hangs" in name else 1, containment=level, search_for_slips=False)
            before = time.process_time() + _cpu_seconds_of_children()
            (result,) = mark_class(assignment, [submission], 1, limits)
            spent[level] += time.process_time() + _cpu_seconds_of_children() - before
            codes.append([{each.code for each in problem.findings} for problem in result.problems.values()])
            totals.append(result.total or 0)
        differing += [(name, codes)] * (codes[0] != codes[1])
        largest_gap = max(largest_gap, abs(totals[0] - totals[1]))
    print(f"{len(work)} submissions. Other finding codes: {differing}. Largest gap: {largest_gap:g} points.")
    print("CPU seconds:", *(f"{level} {seconds:.0f}" for level, seconds in spent.items()))
    return not differing


def measure_labs() -> bool:
    """Mark each lab's model answer at `wasm`."""
    with mock.patch.dict(os.environ, PACGRADE_CONTAINMENT=Level.WASM):
        results = {
            lab: mark({"model": trying.model_answer(lab)}, "--assignment", lab)[0]["model"]
            for lab in lab_names()
        }
    print(*(f"{lab}: {each['total']:g} of {each['out_of']:g}" for lab, each in results.items()), sep="\n")
    return all(each["total"] == each["out_of"] for each in results.values())


def main() -> None:
    parts = {"class": measure_class, "hang": measure_hanging, "overhead": measure_overhead}
    parts |= {"fuel": measure_fuel, "same": measure_sameness, "labs": measure_labs}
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
