"""A course's own pass lines. `benchmarks.variants strict` marks under the stricter scheme."""

from dataclasses import replace

import pytest
from scipy.stats import binom

from grader.assignments import find_assignment
from grader.course_files import model_answer
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import mark_class
from grader.marking.settings import Settings, read_settings
from grader.marking.submission import Submission
from tests.desk.course import done
from tests.helpers import AS_IT_STANDS, findings, model_with

WINS = {"problem": "p2", "case": 1, "win_rate": 0.9, "points": 5}
FINISHES = {"problem": "p5", "case": 4, "k": 2, "points": 5, "games": 3}


def with_line(line):
    return find_assignment("pacman", Settings(line=[line]))


def mark_line(line, files):
    """The findings of the line alone."""
    assignment = with_line(line).build("test", None, [line["problem"]])
    (problem,) = assignment.problems
    prepared = replace(problem.prepared, judge=replace(problem.judge, checks=problem.judge.checks[-1:]))
    assignment = replace(assignment, problems=(replace(problem, prepare=lambda: prepared),))
    submission = Submission("s", "s", {name: source.encode() for name, source in files.items()})
    result = mark_class(assignment, [submission], 1, AS_IT_STANDS)[0]
    return {code: each.points_lost for code, each in findings(result, line["problem"]).items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "files", "lost"),
    [
        (WINS, model_answer(), {"line-met": 0}),
        (WINS, model_with("p2.py", "pacman=reflex_move", "pacman=parse.random_move"), {"line-missed": 5}),
        (WINS, model_with("p2.py", "best = max(", "best = 1 / 0 + max("), {"line-missed": 0, "crashed": 5}),
        (FINISHES, model_answer(), {"line-met": 0}),
        (FINISHES, model_with("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 1"), {"line-missed": 5}),
        (FINISHES | {"k": 30, "seconds": 0.1}, model_answer(), {"line-missed": 5}),
    ],
)
def test_a_line_earns_all_its_points_or_none(line, files, lost):
    assert mark_line(line, files) == lost


def test_a_draw_at_a_repeated_position_is_a_finished_game():
    pacing = model_with("p5.py", "best_move(state, k, minimax)", "state.moves()[0]")
    assert mark_line(FINISHES, pacing) == {"line-met": 0}


def test_ghosts_that_flee_win_no_line():
    flee = "lambda s: max(s.moves(), key=lambda m: s.maze.distances_from(s.pacman)[s.after(m).ghosts[0]])"
    files = model_with("p2.py", "ghosts=parse.random_move", f"ghosts={flee}")
    assert mark_line(WINS, files)["ghosts-not-random"] == 5


def test_the_chance_of_wronging_a_player_is_stated_rightly():
    (text,) = with_line(WINS | {"case": 2}).describe_lines(None)
    assert "takes 37 of 50" in text and f"once in {1 / binom.cdf(36, 50, 0.9):,.0f}" in text
    assert binom.cdf(36, 50, 0.9) <= 0.001 < binom.cdf(37, 50, 0.9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"case": 2, "win_rate": 0.95}, "the best possible is 94.20%"),
        ({"problem": "p1"}, "p1 plays at random"),
        ({"problem": "p9"}, "there is no problem 'p9'"),
        ({"problem": "p6"}, "p6 needs a k"),
        ({"problem": "p5", "k": 2}, "its wins prove nothing"),
        ({"k": 2}, "p2 takes no k"),
        ({"case": 77}, "p2 has no case 77"),
        ({"points": 15}, "must leave some of p2's 15 points"),
        ({"games": 2}, "too few"),
        ({"seconds": 60}, "could take 3000 seconds"),
    ],
)
def test_an_unsound_line_is_refused(change, message):
    with pytest.raises(SetupError, match=f"line.1: .*{message}"):
        with_line(WINS | change).describe_lines(None)


def test_the_stricter_scheme_is_sound_and_keeps_the_total(tmp_path):
    done("settings", "--strict", "--out", tmp_path / "s.toml")
    materials = find_assignment("pacman", read_settings(tmp_path / "s.toml"))
    assert (len(materials.describe_lines(None)), sum(materials.points.values())) == (4, 100)
