"""The marking of labs, tried on the example."""

import json

import pytest

from grader.lab.trying import Edit, edited, mark, mistakes, model_answer, scores, starters
from tests.helpers import findings
from tests.lab.test_every_lab import NIM

MODEL = model_answer(NIM)
LAST_LINE = "return rng.choice(winning or moves(heaps))"


def p1_doing(body):
    return MODEL | {"p1.py": f"def is_winning(heaps):\n    {body}\n"}


def p2_doing(statement):
    return edited(MODEL, Edit("p2.py", LAST_LINE, f"{statement}\n    {LAST_LINE}"))


def points(result):
    return [problem.points for problem in result.problems.values()]


def feedback(result, problem):
    return json.dumps(list(result.problems[problem].findings), default=vars)


def test_the_model_answer_gets_everything_and_its_match_stops_early():
    result = mark(NIM, MODEL)
    assert (result.total, result.review) == (100, [])
    assert "won 35 of 35 games" in findings(result, "p2")["win-rate"].message


def test_a_usual_mistake_is_named_and_costs_once():
    result = mark(NIM, edited(MODEL, *mistakes(NIM)["adds-heaps"].edits))
    assert points(result) == [20, 60]
    message = findings(result, "p1")["adds-heaps"].message
    assert "expected False, got True" in message
    assert "Combine them with ^" in message
    assert message.endswith("python p1.py verdicts 1")


@pytest.mark.parametrize("p1", [None, "def is_winning(:", "raise SystemExit", starters(NIM)["p1.py"]])
def test_a_missing_or_broken_earlier_file_does_no_harm(p1):
    files = {"p2.py": MODEL["p2.py"]} | ({"p1.py": p1} if p1 else {})
    assert points(mark(NIM, files, ["p2"], games=5)) == [60]


def test_a_wrong_signature_is_pointed_out():
    result = mark(NIM, {"p1.py": "def is_winning(): pass"}, ["p1"])
    assert "Check its name, arguments" in findings(result, "p1")["crashed"].message


def test_a_helper_in_an_earlier_file_stays_the_students_own():
    files = p1_doing("return True\ndef is_losing(heaps):\n    return not is_winning(heaps)")
    files = edited(files, Edit("p2.py", "not p1.is_winning(", "p1.is_losing("))
    assert points(mark(NIM, files, ["p2"], games=20)) == [60]


def test_code_that_is_fitted_to_its_own_earlier_answer_is_marked_with_it():
    files = edited(
        MODEL,
        Edit("p1.py", "(heaps: Heaps)", "(heaps, verbose=False)"),
        Edit("p2.py", "after(heaps, move))", "after(heaps, move), verbose=False)"),
    )
    result = mark(NIM, files, ["p2"], games=5)
    assert points(result) == [60]
    assert "your own p1.py" in findings(result, "p2")["earlier-problems"].message


def test_the_students_process_holds_the_game_but_no_answer_and_no_declaration():
    listing = "import os; return sorted(name for _, _, names in os.walk('.') for name in names)"
    message = findings(mark(NIM, p1_doing(listing), ["p1"]), "p1")["wrong-value"].message
    names = "'__init__.py', '__init__.py', 'game.py', 'glue.py', 'p1.py', 'p2.py', 'play.py', 'referee.py'"
    assert f"got ({names})" in message


def test_an_edited_copy_of_the_lab_in_a_submission_is_not_used():
    own = {"labs/__init__.py": "", "labs/nim/__init__.py": "", "labs/nim/game.py": "raise ValueError"}
    assert mark(NIM, MODEL | own, games=3).total == 100


@pytest.mark.slow
def test_feedback_is_the_same_whatever_the_hidden_cases_and_games():
    files = p2_doing("raise ValueError(heaps)") | {"p1.py": p1_doing("raise ValueError(heaps)")["p1.py"]}
    first, second = (mark(NIM, files, secret=secret, games=5) for secret in ("test", "other"))
    assert first.total == 0
    for problem in ("p1", "p2"):
        assert "ValueError: (" in feedback(first, problem)  # from a public case or a practice game
        assert feedback(first, problem) == feedback(second, problem)


def test_an_illegal_move_forfeits_that_game_alone_and_is_shown_on_a_practice_game():
    result = mark(NIM, p2_doing("if heaps[0] == 7: return 9, 9"), ["p2"], games=20)
    found = findings(result, "p2")
    assert 0 < int(found["illegal-answer"].message.partition("failed in ")[2].split()[0]) < 20
    assert "(9, 9)" not in found["illegal-answer"].message
    assert "Your code chose (9, 9). The legal choices were (0, 1)" in found["practice-game"].message
    assert found["practice-game"].replay["scene"]


ODD_ANSWERS = """
loop = []
loop.append(loop)
ANSWERS = [None, object(), loop, 10**400, float("nan"), "\\ud800", {(1, 2): {3}}, b"x", "x" * 300_000]
def is_winning(heaps):
    return ANSWERS[sum(heaps) % len(ANSWERS)]
def choose_move(heaps, rng):
    return is_winning(heaps)
"""


def test_an_answer_of_any_shape_is_wrong_and_never_the_markers_fault():
    result = mark(NIM, {"p1.py": ODD_ANSWERS, "p2.py": ODD_ANSWERS}, games=20)
    assert (result.total, result.review) == (0, [])
    assert feedback(result, "p1").encode() and feedback(result, "p2").encode()


def test_honest_answers_in_another_style_pass():
    files = p1_doing("print(heaps); return int(bool(heaps[0] ^ heaps[1] ^ heaps[2]))")
    files = edited(files, Edit("p2.py", LAST_LINE, "return list((winning or moves(heaps))[0])"))
    assert mark(NIM, files, games=5).total == 100


def test_games_depend_on_the_secret_alone_and_go_the_same_in_and_out_of_containment():
    at_random = edited(MODEL, Edit("p2.py", "winning or ", ""))
    wins = scores(NIM, "p2", "random", 60, at_random, secret="test")
    assert wins != scores(NIM, "p2", "random", 60, at_random, secret="other")
    result = mark(NIM, at_random, ["p2"], games=19)
    assert f"won {sum(wins[:19]):g} of 19" in findings(result, "p2")["win-rate"].message
