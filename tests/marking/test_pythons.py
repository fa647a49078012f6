"""Code that was written for another Python than the marker's."""

import json
import os
import re
import shutil
import sys
from dataclasses import replace

import pytest

from grader.assignments import find_assignment
from grader.course_files import model_answer
from grader.kits.sources import write_submission
from grader.marking.errors import SetupError
from grader.marking.sandbox.pythons import installed
from grader.marking.settings import Settings, checked
from grader.student.core.answer import Answer
from grader.student.core.surroundings import outside_cause
from grader.student.core.versions import RUNNING, version_for_syntax
from tests.helpers import (
    AS_IT_STANDS,
    findings,
    mark,
    model_with,
    newer_python,
    pacgrade,
    python_on_path,
    run_python,
    students,
)

ALONE = replace(AS_IT_STANDS, other_pythons=())
NEWER = {
    "the same quotes in an f-string": ("3.12", 'd = {"k": 1}; f"{d["k"]}"'),
    "a backslash in an f-string": ("3.12", """f"{'\\n'.join('ab')}\""""),
    "a backslash in a long f-string": ("3.12", 'f"""a\n{"\\n".join("ab")}\n"""'),
    "a type alias": ("3.12", "type Cell = tuple[int, int]"),
    "exceptions without brackets": ("3.14", "try: pass\n    except KeyError, IndexError: pass"),
}
NEWER_NAMES = {
    "itertools.batched": ("3.12", "import itertools; itertools.batched('ab', 1)"),
    "int.is_integer": ("3.12", "len(transcript).is_integer()"),
    "copy.replace": ("3.13", "from copy import replace"),
    "frozendict": ("3.15", "frozendict(a=1)"),
}


def p1_with(line):
    return model_with("p1.py", "    return transcript\n", f"    {line}\n    return transcript\n")


@pytest.mark.parametrize(
    ("version", "line", "cause"),
    [
        *((version, line, f"Python {version}") for version, line in NEWER.values()),
        *((version, line, f"{name} is not there") for name, (version, line) in NEWER_NAMES.items()),
    ],
    ids=[*NEWER, *NEWER_NAMES],
)
def test_newer_code_runs_on_a_newer_python_or_goes_to_review_with_that_cause(version, line, cause):
    newest = newer_python(version)
    result = mark(p1_with(line), "p1", limits=replace(ALONE, other_pythons=(newest,)))
    assert (result.total, result.review, result.problems["p1"].python) == (15, [], newest)
    assert f"On {newest} it does not" in findings(result, "p1")["other-python"].message

    result = mark(p1_with(line), "p1", limits=ALONE)
    (item,) = result.review
    assert cause in item.message and "mark again" in item.message
    told = "".join(finding.message for finding in result.problems["p1"].findings)
    assert cause in told and "Python 2" not in told


def test_check_and_pack_warn_of_newer_syntax(tmp_path):
    python = installed()[newer_python("3.15")]
    write_submission(tmp_path, find_assignment("pacman").kit_files(None))
    (tmp_path / "p1.py").write_text("".join(f"import h{number}\n" for number in range(len(NEWER))))
    for number, (_, line) in enumerate(NEWER.values()):
        (tmp_path / f"h{number}.py").write_text(f"def unused():\n    {line}\n")
    said = run_python("-m", "grader", "pack", cwd=tmp_path, python=python).stdout
    warned = re.findall(r"warning: h(\d).py, line \d: .*(3\.1\d).*Marking uses Python 3.11", said)
    assert sorted(warned) == [(str(number), version) for number, (version, _) in enumerate(NEWER.values())]

    course = Settings.model_validate({"course": {"python": "3.13"}})
    kit = find_assignment("pacman", course).kit_files(None)
    assert "marked with Python 3.13." in kit["handout.md"]
    write_submission(tmp_path, {name: kit[name] for name in kit if name != "p1.py"})
    said = run_python("-m", "grader", "check", "p1", cwd=tmp_path, python=python).stdout
    assert re.findall(r"warning: h(\d)", said) == [str(len(NEWER) - 1)]


ONLY_OLD = "import random; random.Random(0).randint(0, 1e6)"  # up to 3.11


@pytest.mark.parametrize(
    "line",
    [
        "import random; random.Random(0).sample({1, 2}, 1)",
        "import re; re.compile('^(?i)seed')",
        "import enum; {'N': 1}[f\"{enum.Enum('Move', {'N': 'N'}, type=str).N}\"]",
    ],
)
def test_older_code_runs_on_an_older_python(line):
    python_on_path("3.9")
    result = mark(p1_with(line), "p1", limits=replace(ALONE, other_pythons=("3.9",)))
    assert (result.total, result.problems["p1"].python) == (15, "3.9")


@pytest.mark.parametrize(
    "line",
    [
        f"{ONLY_OLD}; assert len(problem.start.food) > 1",
        "import sys; transcript *= sys.version_info < (3, 12) and 1 + 0 // (len(problem.start.food) - 1)",
        "import os; os.path.exists('best') and int('1.0'); open('best', 'w').close()",
    ],
    ids=["an earlier error there", "a worse mark there", "an earlier call's file"],
)
def test_a_real_bug_stays_on_the_courses_python(line):
    limits = replace(ALONE, other_pythons=(newer_python("3.12"),))
    alone, result = (mark(p1_with(line), "p1", limits=each) for each in (ALONE, limits))
    assert (result.total, result.problems["p1"].python) == (alone.total, RUNNING)
    assert result.total < 15 and "other-python" not in findings(result, "p1")


