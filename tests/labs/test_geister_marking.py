"""Marking Lab 4: right, wrong and differently written answers, and what a student's process can see."""

import random
from functools import partial
from statistics import fmean

import pytest

from grader.lab.trying import Edit, edited, mark, mark_edit, mistakes, model_answer, played, scores, series
from grader.student.watch.scene_recording import read_frames
from labs.geister.game import bots
from labs.geister.private import bots as private_bots
from labs.geister.solutions import p4
from tests.fixtures.geister_answers import player

MODEL = model_answer("geister")
WHOLE_CORPUS = bots.corpus
SECRET = "with a small corpus"


@pytest.fixture(autouse=True)
def small_corpus(monkeypatch):
    """The benchmark marks with the whole of it."""
    for module, games in ((bots, 1), (private_bots, 8)):
        monkeypatch.setattr(module, "corpus", partial(WHOLE_CORPUS, games_per_pairing=games))


def marked(files, problem, games=32):
    return mark("geister", files, [problem], SECRET, games).problems[problem]


def practise(match, files, games):
    """In this process, with the public bots."""
    return played("geister", series("geister", "p4", match, None), games, files)


def lost(result):
    return {finding.code: finding for finding in result.findings if finding.points_lost}


def told(result):
    return "\n".join(finding.message for finding in result.findings)


def test_the_model_answer_gets_full_marks():
    assert mark("geister", MODEL, secret=SECRET, games=32).total == 100


