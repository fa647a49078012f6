import contextlib
import io
import random
import sys
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.course_files import TEST_CASES
from grader.kits.sources import write_submission
from grader.pacman.game.rules import play, random_player, transcript
from grader.student.core.finding import as_text
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.layout import read_layout
from grader.student.pacman.variant import CLASSIC
from grader.student.tutor.plan import pacman_kit
from tests.fixtures.mistaken import submission_with
from tests.helpers import ROOT, SHARED, assignment, mark, model_with, needs_shared, run_python

RUN_P1 = (
    "import sys; sys.path.insert(0, {!r}); import grader, p1, parse\n"
    "grader.grade(1, 1, p1.random_play_single_ghost, parse.read_layout_problem)"
)
EXAMPLES = pacman_kit().plan.problems[2].checks[0].examples

# Where one case shows a part of a mistake, that part is named.
MAY_ALSO_NAME = {
    Mistake.FOOD_NOT_SCORED: {Mistake.LAST_FOOD_NOT_SCORED},
    Mistake.MOVE_IS_FREE: {Mistake.EVENTFUL_MOVE_IS_FREE},
    Mistake.GHOST_EATS_FOOD: {Mistake.WINS_WITH_HIDDEN_FOOD},
}


def named_in(text):
    return {mistake for mistake in Mistake if as_text(mistake.explain(CLASSIC)) in text}


@pytest.fixture
def run_p3(monkeypatch):
    """`python p3.py CASES`, in this process."""

    def run(files, cases=-7, folder=ROOT):
        monkeypatch.chdir(folder)
        for name in ("parse", "p3"):
            monkeypatch.setitem(sys.modules, name, ModuleType(name))
            exec(files[f"{name}.py"], vars(sys.modules[name]))
        random.seed(0)
        with contextlib.redirect_stdout(io.StringIO()) as stdout:
            p3, parse = sys.modules["p3"], sys.modules["parse"]
            grader.grade(3, cases, p3.random_play_multiple_ghosts, parse.read_layout_problem)
        return stdout.getvalue()

    return run


@pytest.mark.slow
@pytest.mark.parametrize("mistake", Mistake, ids=lambda mistake: mistake.name)
def test_each_mistake_is_named_once_and_no_other_is(run_p3, mistake):
    stdout = run_p3(submission_with(mistake))
    assert named_in(stdout) - MAY_ALSO_NAME.get(mistake, set()) == {mistake}
    assert stdout.count(as_text(mistake.explain(CLASSIC))) == 1


@needs_shared
@pytest.mark.parametrize(
    "mistake",
    [Mistake.NOT_SORTED, Mistake.GHOSTS_OVERLAP, Mistake.DRAW_WHEN_STUCK],
)
def test_mistakes_are_named_on_another_courses_cases(run_p3, tmp_path, mistake):
    (tmp_path / "test_cases").symlink_to(SHARED / "course-cases")
    assert named_in(run_p3(submission_with(mistake), folder=tmp_path)) == {mistake}


def test_a_repeat_gets_one_line(run_p3):
    reports = run_p3(submission_with(Mistake.NUMBERING)).split("FAILED <----------\n")
    assert [report.split("\n-----")[0].strip() for report in reports[2:]] == [
        "The same mistake as in case 1, at turn 1."
    ] * 6


def test_a_failure_on_the_big_maze_fits_a_screen(run_p3):
    lines = run_p3(submission_with(Mistake.NOT_SORTED), cases=7).splitlines()
    assert len(lines) <= 27
    assert max(map(len, lines)) <= 110


def test_invisible_characters_are_shown(run_p3):
    assert "seed: 42\\r" in run_p3(submission_with(Mistake.CARRIAGE_RETURN), cases=1)
    assert "moving~" in run_p3(submission_with(Mistake.STUCK_LINE))


@pytest.mark.parametrize(
    "mistakes",
    [
        [Mistake.SEED_IS_TEXT],
        [Mistake.NOT_SORTED],
        [Mistake.SEED_IS_TEXT, Mistake.NOT_SORTED],
    ],
)
def test_one_short_case_names_a_wrong_draw_and_of_two_mistakes_the_seeding(tmp_path, mistakes):
    write_submission(tmp_path, submission_with(*mistakes))
    assert named_in(run_python("-c", RUN_P1.format(str(tmp_path))).stdout) == {mistakes[0]}


@pytest.mark.slow
def test_moves_that_no_known_habit_drew_are_seldom_given_a_cause():
    layout, expected = read_layout(str(TEST_CASES / "p1/1.prob")), (TEST_CASES / "p1/1.sol").read_text()
    named = 0
    for seed in range(1000, 1300):
        player = random_player(random.Random(seed))
        text = transcript(layout, play(layout, player, player, 100))
        if text != expected:
            named += diagnose(
                [Attempt(CLASSIC, expected, text, lambda: False, lambda _, text=text: text)]
            ) != [None]
    assert named <= 3


@settings(max_examples=300)
@given(st.data())
def test_any_damage_to_a_transcript_is_explained_without_a_crash(data):
    expected = data.draw(st.sampled_from(EXAMPLES)).expected
    at = data.draw(st.integers(0, len(expected)))
    rest = expected[at + data.draw(st.sampled_from([0, 1, 2, 9, 10**6])) :]
    text = expected[:at] + data.draw(st.text("PWX.% \n\r:019NS-\xe9", max_size=4)) + rest
    if text != expected:
        attempt = Attempt(CLASSIC, expected, text, lambda: False, lambda _: text)
        assert len(diagnose([attempt])) == 1
        assert as_text(attempt.what_differs()).isascii()


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake",
    [
        Mistake.NOT_SEEDED,
        Mistake.PRINTED,
        Mistake.DRAW_WHEN_STUCK,
        Mistake.GHOSTS_OVERLAP,
    ],
)
def test_the_marker_gives_the_same_diagnosis(mistake):
    findings = mark(submission_with(mistake), "p3").problems["p3"].findings
    assert named_in("\n".join(finding.message for finding in findings)) == {mistake}


def test_a_mistake_in_hidden_cases_alone_is_named_and_shown_on_another_case():
    only_when_hidden = "None if food - set(self.ghosts * (SEED not in range(100))) else"
    files = model_with("parse.py", "None if food else", only_when_hidden)
    files["parse.py"] = files["parse.py"].replace(
        "    seed = int(", "    global SEED\n    SEED = seed = int("
    )
    (finding,) = [f for f in mark(files, "p1").problems["p1"].findings if f.points_lost]
    assert finding.message.startswith("Your code failed ")
    assert "public case" not in finding.message
    assert named_in(finding.message) == {Mistake.WINS_WITH_HIDDEN_FOOD}
    assert finding.replay["expected"]
    for case in assignment("pacman", "test", only=("p1",)).problems[0].judge.checks[0].hidden:
        assert f"seed: {case.layout.seed}" not in finding.message + str(finding.replay)
        assert "\n".join(case.layout.rows) not in finding.message


def test_a_broken_rule_comes_with_its_replay():
    files = model_with("parse.py", "None if food else", "None if len(food) > 1 else")
    findings = {finding.code: finding for finding in mark(files, "p2").problems["p2"].findings}
    assert findings["rule-broken"].replay["actual"]["turns"] > 0
