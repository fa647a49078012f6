import pytest
from hypothesis import given

from grader.course_files import TEST_CASES
from grader.pacman.cases import expected_transcripts, load_exact_cases, load_layouts
from grader.pacman.course.model import starters
from grader.pacman.game.rules import replay, seeded_game, start, transcript
from grader.pacman.game.situations import AVOIDABLE_RULES, ENDINGS, Rule, hides_all_food, rules_in_game
from grader.student.pacman.layout import read_layout
from grader.student.pacman.variant import MAX_ROUNDS, STAY
from tests.fixtures.model_modules import p3, parse
from tests.helpers import ROOT, SHARED, board, layouts, model_reads, needs_shared


def test_boxed_in_ghost_stays_put():
    state = start(board("%%%%%%%", "%WX P.%", "%%%%%%%")).after("W")
    assert state.moves() == [STAY]
    assert state.after(STAY).actor == "X"


def test_pacman_does_not_eat_from_under_a_ghost():
    last = list(replay(board("%%%%%%", "%P .W%", "%%%%%%"), "EWE"))[-1]
    assert (last.after.winner, last.points, len(last.after.food)) == ("Ghost", -501, 1)


@given(layouts())
def test_score_and_food_laws(layout):
    turns = seeded_game(layout, 200)
    for before, _, after in turns:
        assert after.food == before.food or (before.mover == 0 and before.food - after.food == {after.pacman})
        assert len(set(after.ghosts)) == len(layout.ghosts)
    last = turns[-1].after
    steps = sum(turn.before.mover == 0 for turn in turns)
    bonus = {"Pacman": 500, "Ghost": -500, None: 0}[last.winner]
    assert sum(turn.points for turn in turns) == 10 * len(layout.food - last.food) - steps + bonus


@given(layout=layouts())
def test_model_answer_agrees_with_the_markers_rules(layout):
    problem = model_reads(layout)
    assert str(problem) == layout.text
    assert p3.random_play_multiple_ghosts(problem) == transcript(layout, seeded_game(layout, MAX_ROUNDS))


@needs_shared
def test_both_reproduce_the_courses_transcripts():
    paths = [*SHARED.glob("course-cases/*/*.sol"), *SHARED.glob("odd-layouts/*.sol")]
    assert len(paths) == 14
    for path in paths:
        layout = read_layout(str(path.with_suffix(".prob")))
        assert transcript(layout, seeded_game(layout, MAX_ROUNDS)).encode() == path.read_bytes()
        problem = parse.read_layout_problem(path.with_suffix(".prob"))
        assert p3.random_play_multiple_ghosts(problem).encode() == path.read_bytes()


@pytest.mark.parametrize(
    ("case", "moves", "ending"),
    [
        ("p1/1", "EWWEESN", "score: 516\nWIN: Pacman"),
        ("p1/2", "ESWNESNWWSESSEN", "score: -488\nWIN: Ghost"),
        ("p3/1", "EEWN", "score: -502\nWIN: Ghost"),
    ],
)
def test_the_handouts_examples(case, moves, ending):
    layout = read_layout(str(TEST_CASES / f"{case}.prob"))
    assert "".join(turn.move for turn in seeded_game(layout, 99)) == moves
    assert (TEST_CASES / f"{case}.sol").read_text().endswith(ending)


@pytest.mark.parametrize(("problem", "impossible"), [("p1", {Rule.BLOCKED_GHOST}), ("p3", set())])
def test_public_cases_show_every_original_rule_and_none_of_ours(problem, impossible):
    turns = [turn for case in load_exact_cases(TEST_CASES, problem, 4).values() for turn in case.turns]
    assert rules_in_game(turns) == (AVOIDABLE_RULES | ENDINGS | {Rule.EATING}) - impossible
    assert any(map(hides_all_food, turns))


@pytest.mark.parametrize("problem", ["p4", "p5", "p6"])
def test_public_cases_have_one_to_four_ghosts(problem):
    cases = load_layouts(TEST_CASES, problem, 4)
    assert len(cases) >= 9
    assert {len(layout.ghosts) for layout in cases.values()} == {1, 2, 3, 4}


def test_derived_files_are_up_to_date():
    derived = expected_transcripts(TEST_CASES) | {ROOT / name: text for name, text in starters().items()}
    assert {path: path.read_bytes().decode() for path in derived} == derived
