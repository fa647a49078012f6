import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import strategies as st
from typer.testing import CliRunner

from grader.cli import app
from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.marking.judging.jobs import mark_class
from grader.marking.limits import Limits
from grader.marking.sandbox.pythons import installed
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from grader.pacman.game.boards import walled
from grader.student.core.versions import RUNNING, as_numbers
from grader.student.pacman.layout import layout_of
from grader.student.pacman.variant import CLASSIC
from tests.fixtures.model_modules import parse

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the course's own files are not in ../shared")

VERSIONS = [f"3.{minor}" for minor in range(9, 16)]
assignment = cache(build_assignment)
AS_IT_STANDS = Limits(search_for_slips=False)


def board(*rows, seed=-1):
    return layout_of(rows, seed)


@st.composite
def layouts(draw, most_ghosts=4, most_cells=20):
    """Boards in one piece, from corridors to rooms. A failing one shrinks towards a straight corridor."""
    pieces = CLASSIC.actors[: draw(st.integers(1, most_ghosts)) + 1] + CLASSIC.food * draw(st.integers(1, 3))
    size, openness = draw(st.integers(8, most_cells)), draw(st.integers(0, 4))
    floor = [(0, 0)]
    while len(floor) < size:
        edge = [cell for dug in floor[::-1] for cell in CLASSIC.neighbours(dug).values() if cell not in floor]
        makes_no_loop = [cell for cell in edge if edge.count(cell) == 1]
        floor.append(draw(st.sampled_from(edge if len(floor) % 4 < openness else makes_no_loop)))
    marks = dict(zip(floor, draw(st.permutations(pieces.ljust(size))), strict=True))
    return layout_of(walled(marks), draw(st.integers(0, 999)))


def model_reads(layout):
    with TemporaryDirectory() as folder:
        path = Path(folder, "1.prob")
        path.write_text(layout.text)
        return parse.read_layout_problem(path)


def model_with(file, old, new):
    return edited(model_answer(), Edit(file, old, new))


def mark(files, *only, name="pacman", secret="test", limits=AS_IT_STANDS, **options):
    submission = Submission(
        "s", "s", {k: v if isinstance(v, bytes) else v.encode() for k, v in files.items()}
    )
    return mark_class(assignment(name, secret, only=only, **options), [submission], 1, limits)[0]


def findings(result, problem):
    return {finding.code: finding for finding in result.problems[problem].findings}


def run_python(*arguments, cwd=ROOT, python=sys.executable):
    """With no site-packages, as on a machine with nothing installed."""
    command = [python, "-S", "-E", "-B", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)


def python_on_path(version):
    """Skips the test if there is none that runs: pyenv keeps a shim for a version that is switched off."""
    if version not in installed():
        pytest.skip(f"no Python {version} on PATH runs")
    return sys.executable if version == RUNNING else installed()[version]


def newer_python(least):
    """The newest version on PATH. Skips the test if it is older than `least`, or the marker's own is not."""
    newest = next(iter(installed()))
    if not as_numbers(RUNNING) < as_numbers(least) <= as_numbers(newest):
        pytest.skip(f"needs a marker before Python {least}, and {least} or later on PATH")
    return newest


def pacgrade(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def students(out):
    return {
        student["id"]: student
        for student in json.loads((out / "results.json").read_text("utf-8"))["students"]
    }
