"""Time every command and page, on a small and a large input: python -m benchmarks.interfaces [NAME ...]

A figure is the CPU time of a command and of all that it starts, and the least of several runs if it is quick.
Each ratio is to `python -c pass` or, with --against, to the same of another checkout. Not for Windows.
"""

import argparse
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from itertools import cycle
from os import environ
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.real_class import read_originals
from grader.course_files import COURSE, lab_names
from grader.kits.sources import write_submission
from tests.fixtures.browser import launch
from tests.fixtures.desk import signed_in
from tests.fixtures.page_samples import SMALL_GAME, long_game

# A step is an input and what to do in a copy of it. Of commands joined by &&, only the last is timed.
# An input is a kit, "ASSIGNMENT starters" or "ASSIGNMENT model", or else a marked "class SIZE".
Step = tuple[str, str]
Rows = dict[str, tuple[Step, ...]]  # the small step and the large, or the large one alone

_BARE = "no input", "python -c pass"
SMALL, LARGE = "class 7", "class 500"
_ENOUGH_SECONDS, _MOST_RUNS, _REQUESTS = 1, 5, 20
_SETTINGS = '[[part]]\nid = "report"\ntitle = "Report"\npoints = 10\nfiles = ["report.md"]\n'
_MARK = "pacgrade mark class --secret benchmark --settings course.toml --jobs 1 --out"
_OVERRIDE = "pacgrade override results s1 --problem p4 --points 5 --reason Partly."
_ITEM = "/item?student=s1&problem=p4"


def _in_kits(assignment: str, command: str) -> tuple[Step, Step]:
    return (f"{assignment} starters", command), (f"{assignment} model", command)


def _on_the_model(assignment: str, command: str, *inputs: str) -> tuple[Step, ...]:
    return tuple((f"{assignment} model", command.format(each)) for each in inputs)


def _any_assignments_rows(name: str) -> Rows:
    chosen = f"--assignment {name}"
    return {
        "check": _in_kits(name, "python -m grader check"),
        "pack": _in_kits(name, "python -m grader pack"),
        "mark": _in_kits(name, f"pacgrade mark work --out results --secret benchmark --jobs 1 {chosen}"),
        "kit": _on_the_model(name, f"pacgrade kit --out new.zip {chosen}", ""),
    }


def _labs_rows(lab: str) -> Rows:
    return {
        "p1.py": _on_the_model(lab, "python p1.py {}", "1", ""),
        "p4.py": _on_the_model(lab, "python p4.py 1 {}", "", "--page game.html"),
        "play": _on_the_model(lab, "play {}", "first", "last"),
        "refresh": _on_the_model(lab, "pacgrade refresh {}", lab),
    }


def _pacmans_rows() -> Rows:
    commands = {
        "parse.py": ("python parse.py {}", "1 1", "3 7"),
        "p1.py": ("python p1.py {}", "1", "-6"),
        "p4.py": ("python p4.py {} 0", "1 1", "9 20"),
        "p6.py": ("python p6.py {} 0", "1 2 1", "7 3 1"),
        "show": ("python -m grader show {}", "p1 4", "p4 game7 --page game.html"),
        "tree": ("python -m grader tree {}", "p6", "p5 --case 3 --k 3 --page tree.html"),
        "watch": ("python -m grader watch {}", "short.txt", "long.txt --page game.html"),
        "replay-page": ("pacgrade watch {} --page game.html && browse game.html", "short.txt", "long.txt"),
        "solve": ("pacgrade solve test_cases/{}.prob", "p2/1", "p4/4"),
        "settings": ("pacgrade settings --out new.toml {}", "", "--strict"),
        **{name: (f"pacgrade {name} --out new", "") for name in ("starters", "solutions", "example")},
        **{name: (f"pacgrade {name}", "") for name in ("answers", "doctor", "refresh")},
        "gradescope": ("pacgrade gradescope --out new.zip", ""),
        "help": ("pacgrade --help", ""),
    }
    return {name: _on_the_model("pacman", *command) for name, command in commands.items()}