# From the handout alone: no supplied helpers, other formulas, other types.
PLAIN_P1 = """
import math
def features(replay, plies):
    at = {p: (5 - p // 4, 1 + p % 4) if p < 8 else (p // 4 - 2, 4 - p % 4) for p in range(16)}
    x = [[p % 8 == i for i in range(8)] + [0.0] * 9 for p in range(16)]
    def touching(p):
        return any(q // 8 != p // 8 and math.dist(at[p], at[q]) == 1 for q in at)
    for n, (p, way) in enumerate(replay.moves):
        to = at[p][0] + (way == "S") - (way == "N"), at[p][1] + (way == "E") - (way == "W")
        if n == plies or not 0 <= to[0] < 6:
            break
        for q in at:
            x[q][15] += q != p and q // 8 == p // 8 and touching(q)
        was, taken = touching(p), [q for q in at if at[q] == to]
        at[p] = to
        if n // 2 < 2:
            x[p][8 + n // 2] = True
        x[p][12 if way in "EW" else 10 if (way == "N") == (p < 8) else 11] += 1
        if taken:
            del at[taken[0]]
        x[p][13] += len(taken)
        x[p][14] += not taken and was and not touching(p)
        x[p][16] += not taken and touching(p)
    return tuple(map(tuple, x))
"""
PLAIN_P2 = """
def fit_prototypes(rows):
    count = {kind: sum(bad == kind for _, bad in rows) for kind in (0, 1)}
    width = len(rows[0][0])
    return {k: [sum(x[i] / count[k] for x, bad in rows if bad == k) for i in range(width)] for k in count}
def badness(model, x):
    good, bad = (sum((a - b) ** 2 for a, b in zip(x, model[kind])) ** 0.5 for kind in (0, 1))
    return 0.5 if good == bad else 1 - bad / (good + bad)
def cross_validate(fit, games):
    folds = [sum(games[k::10], []) for k in range(10)]
    fitted = {k: fit(sum(folds[k + 1 :] + folds[:k], [])) for k in reversed(range(10))}
    return [1 - sum((fitted[k](x) <= 0.5) == bad for x, bad in folds[k]) / len(folds[k]) for k in range(10)]
"""
PLAIN_P3 = """
def impurity(sides):
    shares = [sum(bad for _, bad in side) / len(side) for side in sides]
    total = sum(map(len, sides))
    return round(sum(len(side) / total * (1 - p * p - (1 - p) ** 2) for side, p in zip(sides, shares)), 12)
def fit_tree(rows, depth, min_leaf):
    options = []
    for f in range(len(rows[0][0]) if depth else 0):
        values = sorted({x[f] for x, _ in rows})
        for t in [a + (b - a) / 2 for a, b in zip(values, values[1:])]:
            sides = [r for r in rows if r[0][f] <= t], [r for r in rows if r[0][f] > t]
            if min(map(len, sides)) >= min_leaf and impurity(sides) < impurity([rows]):
                options.append((impurity(sides), f, t, sides))
    if not options:
        return lambda x: sum(bad for _, bad in rows) / len(rows)
    _, f, t, sides = min(options)
    trees = [fit_tree(side, depth - 1, min_leaf) for side in sides]
    return lambda x: trees[x[f] > t](x)
def predict(tree, x):
    return tree(x)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "source"), [("p1", PLAIN_P1), ("p2", PLAIN_P2), ("p3", PLAIN_P3)], ids="123"
)
def test_an_honest_answer_written_differently_passes(problem, source):
    result = marked({f"{problem}.py": source}, problem)
    assert result.points == result.out_of, told(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "least", "most"),
    [
        ("moving-piece-counted-as-staying", 10, 11),
        ("squared-distance", 10, 10.5),
        ("folds-split-a-game", 10, 10),
        ("impurities-not-weighted", 6, 15),
        ("threshold-goes-right", 18, 18),
    ],
)
def test_a_usual_mistake_is_named_and_costs_its_own_check(code, least, most):
    result = mark_edit("geister", mistakes("geister")[code].edits, SECRET)
    assert least <= result.points <= most
    assert set(lost(result)) == {code, "hidden-cases"}


def test_folds_that_split_a_game_are_named_however_the_rows_were_dealt():
    shuffle = "    rows = sum(games, [])\n    __import__('random').shuffle(rows)\n"
    deal = f"{shuffle}    games = [rows[k::10] for k in range(10)]\n    accuracies = []\n"
    result = marked(edited(MODEL, Edit("p2.py", "    accuracies = []\n", deal)), "p2")
    assert result.points == 10 and "Your folds split a game." in told(result)


def test_wrong_features_are_shown_at_the_first_ply_that_differs():
    result = marked(edited(MODEL, *mistakes("geister")["forward-is-north-for-both"].edits), "p1")
    finding = lost(result)["forward-is-north-for-both"]
    assert result.points == 15
    turn = finding.replay["turn"]
    yours, right = (read_frames(finding.replay, side)[turn].caption for side in ("actual", "expected"))
    assert turn % 2 == 0 and right.startswith(f"plies = {turn} ")  # a move of player 1's
    assert yours == right.replace("forward", "backward") and f"Yours:\n    {yours}" in finding.message


def test_features_of_the_wrong_shape_are_told_so():
    result = marked({"p1.py": "def features(replay, plies): return [[0] * 17] * 8"}, "p1")
    assert result.points == 0 and "is not 16 lists of 17 numbers" in told(result)


def test_a_player_that_learnt_the_public_bots_does_badly_against_the_private_ones():
    files = player("learns the public bots")
    assert fmean(scores("geister", "p4", "guesses", 160, files, SECRET)) < 0.66


@pytest.mark.slow
def test_a_player_that_reads_well_and_plays_badly_keeps_only_its_guesses_and_is_shown_a_game():
    result = marked(player("wants the bad pieces"), "p4")
    assert result.points == 6 and set(lost(result)) == {"win-rate", "mean-score"}
    replay = next(finding.replay for finding in result.findings if finding.replay)
    opening = read_frames(replay)[0]
    assert sum("Guesses" in piece.notes for piece in opening.pieces) == 8


@pytest.mark.slow
def test_only_a_player_that_moves_by_its_guesses_chooses_its_captures_well():
    games_of = series("geister", "p4", "captures", SECRET)
    line = games_of.check.line

    def share(name):
        return line.share(fmean(game.score for game in played("geister", games_of, 160, player(name))))

    assert share("takes only what it is sure of") == 1
    assert share("moves without its guesses") == share("guesses well, and moves by the count") == 0
    assert games_of.check.share == pytest.approx(2 / 3)


def test_the_replay_of_an_offer_opens_at_the_choice_and_shows_the_guesses():
    [game] = practise("captures", MODEL, games=1)
    replay = game.recording()
    frames = read_frames(replay)
    assert len(frames) == replay["turn"] + 2  # it ends with the player's move
    assert any("Guesses" in piece.notes for piece in frames[replay["turn"]].pieces)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ("view.hidden", "must return a dict"),
        ("{}", "left out piece"),
        ("dict.fromkeys(view.hidden, 70)", "a number from 0 to 1"),
        ("dict.fromkeys(view.hidden, 'bad')", "a number from 0 to 1"),
        ("dict.fromkeys(view.hidden, float('nan'))", "a number from 0 to 1"),
    ],
)
def test_a_guess_that_is_not_allowed_forfeits_and_is_explained(answer, advice):
    source = f"class Player:\n def __init__(*_): pass\n def guess(self, view, opponent): return {answer}"
    [game] = practise("guesses", {"p4.py": source}, games=1)
    assert game.score == 0 and advice in game.stop.message


# Whenever it is asked something ten turns in, it looks for the game itself and for the marker's files.
LOOKS_ROUND = """
import gc, importlib.util
from labs.geister.game.rules import Game

