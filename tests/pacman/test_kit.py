import ast
import doctest
import io
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from typer.testing import CliRunner

from grader.assignments import find_assignment
from grader.cli import app
from grader.course_files import SUBMITTED_FILES, model_answer
from grader.kits.building import zip_bytes
from grader.kits.sources import write_submission
from grader.marking.settings import read_settings
from grader.pacman.course.model import starters
from tests.fixtures.browser import PHONE, broken_names, fits_sideways
from tests.helpers import (
    ROOT,
    SHARED,
    VERSIONS,
    assignment,
    model_with,
    needs_shared,
    python_on_path,
    run_python,
)

# Makes a Python on any system lack what Windows lacks.
LIKE_WINDOWS = """
import os, runpy, signal, sys
for module, names in ((os, "fork killpg setsid register_at_fork"), (signal, "SIGALRM alarm setitimer")):
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["resource", "fcntl", "termios", "tty", "pty", "pwd"]))
"""


@pytest.fixture(scope="module")
def files():
    return find_assignment("pacman").kit_files(None)


def unpack(files, folder):
    zipfile.ZipFile(io.BytesIO(zip_bytes(files))).extractall(folder)
    return folder


def test_derived_files_are_in_step():
    derived = find_assignment("pacman").derived_files()
    stale = [path.name for path, text in derived.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: pacgrade refresh"


@pytest.mark.slow
def test_another_process_builds_the_same_bytes(files, tmp_path):
    command = [
        sys.executable,
        "-c",
        "from grader.cli import app; app()",
        "kit",
        "--out",
        tmp_path / "kit.zip",
    ]
    elsewhere = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "PYTHONPATH": str(ROOT)}
    subprocess.run(command, cwd=tmp_path, env=elsewhere, check=True)
    assert (tmp_path / "kit.zip").read_bytes() == zip_bytes(files)


def test_the_kit_holds_only_what_students_may_have(files):
    allowed = (
        r"p(arse|[1-6])\.py|handout[-\w]*\.\w+|test_cases/p\d/\d+\.(prob|sol)"
        r"|grader/((__\w+__|moved)\.py|student/.+)"
    )
    assert [name for name in files if not re.fullmatch(allowed, name)] == []
    assert {name: files[name] for name in SUBMITTED_FILES} == starters()


def test_the_kit_holds_no_line_of_the_model_answer(files):
    blank = "".join(starters().values())
    lines = {line.strip() for source in model_answer().values() for line in source.splitlines()}
    telling = {line for line in lines if len(line) > 50 and "state" in line and line not in blank}
    everything = "\n".join(files.values())
    assert len(telling) > 20
    assert [line for line in telling if line in everything] == []


def test_the_kit_holds_no_hidden_case(files):
    """It is built without a secret. Hidden cases take their seeds from a range that no case in it uses."""
    seeds = {int(seed) for text in files.values() for seed in re.findall(r"seed: (-?\d+)", text)}
    hidden = [
        case
        for problem in assignment("pacman", "test", only=("p1", "p3")).problems
        for case in problem.judge.checks[0].hidden
    ]
    assert max(seeds) < 1000 <= min(case.layout.seed for case in hidden)


@pytest.mark.slow
def test_nothing_in_the_kit_plays_or_searches(files):
    """To play, code needs random numbers or an engine; to search, it calls itself."""
    modules = {name: ast.parse(text) for name, text in files.items() if re.fullmatch(r"grader/.*\.py", name)}
    imported = {
        (name, getattr(node, "module", None) or alias.name)
        for name, tree in modules.items()
        for node in ast.walk(tree)
        if isinstance(node, (ast.Import, ast.ImportFrom))
        for alias in node.names
    }
    assert not [module for _, module in imported if re.match(r"grader\.(?!student|moved)", module)]
    assert {name for name, module in imported if module == "random"} == {
        "grader/student/core/hashing.py",  # makes seeds
        "grader/student/runner/chance.py",  # seeds the student's generator
        "grader/student/runner/lab_calls.py",  # hands a lab's player its generator
        "grader/student/pacman/diagnosis/draws.py",  # asks whether given moves fit a seed
    }
    recursive = {
        function.name
        for tree in modules.values()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        and any(
            isinstance(node, ast.Call) and getattr(node.func, "id", "") == function.name
            for node in ast.walk(function)
        )
    }
    assert recursive <= {
        "_add_hooks",
        "_along",
        "_by_line",
        "_paths",
        "_text",
        "_text_in",
        "_texts",
        "_text_only",
        "_size_of",
        "to_json",
        "from_json",
        "_patch",
        "_patched",
        "_words",
    }  # which walk nested data


