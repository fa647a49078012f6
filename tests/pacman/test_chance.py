"""Hidden cases, pass lines and the test of the ghosts: everything whose error rate is stated."""

import random

import pytest

from grader.course_files import TEST_CASES
from grader.pacman.calibration import baseline_player, calibrate
from grader.pacman.cases import load_layouts
from grader.pacman.game.rules import play, random_player, start
from grader.pacman.game.situations import AVOIDABLE_RULES, ENDINGS, Rule, rules_in_game
from grader.pacman.ghost_audit import Evidence, coin_layouts
from grader.pacman.hidden import example_cases, hidden_cases
from grader.pacman.probes.oracle import Oracle
from grader.student.core.pass_line import PassLine
from grader.student.pacman.variant import CLASSIC
from tests.helpers import board


@pytest.mark.slow
@pytest.mark.parametrize("allowed", [AVOIDABLE_RULES, AVOIDABLE_RULES - {Rule.STUCK_GHOST}])
def test_hidden_cases_test_every_allowed_rule_and_no_other(allowed):
    terms = [hidden_cases(random.Random(secret), 4, allowed, CLASSIC) for secret in range(2)]
    for cases in terms:
        assert rules_in_game(turn for case in cases for turn in case.turns) == allowed | ENDINGS | {
            Rule.EATING
        }
    texts = [case.layout.text for cases in (*terms, example_cases(4, allowed, CLASSIC)) for case in cases]
    assert len(set(texts)) == len(texts)


@pytest.mark.slow
@pytest.mark.parametrize(("problem", "line"), [("p2", 0.58), ("p4", 0.53), ("p6", 0.62)])
def test_the_lines_are_the_documented_ones_and_keep_their_error_rates(problem, line):
    calibration = calibrate(load_layouts(TEST_CASES, problem, 4), searching=problem == "p6")
    assert calibration.test.line == line
    assert max(calibration.test.error_rates()) < 1e-4


def test_the_computed_chance_of_full_marks_matches_simulation():
    test = PassLine.between(poor=0.05, good=0.9, measured_over=1200, max_games=60)
    rng = random.Random(0)

    def passes(rate):
        wins = games = 0
        while not test.is_decided(wins, games):
            wins, games = wins + (rng.random() < rate), games + 1
        return test.share(wins, games) == 1

    assert sum(passes(0.55) for _ in range(2000)) / 2000 == pytest.approx(
        test.chance_of_full_marks(0.55), abs=0.035
    )


def test_a_layout_that_anyone_wins_is_not_marked_on():
    assert calibrate({1: board("%%%%%%%%", "%P.% W %", "%%%%%%%%")}, searching=False) is None


def test_the_baseline_is_frozen():
    rng = random.Random(0)
    turns = play(load_layouts(TEST_CASES, "p2", 1)[1], baseline_player(rng), random_player(rng), 8)
    assert "".join(turn.move for turn in turns) == "EWENNSNNNENSNEWW"


@pytest.mark.parametrize(("ratio", "alarms"), [(1, 0), (0.5, 200)])
def test_ghosts_that_spare_pacman_raise_the_alarm_and_fair_ones_do_not(ratio, alarms):
    rng = random.Random(0)

    def is_flagged():
        evidence = Evidence()
        while not (evidence.alarming or evidence.cleared):
            chance = rng.choice([1 / 2, 1 / 3])
            evidence.observe(chance, rng.random() < ratio * chance)
            evidence.end_game()
        return evidence.alarming

    assert sum(is_flagged() for _ in range(200)) == alarms


def test_on_a_coin_layout_no_first_move_is_safe():
    for layout in coin_layouts(random.Random(0), 4):
        assert 0 < Oracle().odds(start(layout), len(layout.ghosts) + 1).survive < 1
