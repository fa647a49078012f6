"""Proven slips in a lab's tables, tried on the example."""

import json

import pytest

from grader.kits.sources import write_submission
from grader.lab.trying import Edit, edited, mark, mistakes, model_answer, starters
from grader.repair import proof
from tests.fixtures.catalogue.repairs import as_mended, edits_shown
from tests.helpers import run_python
from tests.lab.test_every_lab import NIM, kit

MODEL = model_answer(NIM)


def marked(files, problem="p1"):
    return mark(NIM, files, [problem], games=5, slips=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"), [("total != 0", "total == 0"), ("^= size", "^= sise"), ("in heaps:", "in heaps")]
)
def test_a_slip_is_shown_at_its_line_with_a_public_case_and_costs_a_fifth(old, new):
    files = edited(MODEL, Edit("p1.py", old, new))
    result = marked(files)
    assert (result.total, as_mended(files, result)) == (32, MODEL)
    [slip] = (finding for finding in result.problems["p1"].findings if finding.points_lost)
    assert "Make this change" in slip.message and "hidden" not in slip.message


def test_two_slips_cost_twice():
    files = edited(MODEL, Edit("p1.py", "total != 0", "total == 0"), Edit("p1.py", "^= size", "^= sise"))
    assert marked(files).total == 25.6


def test_the_message_of_a_declared_mistake_is_kept():
    result = marked(edited(MODEL, *mistakes(NIM)["adds-heaps"].edits))
    assert "Combine them with ^" in result.problems["p1"].findings[0].message


def test_another_method_is_not_mended():
    files = {"p1.py": "import math\ndef is_winning(heaps):\n    return math.prod(heaps) % 2 == 0\n"}
    result = marked(files)
    assert not edits_shown(result) and result.total == mark(NIM, files, ["p1"]).total


KNOWS_THE_PUBLIC_CASES = """
ANSWERS = {}
def is_winning(heaps):
    return not ANSWERS.get(tuple(heaps))
"""


def test_an_edit_that_passes_only_the_public_cases_is_not_proved():
    cases = json.loads(kit(NIM)["test_cases/p1/verdicts.json"])["cases"]
    answers = {tuple(case["given"]): case["expected"] for case in cases}
    assert not edits_shown(marked({"p1.py": KNOWS_THE_PUBLIC_CASES.replace("{}", repr(answers))}))


@pytest.mark.parametrize(
    ("files", "problem"),
    [(MODEL, "p1"), (starters(NIM), "p1"), ({}, "p1"), (edited(MODEL, Edit("p2.py", "if not", "if")), "p2")],
    ids=["right", "blank", "missing", "a weak player"],
)
def test_no_search_is_started_for(files, problem, monkeypatch):
    monkeypatch.delattr(proof, "read_sources")
    assert marked(files, problem).problems[problem].points is not None


def test_check_allows_for_a_slip_but_not_for_a_blank(tmp_path):
    write_submission(tmp_path, kit(NIM) | {"p1.py": MODEL["p1.py"].replace("total != 0", "total == 0")})
    problems = json.loads(run_python("-m", "grader", "check", "--json", cwd=tmp_path).stdout)["problems"]
    assert [problem["estimate"] for problem in problems.values()] == [[0, 32], [0, 0]]