def _class_rows() -> Rows:
    commands = {
        "mark-again": f"{_MARK} results",
        "review": "pacgrade review results",
        "override": _OVERRIDE,
        "adjust": "pacgrade adjust results s1 --extension 2 --reason Illness.",
        "comment": "pacgrade comment results s1 p4.py 20 Why? --problem p4",
        "rubric": "pacgrade rubric results report thin --cost 3 --text Thin.",
        "import-marks": "pacgrade import-marks results report marks.csv",
        "history": "pacgrade import-marks results report marks.csv && pacgrade history results",
        "undo": f"{_OVERRIDE} && pacgrade undo results",
        "merge": f"cp -r results copy && {_OVERRIDE} && pacgrade merge copy results",
        "export": "pacgrade export results --out code",
        "try": "pacgrade try results s1 class/s6 --problem p4",
        "remark": "pacgrade remark results s0",
        "game": "pacgrade game results s6 p4 1",
        "similarity": "pacgrade similarity class --out similar",
        "forget": "pacgrade forget results s1 --yes",
        "page": "browse results/index.html",
        "desk-start": "desk",
        "desk-queue": "desk /",
        "desk-item": f"desk {_ITEM}",
        "desk-feedback": "desk /feedback?student=s1",
        "desk-save": "desk /decide",
    }
    questions = "pacgrade questions results --out questions"  # which runs each student's code
    rows: Rows = {name: ((SMALL, command), (LARGE, command)) for name, command in commands.items()}
    rows |= {"mark": ((LARGE, f"{_MARK} new"),), "practice": ((LARGE, f"{_MARK} new --practice"),)}
    return rows | {"questions": ((SMALL, questions), ("class 28", questions))}


def all_rows() -> Rows:
    groups = {"pacman": _pacmans_rows() | _any_assignments_rows("pacman"), "class": _class_rows()}
    groups |= {lab: _labs_rows(lab) | _any_assignments_rows(lab) for lab in lab_names()}
    groups["fuzzy"]["train"] = _on_the_model("fuzzy", "python -m labs.fuzzy.train {}", "--games 1", "")
    return {f"{group}/{name}": steps for group, rows in groups.items() for name, steps in rows.items()}


class Failed(Exception):
    """A command did not do its work, so its time would mean nothing."""


