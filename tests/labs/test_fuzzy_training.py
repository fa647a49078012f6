"""The training command, its saved tables, its curve and its replay."""

import json
from random import Random
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.kits.sources import Edit, edited, write_submission
from grader.lab.trying import starters
from grader.student.watch.scene_recording import read_frames
from labs.fuzzy import saving, train
from labs.fuzzy.baselines import RandomActions
from labs.fuzzy.replay import record_transcript
from labs.fuzzy.runs import Coach, play_run
from labs.fuzzy.solutions import p2
from labs.fuzzy.transcript import transcribe_again
from tests.fixtures.fuzzy_answers import FROM_THE_HANDOUT

names = st.integers() | st.sampled_from(["pill", "1", "", 'é"\n'])
keys = names | st.tuples(names, st.tuples(names))
tables = st.dictionaries(st.tuples(keys, keys), st.floats(allow_nan=False, allow_infinity=False), max_size=4)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(tables, tables)
def test_tables_come_back_exactly(q, counts):
    learner = SimpleNamespace(q={}, counts={})
    assert saving.load(learner, saving.dump(SimpleNamespace(q=q, counts=counts), 7)) == 7
    assert (learner.q, learner.counts) == (q, counts)


def saved(**changes):
    return json.dumps({"format": 1, "games": 0, "q": [[1, "pill", 2.5]], "counts": []} | changes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (saved()[:-5], "not JSON"),
        ("[]", 'no "format"'),
        ('{"format": 1, "students": []}', 'no "q"'),
        (saved(format=2), "in format 2"),
        (saved(games=-1), '"games"'),
        (saved(counts={}), '"counts" must be a list'),
        (saved(counts=[[1, "pill", "2,5"]]), 'Entry 1 of "counts"'),
        (saved(counts=[[1, "pill", float("nan")]]), "finite"),
        (saved(counts=[[1, "pill", 1], [1, "pill", 2]]), "Entry 2 .* repeats"),
        ('{"format": 1, "games": 0, "q": []}', "this learner has q and counts"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(text, cause):
    learner = SimpleNamespace(q={}, counts={})
    with pytest.raises(saving.TableError, match=cause):
        saving.load(learner, text)
    assert not learner.q


@pytest.mark.parametrize("learner", [object(), SimpleNamespace(q={1: {"pill": 0}})])
def test_a_table_of_another_shape_is_not_saved(learner):
    with pytest.raises(saving.TableError, match=r"\(state, action\)"):
        saving.dump(learner, 0)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    write_submission(tmp_path, FROM_THE_HANDOUT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_train_then_load_and_go_on(folder, capsys):
    assert train.main(["--games", "2", "--tests", "1", "--save", "a.json", "--curve", "a.svg"]) == 0
    assert "Training game 2 of 2" in capsys.readouterr().out
    assert "Training game" in "".join(ElementTree.parse(folder / "a.svg").getroot().itertext())
    first = json.loads((folder / "a.json").read_text())
    assert any(value for *_, value in first["q"])

    train.main(["--games", "0", "--tests", "1", "--load", "a.json", "--save", "b.json", "--page", "b.html"])
    assert json.loads((folder / "b.json").read_text()) == first
    assert "Behaviour" in (folder / "b.html").read_text(encoding="utf-8")

    train.main(["--games", "1", "--tests", "0", "--load", "a.json", "--save", "a.json"])
    assert json.loads((folder / "a.json").read_text())["games"] == 3


def test_ctrl_c_keeps_what_was_learned(folder):
    stop = "        if sum(self.counts.values()) > 50:\n            raise KeyboardInterrupt\n        later ="
    write_submission(folder, edited(FROM_THE_HANDOUT, Edit("p4.py", "        later =", stop)))
    assert train.main(["--save", "a.json", "--curve", "a.svg"]) == 0
    assert sum(count for *_, count in json.loads((folder / "a.json").read_text())["counts"]) >= 50


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--save", "p4.py"], "must end in .json"),
        (["--curve", "none/a.svg"], "no folder none"),
        (["--games", "-3"], "whole number"),
        (["--games", "0", "--curve", "a.svg"], "at least one training game"),
        (["--folder", "none"], "no p2.py"),
    ],
)
def test_a_bad_option_is_refused_before_training(folder, capsys, arguments, cause):
    with pytest.raises(SystemExit):
        train.main(arguments)
    assert cause in capsys.readouterr().err


def test_starters_and_a_missing_table_are_explained(folder, capsys):
    assert train.main(["--load", "none.json"]) == 1
    assert "Cannot read none.json" in capsys.readouterr().err
    write_submission(folder, starters("fuzzy"))
    assert train.main([]) == 1
    assert "not written yet" in capsys.readouterr().err


def test_the_replay_is_the_game_that_was_played_with_each_ghosts_behaviour():
    [played] = play_run(Coach(RandomActions(None, Random(0))).show, p2.ghost_move, Random(0), 0, 1)
    lines = transcribe_again(played, p2)
    frames = read_frames(record_transcript(lines))
    assert str(frames[len(lines)].status["Score"]) == str(played.score)
    seen = set()
    for tick, line in enumerate(lines, 1):
        for piece in frames[tick].pieces[1:]:
            if tag := piece.notes.get("Behaviour"):
                assert tag == "shy" if piece.look.shape == "scared" else f"{piece.name} {tag}" in line
                seen.add(tag)
    assert seen == {"hunt", "shy", "defend", "random"}
