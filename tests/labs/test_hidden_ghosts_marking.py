"""Right, wrong and unusual answers to the hidden-ghosts lab, marked as a class would be."""

import shutil
from itertools import islice
from random import Random

import pytest

from grader.cli import app
from grader.kits.sources import write_submission
from grader.lab.trying import edited, mark, mistakes, model_answer, played, scores, series
from grader.student.watch.scene_recording import read_frames
from labs.hidden_ghosts.escapes import practice_spots
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.pictures import record_game
from labs.hidden_ghosts.private import spots
from labs.hidden_ghosts.private.rules_of_thumb import RULES_OF_THUMB
from labs.snake.solutions import p2
from tests.fixtures.hidden_ghosts_answers import agent
from tests.helpers import run_python

NAME = "hidden-ghosts"

# Written from the handout, and unlike the model answer wherever the handout allows.
OTHER_P1 = """
from collections import Counter

def update_belief(maze, belief, obs):
    for i, old in enumerate(belief):
        new = Counter()
        if not {"death", "new level"} & set(obs.events):
            for (cell, heading), p in reversed(list(old.items())):
                for move in maze.onward[cell][heading]:
                    to = maze.neighbours[cell][move]
                    new[to, move] += (to not in maze.sight[obs.pacman]) * p / len(maze.onward[cell][heading])
        for seen in obs.ghosts:
            if seen.ghost == i:
                new = Counter({(seen.cell, seen.heading): 1})
        total = sum(new.values()) or 1
        belief[i] = {place: p * (1 / total) for place, p in new.items()}
    return belief
"""
OTHER_P2 = """
from labs.arcade import Ghost, new_game
from labs.hidden_ghosts.simulation import IMAGINED_RULES

def determinise(obs, memory, rng):
    s = new_game(memory.mazes, IMAGINED_RULES)
    s.maze, s.pills, s.power_pills, s.lives = memory.maze, set(memory.pills), set(memory.power_pills), 1
    s.pacman, s.heading, s.score, s.level, s.tick = obs.pacman, obs.heading, obs.score, obs.level, obs.tick
    for i, belief in enumerate(memory.belief):
        s.ghosts[i] = Ghost(s.maze.door)
        if belief:
            places, masses = zip(*sorted(belief.items()))
            s.ghosts[i] = Ghost(*rng.choices(places, weights=masses, k=1)[0], memory.edible[i])
    return s

def value(state, weights):
    return sum(w * x for w, x in zip(weights[::-1], (state.level, 4 * state.tick, state.score)))
"""
OTHER_P3 = """
import p2
from labs.arcade import OPPOSITE
from labs.hidden_ghosts.simulation import Model, simulate
from labs.snake.solutions.p2 import search

def paper_move(obs, memory, rng, adapted, settings):
    class Mine(Model):
        def actions(self, s, player):
            return {m for m in s.legal_moves() if m != OPPOSITE[s.heading] or s.tick - obs.tick == 1}

        def playout(self, s, depth, rng):
            s = s.copy()
            while not s.over and s.tick - obs.tick < settings.playout_depth:
                simulate(s, rng.choice(sorted(s.legal_moves())), rng)
            return {0: p2.value(s, settings.weights)}

    maze = memory.maze
    for seen in reversed(obs.ghosts if adapted else ()):
        if seen.edible == 0:
            return min((-maze.distance[to][seen.cell], m) for m, to in maze.neighbours[obs.pacman].items())[1]
    if len(maze.moves[obs.pacman]) == 2 and obs.tick % 20:  # Now and then it searches needlessly.
        onward = [m for m in maze.moves[obs.pacman] if m != OPPOSITE[obs.heading]]
        if len(onward) == 1:
            return onward[0]
    root = search(Mine(obs, memory, p2.determinise), 30, rng, 2**0.5, settings.tree_depth)[0]
    return min(root, key=lambda move: (-root[move][1], move))
"""


def marked(files, problem, games=None):
    return mark(NAME, files, only=[problem], games=games).problems[problem]


@pytest.mark.slow
def test_the_model_answer_gets_100():
    assert mark(NAME, model_answer(NAME), games=2).total == 100


@pytest.mark.parametrize(("problem", "source"), [("p1", OTHER_P1), ("p2", OTHER_P2), ("p3", OTHER_P3)])
def test_an_answer_written_differently_gets_full_marks_without_the_other_files(problem, source):
    result = marked({f"{problem}.py": source}, problem)
    assert result.points == result.out_of, [finding.message for finding in result.findings]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "least", "most"),
    [
        ("not-normalised", 0, 6),
        ("ghosts-turn-back", 0, 2),
        ("never-forgets", 10, 16),
        ("never-edible", 5, 15),
        ("time-in-ticks", 15, 15),
    ],
)
def test_a_usual_mistake_is_named_and_costs_only_its_own_check(code, least, most):
    edits = mistakes(NAME)[code].edits
    result = marked(edited(model_answer(NAME), *edits), edits[0].file.removesuffix(".py"))
    assert least <= result.points <= most
    assert code in [finding.code for finding in result.findings]


