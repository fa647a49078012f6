"""The fuzzy lab's marks. Full runs of problem 4 are in the benchmark; here they are cut to a few games."""

import doctest
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from grader.lab.trying import edited, mark, mark_edit, mistakes, model_answer
from grader.student.lab import Illegal
from labs.fuzzy import actions, glue, lab, practice, runs
from labs.fuzzy.private import referee
from labs.fuzzy.solutions import p1, p2, p3, p4
from tests.fixtures.fuzzy_answers import FROM_THE_HANDOUT, RETURNS_THE_ACTION

TABLES = ["p1", "p2", "p3"]


@pytest.mark.parametrize("files", [model_answer("fuzzy"), FROM_THE_HANDOUT], ids=["model", "another style"])
def test_right_answers_pass_every_table_and_trace(files):
    assert mark("fuzzy", files, only=TABLES).total == 65


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    ["product-for-mean", "last-rule-wins-ties", "hunter-always-draws", "target-moves", "counts-visits"],
)
def test_a_mistake_loses_marks_and_is_named(code):
    result = mark_edit("fuzzy", mistakes("fuzzy")[code].edits)
    assert 0 < result.points < result.out_of
    assert any(mistakes("fuzzy")[code].message in finding.message for finding in result.findings)


@pytest.mark.slow
def test_a_mistake_in_the_fuzzy_sets_does_not_cost_the_ghosts_marks():
    files = edited(model_answer("fuzzy"), *mistakes("fuzzy")["slopes-swapped"].edits)
    result = mark("fuzzy", files, only=["p1", "p2"])
    assert result.problems["p1"].points < 20 and result.problems["p2"].points == 25


@pytest.mark.slow
def test_a_learner_that_returns_an_action_for_a_move_is_told_so():
    result = mark_edit("fuzzy", RETURNS_THE_ACTION, games=1)
    assert result.points == 0
    assert any("The legal moves are E, W" in finding.message for finding in result.findings)


class Wire:
    """Stands for both the game and the player that a referee is handed, and notes what crosses."""

    def __init__(self, seat):
        self.rng, self.sent, self._seat = Random(1), [], seat

    def seat(self):
        return self

    def call(self, method, *arguments):
        self.sent.append((method, *arguments))
        return getattr(self._seat, method)(*arguments)

    def choose(self, legal, method, *arguments):
        move = self.call(method, *arguments)
        assert move in legal
        return move


def test_a_marked_run_trains_then_sends_states_only_and_keeps_the_score_itself(monkeypatch):
    def one_game(*arguments, training_games):
        return runs.play_run(*arguments, training_games, test_games=1)

    monkeypatch.setattr(glue, "TRAINING_GAMES", 1)
    monkeypatch.setattr(referee, "play_run", one_game)
    learners = []
    student = SimpleNamespace(
        p2=p2, p4=SimpleNamespace(Learner=lambda *args: learners.append(p4.Learner(*args)) or learners[0])
    )
    wire = Wire(glue.Seat(student, Random(0)))
    score = referee.play(wire)
    first, *moves = wire.sent
    assert first == ("train",) and any(learners[0].q.values())
    assert [(method, state["tick"]) for method, state in moves] == [("move", n) for n in range(len(moves))]
    assert 0 <= score - moves[-1][1]["score"] < 1000
    assert wire.replay()["actual"]["turns"] == len(moves)


@pytest.mark.parametrize("answer", [None, (float("nan"), ()), ("9000", ())])
def test_a_practice_run_without_a_score_is_forfeit(answer):
    with pytest.raises(Illegal):
        practice.play(Wire(SimpleNamespace(practise=lambda: answer)))


@pytest.mark.parametrize("lines", [7, (7,), ("Pac-Man N",), ("Pac-Man W", "Pac-Man E") * 10])
def test_a_practice_run_with_a_broken_transcript_has_no_replay(lines):
    wire = Wire(SimpleNamespace(practise=lambda: (10.0, lines)))
    assert practice.play(wire) == 10 and wire.replay() is None


def test_the_score_line_gives_nothing_to_chance_and_under_half_to_the_handouts_learner():
    shares = [lab.SCORE_LINE.share(each.mean) for each in (lab.RANDOM_ACTIONS, lab.PAPER, lab.REFERENCE)]
    assert shares == pytest.approx([0, 0.4, 1], abs=0.05)


def test_the_handouts_learner_almost_never_gets_full_marks():
    assert replace(lab.SCORE_LINE, poor=lab.PAPER).error_rates()[1] < 1e-4


def test_the_handouts_examples_run():
    text = (Path(lab.__file__).parent / "handout.template.md").read_text(encoding="utf-8")
    names = {"p1": p1, "p3": p3, "actions": actions}
    examples = doctest.DocTestParser().get_doctest(text.replace("```\n", "\n"), names, "handout", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed
