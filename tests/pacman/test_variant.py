"""The rules and the grammar are one value on each side: under an odd one, all the rest follows."""

import re
from functools import cache

import pytest

from grader.assignments import find_assignment
from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.marking.jobs import mark_class
from grader.marking.settings import Settings
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from tests.helpers import AS_IT_STANDS

ODD_SETTINGS = Settings(
    variant={
        "wall": "#", "food": "*", "pacman": "A", "ghosts": "BCDF",
        "east": "right", "north": "up", "south": "down", "west": "left",
        "moving_score": -2, "food_score": 25, "win_score": 700, "eaten_score": -600,
        "seed_word": "key", "move_word": "goes", "score_word": "points", "result_word": "END",
    }
)


def odd_answer():
    return find_assignment("pacman", ODD_SETTINGS).model_answer()


@cache
def odd_assignment(only):
    return build_assignment("pacman", "test", only=only, settings=ODD_SETTINGS)


def mark_odd(files, *only):
    submission = Submission("s", "s", {name: source.encode() for name, source in files.items()})
    return mark_class(odd_assignment(only), [submission], 1, AS_IT_STANDS)[0]


def test_the_model_answer_gets_full_marks_with_no_advice():
    result = mark_odd(odd_answer())
    assert (result.total, result.review) == (100, [])
    codes = {finding.code for problem in result.problems.values() for finding in problem.findings}
    assert codes == {"cases-passed", "win-rate", "search-probes"}


def test_an_answer_for_the_classic_rules_gets_nothing():
    assert mark_odd(model_answer()).total == 0


@pytest.mark.parametrize(
    ("old", "new", "code", "says"),
    [
        ("EAT_FOOD_SCORE = 25", "EAT_FOOD_SCORE = 0", "food-not-scored", "Food scores +25"),
        ("random.choice(moves)", "random.choice(moves[::-1])", "not-sorted", "down, left, right, up"),
        ("END: ", "End: ", "win-line", "`END: Pacman`"),
    ],
)
def test_a_mistake_is_named_in_the_variants_own_terms(old, new, code, says):
    findings = mark_odd(edited(odd_answer(), Edit("parse.py", old, new)), "p3").problems["p3"].findings
    finding = next(finding for finding in findings if finding.code == code)
    assert says in finding.message and finding.replay
    assert not re.search("%|moving|WIN[: ]|score:", "".join(finding.message for finding in findings))
