"""The rules and the grammar are one value on each side: under an odd one, all the rest follows."""

import re
from functools import cache

import pytest

from grader.assignments import find_assignment
from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import mark_class
from grader.marking.settings import Settings
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from grader.pacman.variants import drawn_variant, variant_of
from grader.similarity.comparison import compare
from grader.student.pacman.variant import CLASSIC
from tests.fixtures.catalogue.adapt import adapted
from tests.fixtures.catalogue.correct import PLAIN
from tests.helpers import AS_IT_STANDS

ODD_SETTINGS = Settings(
    variant={
        "wall": "#",
        "food": "*",
        "pacman": "A",
        "ghosts": "BCDF",
        "east": "right",
        "north": "up",
        "south": "down",
        "west": "left",
        "moving_score": -2,
        "food_score": 25,
        "win_score": 700,
        "eaten_score": -600,
        "seed_word": "key",
        "move_word": "goes",
        "score_word": "points",
        "result_word": "END",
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


@pytest.mark.slow
def test_the_model_answer_gets_full_marks_with_no_advice():
    result = mark_odd(odd_answer())
    assert (result.total, result.review) == (100, [])
    codes = {finding.code for problem in result.problems.values() for finding in problem.findings}
    assert codes == {"cases-passed", "win-rate", "search-read"}


@pytest.mark.slow
def test_an_answer_for_the_classic_rules_gets_nothing():
    result = mark_odd(model_answer())
    assert (result.total, {item.code for item in result.review}) == (0, {"other-rules"})


@pytest.mark.slow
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
    assert "other-rules" not in {finding.code for finding in findings}
    assert not re.search("%|moving|WIN[: ]|score:", "".join(finding.message for finding in findings))


def test_a_drawn_variant_is_sound_and_shares_nothing_with_the_classic():
    drawn = {variant_of(Settings(variant={"seed": number})) for number in range(200)}
    assert len(drawn) > 190
    for variant in drawn:
        assert all(own != classic for own, classic in zip(variant, CLASSIC, strict=True))
        assert not set(variant.actors) & set(CLASSIC.actors)
        assert list(variant.steps.values()) != list(CLASSIC.steps.values())


def test_a_seed_keeps_its_variant_and_a_key_overrides_it():
    variant = variant_of(Settings(variant={"seed": "2027 spring", "food": "."}))
    assert variant[:11] == ("#", ".", "CJKLM", "right", "above", "below", "left", -2, 16, 1200, -1200)
    words = variant.seed_word, variant.move_word, variant.score_word, variant.result_word
    assert words == ("key", "heads", "points", "OUTCOME")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"wal": "#"}, "Did you mean wall?"),
        ({"seed": " "}, "seed must be some text"),
        ({"wall": "."}, "a board could not be read"),
        ({"food": '"'}, "could be misread"),
        ({"ghosts": "DCBA"}, "alphabetical order"),
        ({"pacman": "A", "ghosts": "MNOP"}, "P is always read as Pac-Man"),
        ({"east": "w"}, "a move could not be read"),
        ({"east": "west"}, "another direction"),
        ({"east": "ahead"}, "does not sort"),
        ({"food_score": "10"}, "food_score = '10'"),
        ({"moving_score": 0}, "must be below 0"),
        ({"win_score": 30}, "food outweighs the end"),
        ({"eaten_score": 500}, "must be -200 or beyond"),
        ({"eaten_score": -600}, "outweighs win_score"),
        ({"score_word": "seeds"}, "could be confused"),
        ({"move_word": "xy"}, "would be read as a move"),
    ],
)
def test_an_unsound_or_ambiguous_variant_is_refused(keys, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        variant_of(Settings(variant=keys))


def test_classic_work_is_recognised_by_its_scores_alone_and_gets_no_slip():
    assignment = build_assignment(
        "pacman", "test", only=["p1"], settings=Settings(variant={"food_score": 11})
    )
    submission = Submission("s", "s", {name: source.encode() for name, source in model_answer().items()})
    (result,) = mark_class(assignment, [submission], 1)
    assert "other-rules" in [item.code for item in result.review]
    assert not any(finding.edits for finding in result.problems["p1"].findings)


def test_similarity_sees_through_an_adaptation():
    work = {"public": PLAIN, "adapted": adapted(PLAIN, variant_of(ODD_SETTINGS)), "own": odd_answer()}
    assert mark_odd(work["adapted"], "p3").total == 15
    everyone = [
        Submission(id, id, {name: text.encode() for name, text in files.items()})
        for id, files in work.items()
    ]
    (pair,) = compare(everyone, [], find_assignment("pacman", ODD_SETTINGS).starters()).pairs
    assert {pair.first.id, pair.second.id} == {"public", "adapted"} and pair.overlap > 0.95


@pytest.mark.slow
def test_a_slip_is_mended_under_a_variant_and_earns_its_line_back():
    line = {"problem": "p2", "case": 1, "win_rate": 0.9, "games": 10, "points": 5}
    settings = Settings(variant=ODD_SETTINGS.variant, line=[line])
    files = edited(odd_answer(), Edit("p2.py", "best = max(", "best = min("))
    submission = Submission("s", "s", {name: source.encode() for name, source in files.items()})
    (result,) = mark_class(
        build_assignment("pacman", "test", only=["p2"], settings=settings), [submission], 1
    )
    assert result.total == 12 and result.problems["p2"].findings[0].edits[0].new.strip().startswith(
        "best = max("
    )


def test_no_drawn_name_is_a_word():
    assert not {"A", "I"} & {name for seed in range(200) for name in drawn_variant(str(seed), 2).actors}


def test_a_seed_in_stored_settings_draws_the_letters_that_it_always_did():
    drawn = [variant_of(Settings(variant={"seed": seed})).actors for seed in range(4)]
    assert drawn == ["CGHIJ", "AGHIJ", "AHIJK", "AJKLM"]


def mark_p1_under(seed, files):
    assignment = build_assignment("pacman", "test", only=["p1"], settings=Settings(variant={"seed": seed}))
    submission = Submission("s", "s", {name: source.encode() for name, source in files.items()})
    return mark_class(assignment, [submission], 1, AS_IT_STANDS)[0]


def answer_for(seed):
    return find_assignment("pacman", Settings(variant={"seed": seed})).model_answer()


@pytest.mark.slow
def test_last_terms_answer_is_recognised():
    result = mark_p1_under("2027 spring", answer_for("2026 autumn"))
    assert [(item.problem, item.code) for item in result.review] == [("p1", "other-rules")]


@pytest.mark.slow
def test_a_p1_with_one_symbol_of_another_term_gets_advice_for_p1_alone():
    files = edited(answer_for("2027 spring"), Edit("parse.py", '"#"', '"@"'))
    problem = mark_p1_under("2027 spring", files).problems["p1"]
    assert problem.points < 10
    assert not {"other-rules", "return-value"} & {finding.code for finding in problem.findings}


@pytest.mark.slow
def test_a_p1_with_a_wrong_score_is_not_told_to_return_a_pair():
    files = edited(odd_answer(), Edit("parse.py", "EAT_FOOD_SCORE = 25", "EAT_FOOD_SCORE = 0"))
    codes = {finding.code for finding in mark_odd(files, "p1").problems["p1"].findings}
    assert "food-not-scored" in codes and "return-value" not in codes