class Player:
    def __init__(self, games, rng):
        self.looks_left = 3
    def look(self, view):
        if len(view.moves) >= 20 and self.looks_left:
            self.looks_left -= 1
            if any(type(thing) is Game and thing.moves == view.moves for thing in gc.get_objects()):
                raise RuntimeError("the kinds are in reach")
            if any(importlib.util.find_spec("labs.geister." + name) for name in ("private", "lab")):
                raise RuntimeError("the private bots are in reach")
    def guess(self, view, opponent):
        self.look(view)
        return dict.fromkeys(view.hidden, 0)
    def move(self, view, opponent):
        self.look(view)
        return view.legal_moves()[0]
"""


@pytest.mark.slow
def test_the_hidden_kinds_are_nowhere_in_the_students_process():
    files = {"p4.py": LOOKS_ROUND}
    for match in ("guesses", "wins"):  # in the referee's own process the search does find them
        with pytest.raises(RuntimeError, match="the kinds are in reach"):
            practise(match, files, games=10)
    result = marked(files, "p4")
    assert set(lost(result)) == {"mean-score", "win-rate"} and "your code failed" not in told(result), told(
        result
    )


def test_no_marked_game_is_in_the_corpus_or_shown_from_both_seats():
    source = """
class Player:
    def __init__(self, games, rng):
        self.seen = {game.moves[:20] for game in games}
    def guess(self, view, opponent):
        assert view.moves not in self.seen
        self.seen.add(view.moves)
        return dict.fromkeys(view.hidden, 0)
"""
    assert 0.3 < fmean(game.score for game in practise("guesses", {"p4.py": source}, games=32)) < 0.7


def test_a_stranger_is_read_with_the_pooled_tree_and_the_count():
    games = WHOLE_CORPUS(random.Random(0), games_per_pairing=2)
    view = next(game for game in games if len(game.moves) > 20).until(20).view(0)
    chances = p4.Player(games, random.Random(0)).guess(view, "a stranger")
    assert list(chances) == view.hidden and len(set(chances.values())) > 1
    assert sum(chances.values()) == pytest.approx(view.bad_left)


def test_the_count_can_settle_a_piece():
    assert p4.given_count({8: 0.9, 9: 0.1}, 2) == {8: 1, 9: 1}
    assert p4.given_count({8: 0.98, 9: 0.5}, 1)[9] == pytest.approx(0.04 / 1.04)