def test_going_over_the_budget_forfeits_and_says_why():
    result = marked(agent("goes over the budget"), "p4", games=1)
    assert result.points == 0
    assert "model.sample may be called 30 times in one tick" in result.findings[-1].message


def test_a_belief_of_the_wrong_shape_is_explained():
    result = marked({"p1.py": "def update_belief(maze, belief, obs):\n    pass\n"}, "p1")
    assert result.points == 0
    assert "update_belief must return a list of four dicts, not None" in result.findings[0].message


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("never searches", 0, 3), ("flees to the most room", 0, 3), ("depth-first search", 8, 8)],
)
def test_escapes_need_a_search_of_any_kind(name, least, most):
    assert least <= sum(scores(NAME, "p4", "escapes", 8, agent(name))) <= most


def test_every_stored_spot_has_an_easy_way_out_and_a_sample_beat_every_rule_of_thumb():
    practice, hidden = practice_spots(Random(0)), spots.marked_spots(Random(0))
    assert len({tuple(spot) for spot in practice + hidden}) == sum(spots.COUNTS.values())
    assert min(map(spots.ease, practice + hidden)) >= spots.LEAST_EASE
    assert not any(spots.escapes(spot, rule) for spot in hidden[:20] for rule in RULES_OF_THUMB)


@pytest.mark.slow
def test_the_kit_tests_the_students_own_tree_search_and_blames_it_for_its_faults(tmp_path):
    app(["kit", "--assignment", NAME, "--out", str(tmp_path / "kit.zip")], standalone_mode=False)
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    write_submission(tmp_path, model_answer(NAME))
    beside_search = tmp_path / "labs/snake/solutions"

    def said():
        p3 = run_python("p3.py", "initial", 2, cwd=tmp_path)
        return p3.stdout, run_python("p2.py", cwd=beside_search).stdout

    of_p3, of_search = said()
    assert "Copy your p2.py from the snake lab" in of_p3 and "isn't written yet" in of_search

    wrong = edited(model_answer("snake"), *mistakes("snake")["total-for-mean"].edits)
    write_submission(beside_search, {"p2.py": wrong["p2.py"]})
    of_p3, of_search = said()
    assert "The fault is in your tree search" in of_p3 and "Use the mean, total / visits." in of_search

    shutil.copy(p2.__file__, beside_search)
    assert [output.count("PASSED") for output in said()] == [1, 3]


@pytest.mark.slow
def test_a_wrong_move_is_named_with_the_same_tick_in_the_words_and_in_the_replay():
    result = marked(edited(model_answer(NAME), *mistakes(NAME)["flees-edible-ghosts"].edits), "p3")
    assert 20 <= result.points <= 29
    finding = next(finding for finding in result.findings if finding.replay)
    tick = finding.replay["turn"]
    assert finding.code == "flees-edible-ghosts" and f"At ['tick {tick}']" in finding.message
    assert read_frames(finding.replay)[tick].status["Game tick"] == str(tick)


def test_a_replay_has_the_beliefs_but_does_not_repeat_what_the_agent_printed(capsys):
    chatty = """
class Agent:
    def __init__(self, maze, rng):
        print("ready")

    def move(self, obs, model):
        print("tick", obs.tick)
        return model.memory.maze.moves[obs.pacman][0] if obs.tick < 60 else None
"""
    (game,) = played(NAME, series(NAME, "p4", "games", None), 1, model_answer(NAME) | {"p4.py": chatty})
    assert capsys.readouterr().out.startswith("ready\ntick 0\ntick 1\n")
    assert "Belief W" in [layer["name"] for layer in game.recording()["scene"]["layers"]]
    assert capsys.readouterr().out == ""


def test_a_replay_shades_sight_and_belief_and_leaves_out_nonsense():
    states = list(islice(play(load_mazes(), lambda obs: "EW"[obs.tick % 2], Random(0)), 3))
    maze = states[0].maze
    beliefs = [[{5: 0.5, 6: 0.001, 9999: 1, "x": 1, 7: "y", 8: float("nan")}, None], "nonsense"]
    frames = read_frames(record_game(states, beliefs))
    assert set(frames[0].shading["Sight"]) == {maze.position[cell] for cell in maze.sight[maze.start]}
    assert set(frames[0].shading["Belief W"]) == {maze.position[5]}
    assert not frames[1].shading.get("Belief W")
    assert [piece.faint for piece in frames[0].pieces] == [False, True, True, True, True]
