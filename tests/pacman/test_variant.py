"""The rules and the grammar are one value on each side: under an odd one, all the rest follows."""

import re
from functools import cache

import pytest

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.marking.jobs import mark_class
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from grader.student.pacman.variant import Variant
from tests.helpers import AS_IT_STANDS

ODD = Variant(
    wall="#",
    food="*",
    actors="ABCDF",
    east="right",
    north="up",
    south="down",
    west="left",
    moving_score=-2,
    food_score=25,
    win_score=700,
    eaten_score=-600,
    seed_word="key",
    move_word="goes",
    move_synonyms=(),
    score_word="points",
    result_word="END",
)
CONSTANTS = {
    "WALL": ODD.wall,
    "FOOD": ODD.food,
    "ACTORS": ODD.actors,
    "STEPS": ODD.steps,
    "PACMAN_MOVING_SCORE": ODD.moving_score,
    "EAT_FOOD_SCORE": ODD.food_score,
    "PACMAN_WIN_SCORE": ODD.win_score,
    "PACMAN_EATEN_SCORE": ODD.eaten_score,
}
WORDS = {"seed: ": "key: ", " moving ": " goes ", "score: ": "points: ", "WIN: ": "END: "}


def odd_answer():
    """The model answer, with nothing changed but the block of constants."""
    source = model_answer()["parse.py"]
    for name, value in CONSTANTS.items():
        source = re.sub(rf"(?m)^{name} = .*", f"{name} = {value!r}", source)
    for old, new in WORDS.items():
        source = re.sub(rf"(?m)^(\w+_LINE = .*){old}", rf"\g<1>{new}", source)
    return model_answer() | {"parse.py": source}


@cache
def odd_assignment(only):
    return build_assignment("pacman", "test", only=only, variant=ODD)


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