def test_of_two_pythons_the_one_that_runs_it_all_marks():
    python_on_path("3.9")
    limits = replace(ALONE, other_pythons=(newer_python("3.12"), "3.9"))
    line = "import sys; sys.version_info[:2] == (3, 11) and __import__('itertools').batched; " + ONLY_OLD
    result = mark(p1_with(line), "p1", limits=limits)
    assert (result.total, result.problems["p1"].python) == (15, "3.9")


def test_an_annotation_may_name_what_comes_later_as_from_python_3_14():
    assert mark(model_with("p1.py", "-> str:", "-> Later | None:"), "p1", limits=ALONE).total == 15


@pytest.mark.parametrize("line", ["transcript.apend(1)", "print(f'{transcript')", "len(1)"])
def test_a_plain_mistake_is_not_put_down_to_the_version(line):
    result = mark(p1_with(line), "p1")
    assert (result.total, result.problems["p1"].python) == (0, RUNNING)
    assert not any("at home" in item.message for item in result.review)


@pytest.mark.parametrize(
    "line",
    [
        'f"{a}" + "{b}"',
        """f"{d['k']}" + "x" """,
        'f"{{" + "}"',
        'print(f"{a}\\n{b}"',
        "type(x) = 1",
        "if x = 1:",
    ],
)
def test_old_syntax_is_not_taken_for_new(line):
    assert version_for_syntax(line, "3.11") is None


@pytest.mark.parametrize(
    ("error", "detail", "name"),
    [
        ("AttributeError", "module 'math' has no attribute 'sumprod'", "math.sumprod"),
        ("AttributeError", "module 'random' has no attribute 'choise'", "random.choise"),
        ("AttributeError", "'Counter' object has no attribute 'total'", "Counter.total"),
        ("ImportError", "cannot import name 'override' from 'typing' (typing.py)", "typing.override"),
        ("ModuleNotFoundError", "No module named 'tomllib'", "tomllib"),
        ("ModuleNotFoundError", "No module named 'numpy'", None),
        ("AttributeError", "module 'p1' has no attribute 'moves'", None),
        ("AttributeError", "'collections.deque' object has no attribute 'push'", None),
        ("AttributeError", "'State' object has no attribute 'total'", None),
        ("NameError", "name 'random' is not defined", None),
        ("NameError", "name 'total' is not defined", None),
    ],
)
def test_only_a_name_that_the_standard_library_lacks_may_be_of_the_version(error, detail, name):
    cause = outside_cause(Answer("raised", 1, error=error, detail=detail, python="3.9"))
    assert (cause and cause.is_version and cause.words.split()[0]) == name


def test_installing_a_python_settles_the_review_and_runs_only_that_code_again(tmp_path, monkeypatch):
    newest = newer_python("3.12")
    write_submission(tmp_path / "class/new", p1_with(NEWER["a type alias"][1]))
    write_submission(tmp_path / "class/old", model_answer())
    (tmp_path / "bin").mkdir()
    if bwrap := shutil.which("bwrap"):
        (tmp_path / "bin/bwrap").symlink_to(bwrap)
    command = "mark", tmp_path / "class", "--out", tmp_path / "out", "--only", "p1"
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path / "bin"))
        pacgrade(*command)
    before = students(tmp_path / "out")
    assert len(before["new"]["review"]) == 1
    pacgrade(*command)
    after = students(tmp_path / "out")
    assert (after["new"]["total"], after["new"]["review"], after["old"]) == (15, [], before["old"])
    assert after["new"]["problems"]["p1"]["python"] == newest
    assert json.loads((tmp_path / "out/results.json").read_text())["python"] == RUNNING
    assert "WIN" in pacgrade("game", tmp_path / "out", "new", "p1", "1").stdout


@pytest.mark.slow
def test_a_course_whose_python_is_not_here_is_stopped_before_marking(tmp_path):
    write_submission(tmp_path / "a", model_answer())
    (tmp_path / "settings.toml").write_text('[course]\npython = "3.98.1"\n')
    settings = "--settings", tmp_path / "settings.toml"
    outcome = pacgrade("mark", tmp_path / "a", "--out", tmp_path / "out", *settings)
    assert outcome.exit_code == 2 and "Python 3.98 is needed" in outcome.stderr
    assert pacgrade("kit", "--out", tmp_path / "kit.zip", *settings).exit_code == 0


@pytest.mark.parametrize("python", [3.1, "3.8", "python3.13", "3"])
def test_a_version_that_cannot_mark_is_refused(python):
    with pytest.raises(SetupError, match=r'course\.python: .* in quotes, such as "3\.13"'):
        checked(Settings, course={"python": python})


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize("script", ["echo 'pyenv: command not found' >&2; exit 127", "echo 2.7", None])
def test_a_python_that_does_not_run_is_passed_over(tmp_path, monkeypatch, script):
    shim = tmp_path / "python3.9"
    shim.write_text(f"#!/bin/sh\n{script}\n" if script else "#!/no/such/program\n")
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert list(installed()) == [RUNNING]
    with pytest.raises(pytest.skip.Exception):
        python_on_path("3.9")


@pytest.mark.slow
def test_doctor_lists_every_python():
    said = pacgrade("doctor").stdout
    assert all(
        re.search(rf"{each} +{re.escape(path)}{os.linesep}", said) for each, path in installed().items()
    )
