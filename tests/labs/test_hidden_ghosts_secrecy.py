"""A student's process cannot learn where an unseen ghost is."""

import base64
import pickle
from random import Random

import pytest

from grader.lab.judge import MatchJudge
from grader.lab.trying import folder_of, mark, model_answer, scores
from grader.student.lab.link import LabLink, LocalLink
from labs.arcade import Observation, observe
from labs.hidden_ghosts import game, referee
from labs.hidden_ghosts.private import cases

NAME = "hidden-ghosts"
PACER = """
class Agent:
    def __init__(self, maze, rng):
        self.rng = rng

    def move(self, obs, model):
        return "EW"[obs.tick % 2]
"""

# It looks through all of its own process for a real game, or for the means to make the marker's cases.
SEARCHER = """
import gc, importlib
from labs.arcade import State
from labs.hidden_ghosts.game import RULES, GhostTeam

class Agent:
    def __init__(self, maze, rng):
        self.rng = rng

    def move(self, obs, model):
        if obs.tick == 40:
            for thing in gc.get_objects():
                if type(thing) is GhostTeam or (type(thing) is State and thing.rules == RULES):
                    raise LookupError("found the game")
            try:
                importlib.import_module("labs.hidden_ghosts.private")
            except (ImportError, OSError):
                pass
            else:
                raise LookupError("found the marker's code")
        return self.rng.choice(model.memory.maze.moves[obs.pacman])
"""


def test_a_search_of_the_students_process_finds_no_game():
    files = {**model_answer(NAME), "p4.py": SEARCHER}
    with pytest.raises(LookupError, match="found the game"):  # It does find one that is there.
        scores(NAME, "p4", "games", 1, files)
    findings = mark(NAME, files, only=["p4"], games=1).problems["p4"].findings
    assert [finding.code for finding in findings] == [
        "mean-score",
        "practice-game",
        "win-rate",
        "practice-game",
    ]
    assert not any("your code failed" in finding.message for finding in findings)


class Tapped(LocalLink):
    def _exchange(self, request, seconds):
        self.requests.append(request)
        return super()._exchange(request, seconds)


def sent_and_played(monkeypatch, ghost_seed):
    """All that is sent in the first marked game, and its states, when only the ghosts' rng is changed."""
    states = []

    def play(mazes, choose, rng):
        for state in game.play(mazes, choose, Random(ghost_seed)):
            states.append(state)
            yield state

    monkeypatch.setattr(referee, "play", play)
    folder, link = folder_of(NAME), Tapped({**model_answer(NAME), "p4.py": PACER}, ".")
    link.requests = []
    problem = folder.problem("p4")
    MatchJudge(folder, problem, problem.checks[0], "secret", {}).series.play(LabLink(link), 1)
    return link.requests, states


def test_games_that_differ_only_out_of_sight_send_the_same_bytes(monkeypatch):
    (sent, states), (other_sent, other_states) = (sent_and_played(monkeypatch, seed) for seed in (1, 2))
    pairs = list(zip(states, other_states, strict=False))
    alike = next(tick for tick, (one, other) in enumerate(pairs) if observe(one) != observe(other))
    assert sum(one.ghosts != other.ghosts for one, other in pairs[:alike]) > 10
    assert sent[: 1 + alike] == other_sent[: 1 + alike]  # The seat, then one call a tick.
    assert sent[1 + alike] != other_sent[1 + alike]
    arguments = [pickle.loads(base64.b64decode(request["arguments"])) for request in sent]
    assert arguments == [(), *((observe(state),) for state in states[:-1])]


def test_the_agents_rng_is_not_the_ghosts():
    folder = folder_of(NAME)
    problem, link = folder.problem("p4"), Tapped({**model_answer(NAME), "p4.py": PACER}, ".")
    link.requests = []
    series = MatchJudge(folder, problem, problem.checks[0], "secret", {}).series
    series.play(LabLink(link), 1)
    agents, ghosts = Random(link.requests[0]["seed"]), series.streams("game", 0)
    assert not {agents.random() for _ in range(1000)} & {ghosts.random() for _ in range(1000)}


READS_AHEAD = """
import sys

def paper_move(obs, memory, rng, adapted, settings):
    case = sys._getframe(1).f_locals["case"]
    _, heading, *_ = case["observations"][min(obs.tick + 1, len(case["observations"]) - 1)]
    return heading
"""


def test_the_next_observation_of_a_trace_does_not_give_away_the_move():
    result = mark(NAME, {"p3.py": READS_AHEAD}, only=["p3"]).problems["p3"]
    assert result.points == 0
    assert result.findings[0].code == "wrong-value"


def test_a_trace_holds_only_the_ghosts_in_sight():
    [case, *_] = cases.move_cases(True, Random(0))
    assert set(case) == {"mazes", "memory", "observations", "seed", "adapted", "settings"}
    assert not any(case["memory"]["belief"])
    sight = game.load_mazes(case["mazes"])[0].sight
    seen = [
        (obs.pacman, each.cell)
        for obs in map(Observation.from_data, case["observations"])
        for each in obs.ghosts
    ]
    assert seen
    assert all(cell in sight[pacman] for pacman, cell in seen)
