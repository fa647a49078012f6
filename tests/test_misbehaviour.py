"""Code that crashes, hangs or is merely odd."""

import json
import sys
from dataclasses import asdict

import pytest

from grader.course_files import model_answer
from grader.marking import child
from grader.marking.child import Limits
from grader.pacman import exact_check
from tests.helpers import assignment, findings, mark, model_with

BODY = "    transcript, _ = parse.play("
BODY_LINE = model_answer()["p1.py"].split(BODY)[0].count("\n") + 1
QUICK = Limits(waiting_seconds=0.1, memory_bytes=300 * 2**20, output_bytes=2**20)


def p1_doing(statement):
    return model_with("p1.py", BODY, f"    {statement}\n{BODY}")


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("1 / 0", "crashed"),
        ("print 'hello'", "syntax-error"),
        ("while True: pass", "out-of-time"),
        ("import time; time.sleep(99)", "waiting"),
        ("bytearray(10**10)", "out-of-memory"),
        ("while True: print('x' * 999)", "too-much-output"),
        ("exit()", "exited"),
        ("input()", "read-input"),
        ("import numpy", "crashed"),
        ("import grader.pacman.rules", "crashed"),
        ("random_play_single_ghost(problem)", "crashed"),
    ],
)
def test_a_failure_costs_that_problem_alone_and_names_the_line(monkeypatch, statement, code):
    if code == "out-of-time":
        monkeypatch.setattr(exact_check, "_SECONDS_PER_CASE", 0.1)
    result = mark(p1_doing(statement), "p1", "p3", limits=QUICK)
    assert [problem.points for problem in result.problems.values()] == [0, 15]
    assert f"p1.py, line {BODY_LINE}:  {statement}" in findings(result, "p1")[code].message


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("import os; os._exit(0)", "died"),
        ("return None", "wrong-return"),
        ("return type('Same', (), {'__eq__': lambda *_: True})()", "wrong-return"),
        ("return type('Same', (str,), {'__eq__': lambda *_: True})()", "wrong-transcript"),
        ("return 'x' * 20_000_000", "unreadable"),
        ("import os; os.write(4, b'[1, 2]\\n')", "unreadable"),
    ],
)
def test_no_usable_result_earns_nothing(statement, code):
    result = mark(p1_doing(statement), "p1")
    assert result.total == 0
    assert code in findings(result, "p1")


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("print('\\u8c46' * 99_999)", "prints-a-lot"),
        ("assert test_case_id", "reads-global"),
        ("import sys; sys.stdout.reconfigure(encoding='utf-8'); sys.stdout.close()", None),
        ("import os; open('out.txt', 'w').write('x'); os.chdir('/')", None),
        ("assert not hasattr(parse, 'used'); parse.used = True", None),
    ],
)
def test_harmless_habits_cost_nothing(statement, advice):
    result = mark(p1_doing(statement), "p1")
    assert (result.total, result.review) == (15, [])
    assert advice is None or advice in findings(result, "p1")


def test_a_failed_import_matters_only_if_it_is_used():
    files = model_with("p1.py", "import parse\n", "import parse\nfrom no_such_library import pos\n")
    assert "unused-import" in findings(result := mark(files, "p1"), "p1")
    assert result.total == 15
    files["p1.py"] = files["p1.py"].replace(BODY, f"    pos()\n{BODY}")
    assert "No module named 'no_such_library'" in findings(mark(files, "p1"), "p1")["crashed"].message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_source_in_other_encodings(encoding):
    source = f"# coding: {encoding.removesuffix('-sig')}\n# 豆\n" + model_answer()["p1.py"]
    assert mark(model_answer() | {"p1.py": source.replace("\n", "\r\n").encode(encoding)}, "p1").total == 15


def test_a_huge_transcript_is_still_replayed():
    padded = "parse.play(problem, reflex_move, parse.random_move)[0] + '\\n%%%%%%%%%' * 2_000_000, 'Pacman'"
    files = model_with(
        "p2.py", "parse.play(problem, pacman=reflex_move, ghosts=parse.random_move)", f"({padded})"
    )
    files["p2.py"] = files["p2.py"].replace("2_000_000", "2_000_000 * (len(problem.start.food) == 4)")
    result = mark(files, "p2")
    assert result.total == 15
    assert "unreadable" not in findings(result, "p2")


def test_an_error_message_cannot_carry_a_hidden_case_into_the_feedback():
    result = mark(p1_doing("assert problem.seed < 1000, str(problem)"), "p1")
    assert "crashed" in findings(result, "p1")
    feedback = json.dumps(asdict(result))
    hidden = assignment("pacman", "test", only=("p1",)).problems[0].judge.hidden
    assert not any(f"seed: {case.layout.seed}" in feedback for case in hidden)


def test_a_fault_of_the_marker_is_not_a_zero(monkeypatch):
    monkeypatch.setattr(sys, "_base_executable", "no-such-python")
    result = mark(model_answer(), "p1")
    assert (result.total, result.problems["p1"].points) == (None, None)
    assert [item.code for item in result.review] == ["marker-fault"]


def test_an_interpreter_that_cannot_start_is_the_markers_fault(monkeypatch):
    monkeypatch.setattr(child, "_BOOT", "raise SystemExit(3)")
    assert mark(model_answer(), "p1").total is None