class Checkout:
    """A copy of a checkout, and the inputs that its own commands make. Compiled files are kept."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self._scratch, self._here = scratch, scratch / "here"
        self._made: set[str] = set()
        self._code = shutil.copytree(source, scratch / "code", ignore=shutil.ignore_patterns(".*"))
        self._environment = {name: value for name, value in environ.items() if not name.startswith("PYTHON")}
        self._run(f"python -m compileall -q {self._code}/grader {self._code}/labs", scratch)

    def seconds(self, step: Step) -> float:
        times: list[float] = []
        while sum(times) < _ENOUGH_SECONDS and len(times) < _MOST_RUNS:
            times.append(self._once(*step))
            if step[1].startswith(("desk", "play", "browse")):  # each is slow to start
                break
        return min(times)

    def _once(self, given: str, commands: str) -> float:
        source = self._input(given)
        shutil.rmtree(self._here, ignore_errors=True)
        shutil.copytree(source, self._here)
        *before, last = commands.split(" && ")
        for command in before:
            self._run(command, self._here)
        special: dict[str, Callable[[str], float]] = {
            "desk": self._desk,
            "play": self._play,
            "browse": self._browse,
        }
        first, _, rest = last.partition(" ")
        return special[first](rest) if first in special else self._run(last, self._here)

    def _words(self, command: str) -> list[str]:
        first, *rest = shlex.split(command)
        pacgrade = f"import sys; sys.path[0] = {str(self._code)!r}; from grader.cli import app; app()"
        return {"python": [sys.executable], "pacgrade": [sys.executable, "-c", pacgrade]}.get(
            first, [first]
        ) + rest

    def _run(self, command: str, folder: Path) -> float:
        """A student's command may exit with 1, for a check that fails."""
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(self._words(command), cwd=folder, env=self._environment, capture_output=True)
        if done.returncode > command.startswith("python") or b"Traceback" in done.stderr:
            raise Failed(f"{command}: {done.stderr.decode().strip()[-300:]}")
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    def _input(self, name: str) -> Path:
        folder, (kind, which) = self._scratch / name.replace(" ", "-"), name.split()
        if not folder.exists():
            write_submission(folder, {"course.toml": _SETTINGS})
            if kind == "class":
                self._mark_class(folder, int(which))
            elif kind != "no":
                self._make_kit(folder, kind, which == "model")
            self._made.add(name)
        if name not in self._made:
            raise Failed(f"Its input, {name}, could not be made.")
        return folder

    def _make_kit(self, folder: Path, assignment: str, is_solved: bool) -> None:
        """The student's files are also in work/, to be marked."""
        self._run(f"pacgrade kit --assignment {assignment} --out kit.zip", folder)
        with zipfile.ZipFile(folder / "kit.zip") as kit:
            kit.extractall(folder)
        home = self._code / ("" if assignment == "pacman" else f"labs/{assignment.replace('-', '_')}")
        for path in folder.glob("labs/*/solutions/p*.py") if is_solved else ():
            shutil.copy(self._code / path.relative_to(folder), path)
        files = {
            path.name: path.read_text()
            for path in (home / "solutions" if is_solved else folder).glob("p*.py")
        }
        write_submission(folder, files | {"short.txt": SMALL_GAME, "long.txt": long_game(5000)})
        write_submission(folder / "work", files)
        self._run("python -m compileall -q .", folder)

    def _mark_class(self, folder: Path, size: int) -> None:
        """The example's students, in turn. Only their reports differ, so each program is run once."""
        originals = sorted(read_originals(None, folder).items())
        for number, (_, files) in zip(range(size), cycle(originals)):
            texts = {name: data.decode() for name, data in files.items()}
            write_submission(
                folder / "class" / f"s{number}", texts | {"report.md": f"{number} words. " * 500}
            )
        (folder / "marks.csv").write_text("id,points\n" + "".join(f"s{n},10\n" for n in range(size)))
        if size > len(originals):
            shutil.copytree(self._input(f"class {len(originals)}") / "results", folder / "results")
        self._run(f"{_MARK} results", folder)

    @contextmanager
    def _serving(self, command: str) -> Iterator[tuple[str, Callable[[], float]]]:
        """Give a server's address, and a function for the CPU time that it and its children have used."""
        words, environment = self._words(command), self._environment
        with subprocess.Popen(
            words, cwd=self._here, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                if not (address := re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())):
                    raise Failed(f"{command}: it printed no address")
                parent = psutil.Process(server.pid)
                yield (
                    address[0],
                    lambda: sum(sum(p.cpu_times()[:4]) for p in (parent, *parent.children(True))),
                )
            finally:
                server.terminate()

    def _desk(self, page: str) -> float:
        """One request, or else the start. Saving includes the item's page, and whatever it sets going."""
        with (
            self._serving("pacgrade serve results") as (address, used),
            signed_in(address, "Assistant") as desk,
        ):
            if not page:
                return used()
            desk.get(_ITEM)
            before = used()
            for number in range(_REQUESTS):
                text = desk.get(_ITEM if page == "/decide" else page).raise_for_status().text
                if page == "/decide":
                    (version,) = re.findall('data-page-version="(.*?)"', text)
                    form = {"page_version": version, "points": str(number % 5), "reason": "A start."}
                    desk.post(_ITEM.replace("/item", page), data=form).raise_for_status()
            return (used() - before) / _REQUESTS

    def _play(self, opponent: str) -> float:
        """From the start to a game's first picture. The last opponent is the student's own code."""
        with self._serving("python -m grader play --no-browser --seed 1") as (address, used):
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as page:
                number = page.get("").text.count('"about":') - 1 if opponent == "last" else 0
                game = page.post("start", params={"opponent": number}).raise_for_status().json()["game"]
                if "frame" not in (view := page.get("view", params={"game": game}).json()):
                    raise Failed(f"play: {view}")
            return used()

    def _browse(self, file: str) -> float:
        """The time of Chromium's main thread, to open a page and draw it."""
        with sync_playwright() as playwright:
            tab = launch(playwright).new_page()
            session = tab.context.new_cdp_session(tab)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            tab.goto((self._here / file).as_uri(), wait_until="networkidle")
            metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")


def _cell(step: Step, ours: Checkout, other: Checkout | None) -> str:
    """The two of a ratio are timed in turn, so that a change in the machine's load affects both alike."""
    seconds = ours.seconds(step)
    try:
        ratio = seconds / (other.seconds(step) if other else ours.seconds(_BARE))
    except Failed:  # it has no such command
        return f"{seconds:.3f} | "
    return f"{seconds:.3f} | {ratio:,.2f}"


def main() -> int:
    rows, failures = all_rows(), 0
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as snake/pack, '*/pack' or 'class/*'")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="the checkout to compare with")
    arguments = parser.parse_args()
    for name in (name for name in arguments.names if not any(fnmatch(row, name) for row in rows)):
        parser.error(f"nothing is called {name}. Choose from: {', '.join(rows)}")
    if arguments.against and not (arguments.against / "grader").is_dir():
        parser.error(f"{arguments.against} is not a checkout of pacgrade")
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        ours = Checkout(COURSE, Path(first))
        other = Checkout(arguments.against, Path(second)) if arguments.against else None
        print("| Name | Small: CPU s | Ratio | Large: CPU s | Ratio |\n|---|--:|--:|--:|--:|")
        for row in (row for row in rows if any(fnmatch(row, name) for name in arguments.names or "*")):
            try:
                cells = [" | ", *(_cell(step, ours, other) for step in rows[row])][-2:]
                print(f"| {row} | {' | '.join(cells)} |", flush=True)
            except Failed as error:
                failures += 1
                print(f"{row} failed. {error}", file=sys.stderr, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
