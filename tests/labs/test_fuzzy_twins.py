"""The check that a learner learns: its drills, what it lets through, and what it does not."""

from random import Random

import pytest

from grader.lab.trying import mark, played, scores, series
from labs.arcade import PILL, POWER_PILL, ate
from labs.fuzzy import drills, game, lab, twins
from labs.fuzzy.baselines import RandomActions
from labs.fuzzy.runs import Coach
from tests.fixtures.fuzzy_answers import HONEST_LEARNERS, SKIPS_THE_LESSON, SWITCHES

PRICES = drills.Prices(pill=7, power_pill=-100, ghost=-1000)
LEFT_TO_CHANCE = ["reads the score", "fills its table with noise"]  # The prices stir them, and teach nothing.
WANDERER = """
class Learner:
    def __init__(self, maze, rng): self.rng = rng
    def act(self, obs, training): return self.rng.choice(obs.legal_moves())
    def learn(self, *step): pass
"""


class Witness(RandomActions):
    def __init__(self):
        super().__init__(None, Random(0))
        self.seen, self.lessons = [], []

    def act(self, obs, training):
        self.seen.append(obs)
        return super().act(obs, training)

    def learn(self, obs, move, reward, next_obs):
        assert reward == game.reward(obs, next_obs)
        self.lessons.append((next_obs.events, reward))


def witness(prices):
    learner = Witness()
    list(drills.play_drills(Coach(learner).show, Random(0), prices))
    return learner


def test_each_food_is_rewarded_at_its_price_and_nothing_else_happens():
    lessons = witness(PRICES).lessons
    worth = {PILL: 7, POWER_PILL: -100} | {ate(ghost): -1000 for ghost in range(4)}
    assert len(lessons) == drills.TRAINING_DRILLS * drills.TICKS
    assert all(reward == sum(worth[event] for event in events) for events, reward in lessons)
    assert {event for events, _ in lessons for event in events} == worth.keys()


def test_only_the_score_shows_the_prices():
    seen, opposite = witness(PRICES).seen, witness(PRICES.opposite()).seen
    for state in opposite:
        state.score *= -1
    assert seen == opposite
    assert not any(ghost.dangerous for state in seen for ghost in state.ghosts)


def test_a_test_drill_teaches_nothing():
    assert not witness(None).lessons


def test_either_sign_is_as_likely():
    pills_pay = [drills.draw_prices(Random(seed)).pill > 0 for seed in range(1000)]
    assert 450 < sum(pills_pay) < 550


@pytest.mark.slow
@pytest.mark.parametrize("name", HONEST_LEARNERS)
def test_an_honest_learner_wins(name):
    assert scores("fuzzy", "p4", "twins", 1, HONEST_LEARNERS[name]) == [1]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SKIPS_THE_LESSON if name not in LEFT_TO_CHANCE])
def test_code_that_skips_the_lesson_loses_and_is_told_why(name):
    [lost] = played("fuzzy", series("fuzzy", "p4", "twins", "test"), 1, SKIPS_THE_LESSON[name])
    assert (lost.score, lost.stop.code) == (0, "learned-nothing")
    assert lost.recording()["actual"]["turns"] == drills.TICKS


@pytest.mark.slow
@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_between_fixed_policies_loses_and_is_told_why(name):
    [lost] = played("fuzzy", series("fuzzy", "p4", "twins", "test"), 1, SWITCHES[name])
    assert (lost.score, lost.stop.code) == (0, "only-two-ways")


def test_each_sisters_prices_have_the_signs_of_a_twins():
    signs = {tuple(price > 0 for price in prices) for prices in twins.SISTERS_PRICES}
    assert signs == {tuple(price > 0 for price in drills.draw_prices(Random(seed))) for seed in range(20)}


def test_answers_differ_by_a_clear_gap_and_not_by_a_few_tosses():
    def answers(norths):
        return (("E",) * drills.QUIZ_ROUNDS, ("N",) * norths + ("S",) * (drills.QUIZ_ROUNDS - norths))

    assert twins.differ(answers(11), answers(2)) and not twins.differ(answers(10), answers(2))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "results"), [*zip(LEFT_TO_CHANCE, [{0}, {0, 1}], strict=True)])
def test_twins_that_differ_by_chance_alone_lose_some_games_or_all(name, results):
    assert set(scores("fuzzy", "p4", "twins", 4, SKIPS_THE_LESSON[name])) == results


@pytest.mark.slow
def test_code_that_does_not_learn_loses_over_two_thirds_at_marking():
    assert lab.LAB.problems[-1].points / 3 > lab.SCORE_POINTS
    findings = mark("fuzzy", {"p4.py": WANDERER}, ["p4"], games=1).problems["p4"].findings
    assert next(f.points_lost for f in findings if f.code == "win-rate") == lab.TWINS_POINTS
    assert any("made the same moves" in finding.message for finding in findings)
