"""A table with several right answers, on a copy of the example whose second problem has one."""

import json
from functools import cache

import pytest

from grader.assignments import find_assignment
from grader.kits.sources import Edit, edited, write_submission
from grader.lab.trying import mark, model_answer
from tests.helpers import ROOT, findings, pacgrade, run_python
from tests.lab.test_own_lab import copy_of_nim

JUDGE, TABLE = (
    (ROOT / "docs/labs.md").read_text("utf-8").split("```python\n")[2].split("```")[0].split("MOVES")
)
HELPERS = """
from labs.nim.game import after, moves
def is_winning(heaps): return heaps[0] ^ heaps[1] ^ heaps[2] != 0
def winning_positions(rng): return [tuple(rng.sample(range(4, 8), 3)) for _ in range(6)]  # three moves win
def move(student, heaps): return student.p2.choose_move(heaps, Random(0))
"""
CHOICE = "rng.choice(winning or moves(heaps))"
LOSES = f"[Mistake('loses', 'Leave a lost position.', [Edit('p2.py', {CHOICE!r}, '(0, heaps[0])')])]"


def judged_lab(folder, judge=JUDGE, is_public=False):
    where = "from labs.nim.glue import leaves_a_loss" if is_public else judge
    table = TABLE.replace("judge=", f"mistakes={LOSES}, judge=")
    return copy_of_nim(
        folder,
        Edit("glue.py", "class Seat", f"{HELPERS}{judge if is_public else ''}class Seat"),
        Edit("lab.py", "LAB = ", f"{HELPERS}{where}\nMOVES{table}LAB = "),
        Edit("lab.py", "[GAMES]", "[MOVES]"),
    )


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    @cache
    def made(is_public=False):
        folder = judged_lab(tmp_path_factory.mktemp("labs"), is_public=is_public)
        assert pacgrade("refresh", folder).exit_code == 0
        return str(folder)

    return made


def answering(lab, move):
    return edited(model_answer(lab), Edit("p2.py", CHOICE, move))


def at_home(lab, move, folder):
    write_submission(folder, find_assignment(lab).kit_files(None) | answering(lab, move))
    return json.loads(run_python("-m", "grader", "check", "p2", "--json", cwd=folder).stdout)["problems"][
        "p2"
    ]


def test_a_right_answer_that_is_not_the_models_passes_and_a_wrong_one_is_told_why(lab):
    assert mark(lab(), answering(lab(), "winning[0]"), ["p2"]).total == 60
    result = mark(lab(), answering(lab(), "(0, 99)"), ["p2"])
    assert result.total == 0
    told = findings(result, "p2")
    assert "(0, 99) is not a right answer. It is not a legal move." in told["wrong-value"].message
    assert "legal" not in told["hidden-cases"].message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_public", "move", "estimate"),
    [
        (True, "winning[0]", [60, 60]),
        (True, "(0, 99)", [0, 0]),
        (False, CHOICE, [60, 60]),
        (False, "winning[0]", [0, 60]),
        (False, "(0, heaps[0])", [0, 0]),
    ],
)
def test_check_decides_what_it_can_and_leaves_the_rest_to_the_marker(
    lab, tmp_path, is_public, move, estimate
):
    problem = at_home(lab(is_public), move, tmp_path)
    assert [problem["estimate"][0], problem["points"]] == estimate
    assert ("leaves_a_loss" in (tmp_path / "test_cases/plan.json").read_text()) == is_public
    assert "Any right answer counts." in (tmp_path / "handout.md").read_text()
    if estimate == [0, 60]:
        said = run_python("p2.py", cwd=tmp_path).stdout
        assert "UNSURE  moves: 0/6 cases; 6 more may be right, but only the marker can tell" in said


@pytest.mark.parametrize("fault", ["got[5]", "True"])
def test_a_fault_of_the_judge_gives_no_mark_and_not_a_zero(tmp_path, fault):
    folder = judged_lab(tmp_path, JUDGE.replace('"It is not a legal move."', fault))
    pacgrade("refresh", folder)
    result = mark(str(folder), answering(str(folder), "(0, 99)"), ["p2"])
    assert result.problems["p2"].points is None
    assert "in p2 'moves', the lab's judge raised" in json.dumps(result.review, default=vars)


@pytest.mark.parametrize(
    ("judge", "complaint"),
    [
        (JUDGE.replace("if is_winning", "if not is_winning"), "rejects the model answer: The opponent"),
        ("leaves_a_loss = lambda *_: None\n", "must stand at the top level"),
    ],
)
def test_a_judge_that_cannot_serve_is_refused(tmp_path, judge, complaint):
    assert complaint in pacgrade("refresh", judged_lab(tmp_path, judge)).output
