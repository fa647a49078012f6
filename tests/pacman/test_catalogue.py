"""The whole catalogue, through the marker and through `check`. `benchmarks.accuracy` uses many secrets."""

from dataclasses import replace

import pytest

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited
from grader.student.pacman.checks.referee import PUBLIC_SECRET
from grader.student.tutor.plan import is_exact, pacman_kit
from tests.fixtures.catalogue.correct import CORRECT, PLAIN, plain_endings
from tests.fixtures.catalogue.repairs import assert_commands_show_the_faults
from tests.fixtures.catalogue.wrong import WRONG, is_caught, is_diagnosed
from tests.helpers import AS_IT_STANDS, ROOT, findings, mark

MARKER_ONLY = {"ghosts-not-random", "ghosts-not-checked", "format-slip"}
BY_THE_CLOCK = {"slow"}


def assert_check_agrees(files, result, cpu_factor=1):
    """Under the kit's secret both play the same games. Only for P1 and P3 are the further cases others."""
    kit = pacman_kit()
    kit = replace(kit, plan=replace(kit.plan, cpu_factor=cpu_factor))
    for problem in (problem for problem in kit.plan.problems if problem.id in result.problems):
        checks, advice = kit.check_problem({k: v.encode() for k, v in files.items()}, problem, str(ROOT))
        at_home = [*(finding for checked in checks for finding in checked.weighted()), *advice]
        marked = [each for each in result.problems[problem.id].findings if each.code not in MARKER_ONLY]
        assert {finding.code for finding in at_home} - BY_THE_CLOCK == {finding.code for finding in marked}
        lost_at_home = problem.points * sum(finding.cost for finding in at_home)
        lost = sum(finding.points_lost for finding in marked)
        if is_exact(problem):
            (checked,) = checks
            assert checked.least - 0.01 <= 1 - lost / problem.points <= checked.most + 0.01
        else:
            assert lost_at_home == pytest.approx(lost, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_submission_gets_full_marks_at_marking_and_at_home(name):
    result = mark(CORRECT[name], secret=PUBLIC_SECRET)
    assert (result.total, result.review) == (100, [])
    assert_check_agrees(CORRECT[name], result)


@pytest.mark.slow
@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: f"{wrong.problem} {wrong.name}")
def test_a_wrong_submission_is_caught_and_named_at_marking_and_at_home(wrong, tmp_path):
    limits = replace(AS_IT_STANDS, cpu_factor=0.15 if "hangs" in wrong.name else 1)
    result = mark(wrong.files, wrong.problem, secret=PUBLIC_SECRET, limits=limits)
    assert is_caught(result)
    assert_check_agrees(wrong.files, result, limits.cpu_factor)
    assert is_diagnosed(wrong, result)
    if "hangs" not in wrong.name:
        assert_commands_show_the_faults(wrong.files, result, tmp_path)


@pytest.mark.slow
def test_pruning_is_not_blamed_in_code_that_mostly_crashes():
    (wrong,) = (wrong for wrong in WRONG if wrong.name == "prunes whenever a bound is known")
    crash = "assert len(problem.start.ghosts) == 1\n    return parse.play("
    result = mark(edited(wrong.files, Edit("p5.py", "return parse.play(", crash)), "p5")
    assert "crashed" in findings(result, "p5") and "pruning-changes-value" not in findings(result, "p5")


@pytest.mark.slow
def test_infinite_values_cost_points_and_need_no_review_even_with_random_ties():
    files = edited(
        PLAIN,
        plain_endings("float('inf')", "-float('inf')"),
        Edit("parse.py", "(options,", "(random.sample(options, len(options)),"),
    )
    result = mark(files, "p6")
    assert findings(result, "p6")["infinite-values"].points_lost > 0
    assert result.review == []


def test_code_that_crashes_at_every_capture_is_not_taken_for_rigged_ghosts():
    files = edited(
        PLAIN,
        Edit("parse.py", "    return text + ", "    assert winner(game) != 'Ghost'\n    return text + "),
    )
    assert "ghosts-not-random" not in findings(mark(files, "p2"), "p2")


def test_games_that_break_a_rule_cost_their_share_though_the_rest_win_enough():
    (wrong,) = (wrong for wrong in WRONG if wrong.name == "Pac-Man walks through walls")
    found = findings(mark(wrong.files, "p2"), "p2")
    assert "in 4 of 33 games" in found["rule-broken"].message
    assert (found["rule-broken"].points_lost, found["win-rate"].points_lost) == (round(15 * 4 / 33, 2), 0)


def test_a_game_cut_short_is_no_win_and_no_offence():
    files = edited(model_answer(), Edit("parse.py", "MAX_ROUNDS = 5000", "MAX_ROUNDS = 3"))
    result = mark(files, "p2")
    assert (result.total, result.review) == (0, [])
    assert set(findings(result, "p2")) == {"win-rate", "cut-short"}


EDITION_2023 = PLAIN | {
    "p2.py": PLAIN["p2.py"].replace(
        "better_play_single_ghosts(problem", "reflex_play_single_ghost(problem, verbose"
    ),
    "p5.py": "from parse import *\n"
    "def expectimax_single_ghost(problem, k, verbose):\n"
    "    transcript, winner = play_expectimax(problem, k)\n"
    "    return transcript if verbose else '', winner\n",
}


def test_the_2023_edition():
    result = mark(EDITION_2023, "p2", "p5", name="pacman-2023")
    assert (result.total, result.out_of, result.review) == (35, 35, [])


@pytest.mark.parametrize(
    ("files", "marked_as", "own"), [(EDITION_2023, "pacman", "pacman-2023"), (PLAIN, "pacman-2023", "pacman")]
)
def test_the_other_edition_is_recognised(files, marked_as, own):
    (item,) = mark(files, "p2", name=marked_as).review
    assert (item.code, item.edition) == ("other-edition", own)
