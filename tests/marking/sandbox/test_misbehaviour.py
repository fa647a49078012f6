"""Code that crashes, hangs or is merely odd. benchmarks/safety.py runs it under the real limits."""

import json
import sys
from dataclasses import asdict, replace

import pytest

from grader.course_files import model_answer
from grader.marking.judging.assignment import PreparedJudge
from grader.marking.judging.jobs import mark_class
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level, launch
from grader.marking.submission import Submission
from tests.fixtures.contained import WASM, needs_linux, require
from tests.fixtures.misbehaving import HARMFUL, HARMLESS, Misbehaviour
from tests.helpers import AS_IT_STANDS, assignment, findings, mark, model_with

pytestmark = needs_linux
MEGABYTE = 2**20
BODY = "    transcript, _ = parse.play("
SMALL = {"memory_bytes": 500 * MEGABYTE, "output_bytes": MEGABYTE, "file_bytes": 8 * MEGABYTE}


def p1_doing(statement):
    return Misbehaviour(statement, None).files


@pytest.fixture(scope="module")
def one_case():
    """P1, cut down to one public case and one hidden one."""
    whole = assignment("pacman", "test", only=("p1",))
    judge = whole.problems[0].judge
    (check,) = judge.checks
    short = replace(
        judge, checks=[replace(check, public={1: check.public[1]}, hidden=check.hidden[:1], examples=[])]
    )
    return replace(whole, problems=(replace(whole.problems[0], prepare=lambda: PreparedJudge(short)),))


@pytest.mark.slow
@pytest.mark.parametrize("level", [None, WASM])
@pytest.mark.parametrize("name", [name for name, case in HARMFUL.items() if case.problem == "p1"])
def test_a_failure_earns_nothing_and_its_cause_is_named(name, level, one_case):
    case = HARMFUL[name].at(level)
    quick = {"out-of-time": {"cpu_factor": 0.01 if level else 0.1}, "waiting": {"waiting_seconds": 0.2}}
    submission = Submission("s", "s", {file: text.encode() for file, text in case.files.items()})
    limits = replace(AS_IT_STANDS, containment=level and require(level), **SMALL, **quick.get(case.code, {}))
    (result,) = mark_class(one_case, [submission], 1, limits)
    assert case.says in findings(result, "p1")[case.code].message
    if case.is_reviewed:
        assert result.total < 15 and "Mark it on Linux" in str(result.review)
    else:
        assert result.total == 0


@pytest.mark.slow
@pytest.mark.parametrize("level", [None, WASM])
@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_habits_cost_nothing_or_go_to_review(name, level):
    case = HARMLESS[name].at(level)
    result = mark(case.files, "p1", limits=replace(AS_IT_STANDS, containment=level and require(level)))
    if case.is_reviewed:
        assert "Mark it on Linux" in str(result.review)
    else:
        assert (result.total, result.review) == (15, [])
    assert case.code in (None, *findings(result, "p1"))


@pytest.mark.slow
def test_a_mixed_class_loses_only_the_problems_that_it_touches():
    work = {
        name: HARMFUL[name].files for name in ("sleeping", "returning None", "Python 2's print", "exit()")
    }
    submissions = [
        Submission(name, name, {file: text.encode() for file, text in files.items()})
        for name, files in (work | {"correct": model_answer()}).items()
    ]
    limits = replace(AS_IT_STANDS, waiting_seconds=0.2)
    *others, correct = mark_class(assignment("pacman", "test", only=("p1", "p3")), submissions, 3, limits)
    assert [[problem.points for problem in other.problems.values()] for other in others] == [[0, 15]] * 4
    alone = mark(model_answer(), "p1", "p3")
    assert (correct.total, findings(correct, "p1")) == (alone.total, findings(alone, "p1"))


def test_the_line_is_named_and_quoted_in_its_own_encoding():
    source = "# coding: gbk\n" + p1_doing("1 / 0  # 豆")["p1.py"]
    line = source.split("1 / 0")[0].count("\n") + 1
    result = mark(model_answer() | {"p1.py": source.encode("gbk")}, "p1")
    assert f"p1.py, line {line}:  1 / 0  # 豆" in findings(result, "p1")["crashed"].message


def test_files_named_like_standard_modules_do_not_reach_the_runner():
    result = mark(model_answer() | dict.fromkeys(["json.py", "random.py", "os.py"], "1 / 0"), "p1")
    assert result.total == 15
    assert "json.py" in findings(result, "p1")["standard-module-name"].message


def test_a_failed_import_matters_only_if_it_is_used():
    files = model_with("p1.py", "import parse\n", "import parse\nfrom no_such_library import pos\n")
    assert "unused-import" in findings(result := mark(files, "p1"), "p1")
    assert result.total == 15
    files["p1.py"] = files["p1.py"].replace(BODY, f"    pos()\n{BODY}")
    assert "No module named 'no_such_library'" in findings(mark(files, "p1"), "p1")["crashed"].message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_source_in_other_encodings(encoding):
    source = ("# coding: gbk" if encoding == "gbk" else "") + "\n# 豆\n" + model_answer()["p1.py"]
    assert mark(model_answer() | {"p1.py": source.replace("\n", "\r\n").encode(encoding)}, "p1").total == 15


@pytest.mark.slow
def test_a_huge_transcript_is_still_replayed():
    padded = "parse.play(problem, reflex_move, parse.random_move)[0] + '\\n%%%%%%%%%' * 2_000_000, 'Pacman'"
    files = model_with(
        "p2.py", "parse.play(problem, pacman=reflex_move, ghosts=parse.random_move)", f"({padded})"
    )
    files["p2.py"] = files["p2.py"].replace("2_000_000", "2_000_000 * (len(problem.start.food) == 4)")
    result = mark(files, "p2")
    assert result.total == 15
    assert "unreadable" not in findings(result, "p2")


@pytest.mark.parametrize(
    "statement",
    [
        "assert problem.seed < 1000, f'seed: {problem.seed}'",
        "import sys; sys.kept = getattr(sys, 'kept', []) + [problem.seed] * (problem.seed > 1000); "
        "assert not sys.kept, f'seed: {sys.kept[0]}'",
    ],
)
def test_an_error_message_cannot_carry_a_hidden_case_into_the_feedback(statement):
    result = mark(p1_doing(statement), "p1")
    assert "crashed" in findings(result, "p1")
    feedback = json.dumps(asdict(result))
    hidden = assignment("pacman", "test", only=("p1",)).problems[0].judge.checks[0].hidden
    assert not any(f"seed: {case.layout.seed}" in feedback for case in hidden)


def test_a_fault_of_the_marker_is_not_a_zero(monkeypatch):
    limits = Limits(containment=choose_level())
    monkeypatch.setattr(sys, "_base_executable", "no-such-python")
    result = mark(model_answer(), "p1", limits=limits)
    assert (result.total, result.problems["p1"].points) == (None, None)
    assert [item.code for item in result.review] == ["marker-fault"]


def test_an_interpreter_that_cannot_start_is_the_markers_fault(monkeypatch):
    limits = Limits(containment=choose_level())
    monkeypatch.setattr(launch, "PYTHON_OPTIONS", ["-c", "raise SystemExit('broken')"])
    result = mark(model_answer(), "p1", limits=limits)
    assert result.total is None
    assert "broken" in result.review[0].message
