"""Marking the snake lab: right answers, one written quite differently, and the usual wrong ones."""

from random import Random
from types import SimpleNamespace

import pytest

from benchmarks.labs import snake as benchmark
from grader.lab.trying import Edit, edited, mark, mistakes, model_answer
from labs.snake import game
from labs.snake.private.opponents import marked_game

MODEL = model_answer("snake")

# Written from the specification alone: recursion, running means, lists for tuples, states changed in place.
DIFFERENT = {
    "p1.py": """
import random
from labs.snake.game import NEXT, safe_moves, step

def random_move(state, me, rng):
    return rng.choice(safe_moves(state, me) or [state.headings[me]])

def scripted_move(state, me, rng):
    if NEXT[state.heads[me]][state.headings[me]] in state.taken:
        return random_move(state, me, rng)
    return state.headings[me]

def play(problem):
    s, rng, text, turn = problem.start, random.Random(problem.seed), "", 0
    while s.result is None:
        s, turn = step(s, [random_move(s, 0, rng), scripted_move(s, 1, rng)]), turn + 1
        text += "%d: A %s %s, B %s %s\\n" % (turn, s.headings[0], s.heads[0], s.headings[1], s.heads[1])
    return text + {1: "A wins", 0: "B wins", 0.5: "Draw"}[s.result[0]] + "\\n"
""",
    "p2.py": """
import math
from collections import Counter, defaultdict

def search(model, iterations, rng, c, max_depth):
    n, mean, passes, known = Counter(), defaultdict(float), Counter(), set()

    def pick(line, p, options):
        new = [a for a in options if not n[line, p, a]]
        if new:
            return rng.choice(new)
        bonus = c * math.log(passes[line]) ** 0.5
        scores = [round(mean[line, p, a] + bonus / n[line, p, a] ** 0.5, 12) for a in options]
        return options[scores.index(max(scores))]

    def visit(line, state):
        if (line and line not in known) or len(line) == max_depth or not model.players(state):
            known.add(line)
            return model.playout(state, len(line), rng)
        joint = [pick(line, p, model.actions(state, p)) for p in model.players(state)]
        values = visit(line + (tuple(joint),), model.step(state, tuple(joint), rng))
        passes[line] += 1
        for p, a in zip(model.players(state), joint):
            n[line, p, a] += 1
            mean[line, p, a] += (values[p] - mean[line, p, a]) / n[line, p, a]
        return values

    for _ in range(iterations):
        visit((), model.sample(rng))
    root = {0: {}, 1: {}}
    for (line, p, a), visits in n.items():
        if not line:
            root[p][a] = [visits, visits * mean[line, p, a]]
    return root
""",
    "p3.py": """
from labs.snake import game

def make_model(start, me, kind):
    them = 1 - me

    def wall(s):
        return game.NEXT[s["at"].heads[me]][s[me]] if kind == "alternating" else None

    class Model:
        def sample(self, rng):
            return {"at": start}

        def players(self, s):
            return [] if s["at"].result else [them if me in s else me]

        def actions(self, s, p):
            at = s["at"]
            if kind == "joint":
                return [a + b for b in game.choices(at, them) for a in game.choices(at, me)]
            if p == me:
                return game.choices(at, me)
            free = [m for m in game.safe_moves(at, p) if game.NEXT[at.heads[p]][m] != wall(s)]
            return free or [at.headings[p]]

        def step(self, s, joint, rng):
            for move in joint[0]:
                s[them if me in s else me] = move
            if them in s:
                hit = game.NEXT[s["at"].heads[them]][s[them]] == wall(s) and game.safe_moves(s["at"], me)
                s["at"] = game.step(s["at"], (s.pop(0), s.pop(1)))
                if hit:
                    s["at"] = s["at"]._replace(result=game.WINS[me])
            return s

        def playout(self, s, depth, rng):
            if me in s:
                self.step(s, (rng.choice(self.actions(s, them)),), rng)
            return list(game.random_playout(s["at"], rng))

    return Model()
""",
}


def points(result):
    return {name: float(problem.points) for name, problem in result.problems.items()}


def feedback(problem):
    return "\n".join(finding.message for finding in problem.findings)


@pytest.mark.parametrize("files", [MODEL, DIFFERENT], ids=["model", "different"])
def test_a_right_answer_gets_full_marks_however_it_is_written(files):
    assert points(mark("snake", files, only=["p1", "p2", "p3"])) == {"p1": 10, "p2": 30, "p3": 24}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "least", "most"),
    [
        ("b-first", 5, 6),  # each player is right alone
        ("wrong-player", 10, 13),  # right when playing solo
        ("root-player", 10, 16),
        ("one-sample", 20, 21),  # right when nothing is hidden
        ("total-for-mean", 0, 6),
        ("wrong-seat", 12, 17),  # right as player 0
        ("no-wall", 18, 21),  # only one of the three trees, and only when the heads are close
        ("wall-draws", 22, 23),
    ],
)
def test_a_usual_mistake_is_named_and_costs_only_the_checks_that_it_touches(code, least, most):
    mistake = mistakes("snake")[code]
    name = mistake.edits[0].file.removesuffix(".py")
    problem = mark("snake", edited(MODEL, *mistake.edits), only=[name]).problems[name]
    assert least <= problem.points <= most
    assert mistake.message in feedback(problem)


@pytest.mark.slow
def test_the_model_player_wins_its_matches_even_beside_a_broken_search():
    files = {**MODEL, "p1.py": "", "p2.py": "def search(*arguments): raise ValueError", "p3.py": "("}
    assert points(mark("snake", files, only=["p4"], games=1)) == {"p4": 36}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ITERATIONS = 100", "ITERATIONS = 101", "100 times"),
        ("moves = game.choices(state, me)", "return game.BACK[state.headings[me]]", "The legal choices were"),
    ],
)
def test_overspending_or_turning_back_forfeits(old, new, cause):
    problem = mark("snake", edited(MODEL, Edit("p4.py", old, new)), only=["p4"], games=1).problems["p4"]
    assert problem.points == 0
    assert cause in feedback(problem)


def test_a_marked_game_shows_the_student_only_positions_and_swaps_seats_on_one_start():
    def requests(number):
        sent = []

        def choose(legal, method, *arguments):
            sent.append((method, *arguments))
            return legal[0]

        def seat(me):
            sent.append(me)
            return SimpleNamespace(choose=choose)

        marked_game(
            SimpleNamespace(
                number=number,
                options="random",
                rng=Random(0),
                shared_rng=lambda *labels: Random(repr(labels)),
                seat=seat,
            )
        )
        return sent

    first, second, third = map(requests, range(3))
    assert (first[0], second[0]) == (0, 1)
    assert first[1] == second[1] != third[1]
    assert {(method, type(state)) for method, state in first[1:]} == {("choose_move", game.State)}


@pytest.mark.slow
def test_the_benchmark_scores_games_from_the_first_players_side():
    assert benchmark.play("reference", "random", 2).outcomes == [benchmark.WIN] * 2
    assert benchmark.play("random", "reference", 2).outcomes == [benchmark.LOSS] * 2


@pytest.mark.parametrize("label", benchmark.WRONG_PLAYERS)
def test_the_benchmarks_wrong_players_are_still_edits_of_the_model_answer(label):
    assert edited(MODEL, benchmark.WRONG_PLAYERS[label])["p4.py"] != MODEL["p4.py"]