@pytest.mark.parametrize("version", VERSIONS)
def test_the_kit_works_in_an_awkward_place(files, tmp_path, version):
    """From another folder, with a path that a cp1252 console cannot print, and without Unix's extras."""
    python = python_on_path(version)
    kit = unpack(files | model_answer(), tmp_path / "my caf\xe9 \u4f5c\u696d")
    runner = kit / "grader/student/runner/main.py"
    like_windows = f"{LIKE_WINDOWS}\nsys.platform = 'win32'\n\ndef main("
    runner.write_text(runner.read_text().replace("def main(", like_windows, 1))
    (tmp_path / "elsewhere").mkdir()

    def run(script, *words):
        start = f"{LIKE_WINDOWS}\ndel sys.argv[0]; sys.path[0] = os.path.dirname(sys.argv[0])\n"
        start += "runpy.run_path(sys.argv[0], run_name='__main__')"
        return subprocess.run(
            [python, "-S", "-c", start, kit / script, *words],
            cwd=tmp_path / "elsewhere",
            env={**os.environ, "PYTHONIOENCODING": "cp1252", "PYTHONPATH": ""},
            capture_output=True,
            encoding="cp1252",
        )

    packed = run("grader/__main__.py", "pack").stdout
    assert re.search(r"Total +100 / 100", packed)
    assert "warning" not in packed
    assert (tmp_path / "elsewhere/submission.zip").is_file()
    assert "win %" in run("p2.py", "1", "2", "0").stdout
    write_submission(kit, model_with("p1.py", "return transcript\n", "import numpy; 1 / 0\n"))
    assert "my caf\xe9 \\u4f5c\\u696d" in run("p1.py", "1").stdout
    assert "numpy is not in the standard library" in run("grader/__main__.py", "check", "p2").stdout
    write_submission(kit, model_with("p1.py", "return transcript\n", "return transcript + '\\n'\n"))
    assert "Likely cause" in run("p1.py", "1").stdout


def test_the_handouts_interpreter_session_is_true(files):
    session = re.search(r"```pycon\n(.*?)```", files["handout.md"], re.S)[1]
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(session, {}, "handout", None, 0)
    )
    assert not results.failed
    moves = re.findall(r"moving (\w)", files["test_cases/p1/1.sol"])
    assert re.findall(r"^'(\w)'$", session, re.M) == moves


def test_the_handout_page_stands_alone(files):
    assert [link[:11] for link in re.findall(r'(?:src|href)="([^"#][^"]*)"', files["handout.html"])] == [
        "data:image/"
    ]
    assert files["handout.html"].count("<table>") == len(re.findall(r"^\|--", files["handout.md"], re.M))


def test_the_handout_has_contents_that_lead_to_each_section_and_fits_a_phone(files, tmp_path, visit):
    tab = visit(unpack(files, tmp_path) / "handout.html", **PHONE)
    headings = re.findall(r"^###? (.*)", files["handout.md"], re.M)
    assert tab.locator("nav a").all_text_contents() == headings
    assert tab.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
    assert fits_sideways(tab) and broken_names(tab) == []
    assert tab.locator("table").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


@pytest.mark.slow
def test_settings_reach_the_handout_and_the_estimate(tmp_path):
    settings = tmp_path / "course.toml"
    settings.write_text("[weights]\np1 = 42.5\n[limits]\ncpu_factor = 3\n[late]\npercent_per_day = 7\n")
    files = find_assignment("pacman", read_settings(settings)).kit_files(None)
    for text in ("| 42.5 |", "**127.5**", "| 6 seconds, and more", "loses 7% of the mark"):
        assert text in files["handout.md"]
    kit = unpack(files | model_answer(), tmp_path / "kit")
    assert "42.5 / 42.5" in run_python("-m", "grader", "check", "p1", cwd=kit).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out kit.zip --assignment pacman-2023", "There is no kit for 'pacman-2023'"),
        ("--out kit.zip --assignment chess", "There is no assignment 'chess'"),
        ("--out kit.zip --cases nowhere", "does not exist"),
        ("--out p1.py", "must name a .zip file"),
    ],
)
def test_a_kit_that_cannot_be_built_is_refused(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["kit", *options.split()])
    assert result.exit_code == 2
    assert message in result.output
    assert not list(tmp_path.iterdir())


@needs_shared
def test_check_works_with_another_courses_cases_dropped_in(files, tmp_path):
    kit = unpack(files | model_answer(), tmp_path)
    shutil.rmtree(kit / "test_cases")
    shutil.copytree(SHARED / "course-cases", kit / "test_cases")
    assert run_python("-m", "grader", "check", cwd=kit).returncode == 0
