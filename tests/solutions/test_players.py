"""The model answer's players and the fast search. `python -m benchmarks.players` measures them in full."""

import random
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.players.speed import time_both
from benchmarks.players.wins import searcher, win_rate
from grader.course_files import TEST_CASES, model_answer
from grader.kits.sources import Edit, edited
from grader.pacman.solver import solve
from grader.student.pacman.layout import read_layout
from tests.fixtures.model_modules import (
    FAST_SEARCH,
    FAST_SEARCHES,
    MODEL_SEARCHES,
    fast_p5,
    fast_p6,
    fast_values,
    model_values,
    p2,
    p5,
    p6,
    parse,
)
from tests.helpers import board, layouts, mark, model_reads

MOST_TURNS_SEARCHED = 10  # keeps the model answer's search quick


def start(*rows):
    return model_reads(board(*rows)).start


def assert_equal_values(state, k):
    for search in MODEL_SEARCHES:
        # Averages are summed in another order, so their last digits may differ.
        expected = pytest.approx(model_values(state, k, search), rel=1e-12, abs=1e-18)
        assert fast_values(state, k, search) == expected


def unpruned_minimax(state, turns_left):
    if state.winner or turns_left == 0:
        return p5.evaluate(state) + p5.hurry(state, turns_left)
    combine = max if state.mover == parse.PACMAN else min
    return combine(unpruned_minimax(state.after(move), turns_left - 1) for move in state.moves())


@settings(max_examples=25)
@given(layouts(most_ghosts=2))
def test_pruning_keeps_the_value(layout):
    state = model_reads(layout).start
    assert p5.minimax(state, 6) == unpruned_minimax(state, 6)


@given(layouts())
def test_a_game_in_progress_is_worth_more_than_a_loss_and_less_than_a_win(layout):
    assert p5.LOSS < p5.evaluate(model_reads(layout).start) < p5.WIN


def test_a_sooner_win_and_a_later_loss_are_worth_more():
    east, west = model_values(start("%%%%%%%", "% P.%W%", "%%%%%%%"), 3, "minimax")
    assert east > west == p5.WIN
    east, west = model_values(start("%%%%%%%%", "% P W%.%", "%%%%%%%%"), 3, "minimax")
    assert east < west < p5.LOSS


def test_one_block_of_constants_holds_the_notation(tmp_path):
    changes = {
        'WALL = "%"': 'WALL = "#"',
        'FOOD = "."': 'FOOD = "o"',
        '"PWXYZ"': '"MABCD"',
        '"E":': '"R":',
        '"N":': '"U":',
        '"S":': '"D":',
        '"W":': '"L":',
        "seed: {seed}": "game {seed}",
        "{turn}: {actor} moving {move}": "{turn}) {actor} goes {move}",
        "score: {score}": "{score} points",
        "WIN: {winner}": "{winner} wins",
    }
    varied = ModuleType("parse")
    edits = (Edit("parse.py", old, new) for old, new in changes.items())
    exec(edited(model_answer(), *edits)["parse.py"], vars(varied))
    (tmp_path / "1.prob").write_text("game 7\n######\n#oM A#\n######")
    problem = varied.read_layout_problem(tmp_path / "1.prob")
    assert (problem.start.moves(), problem.start.maze.crowding) == (["L", "R"], 1 / 4)
    transcript, _ = varied.play(problem, lambda state: "L", varied.random_move)
    assert transcript == (
        "game 7\n0\n######\n#oM A#\n######\n1) M goes L\n######\n#M  A#\n######\n509 points\nPacman wins"
    )


@settings(max_examples=100)
@given(layouts(), st.integers(1, 4), st.randoms(use_true_random=True))
def test_the_fast_search_finds_the_model_answers_values(layout, k, rng):
    """At each turn of a game's opening, so for ghosts too, and with all that earlier turns left cached."""
    state = model_reads(layout).start
    k = min(k, MOST_TURNS_SEARCHED // len(state.cells))
    for _ in range(len(state.cells) + 1):
        if not state.winner:
            assert_equal_values(state, k)
            state = state.after(rng.choice(state.moves()))


@pytest.mark.parametrize("gap", range(4, 13))
def test_ghosts_at_the_edge_of_sight_count_alike_in_both_searches(gap):
    row = f"%.P.{' ' * (gap - 2)}W X %"
    assert_equal_values(start("%" * len(row), row, "%" * len(row)), 3)


@settings(max_examples=25)
@given(layouts(most_ghosts=2), st.integers(1, 2))
def test_both_searches_play_the_same_minimax_game(layout, k):
    problem = model_reads(layout)
    assert fast_p5.min_max_multiple_ghosts(problem, k) == p5.min_max_multiple_ghosts(problem, k)


@pytest.mark.slow
def test_the_fast_search_gets_full_marks_beside_the_model_answers_other_files():
    files = model_answer() | {name: (FAST_SEARCH / name).read_bytes() for name in ("p5.py", "p6.py")}
    result = mark(files, "p5", "p6")
    assert (result.total, result.review) == (40, [])


def test_a_ghost_that_blocks_another_makes_the_replies_unequally_likely():
    state = start("%%%%%%%%%", "% W X P.%", "%%%%%%%%%")
    assert sorted(fast_p5.ghosts_at(state.maze, state.ghosts, 0).replies.values()) == [0.25, 0.25, 0.5]


def test_the_fast_search_forgets_before_it_fills_the_memory(monkeypatch):
    state = start("%%%%%%%", "%P...W%", "%.....%", "%%%%%%%")
    fast_p5.forget()
    fast_p5.best_move(state, 1, fast_p6.expected_value)
    fast_p5.best_move(state, 4, fast_p6.expected_value)
    monkeypatch.setattr(fast_p5, "MOST_REMEMBERED", 10)
    assert fast_p6.max_value.cache_info().currsize > 10
    fast_p5.best_move(state, 1, fast_p6.expected_value)
    assert fast_p6.max_value.cache_info().currsize == 0


def test_the_reflex_player_leaves_food_in_a_dead_end_that_a_ghost_can_close():
    state = start("%%%%%%%%%%", "%.P      %", "%% %%%%%.%", "%%W      %", "%%%%%%%%%%")
    assert p2.reflex_move(state) == "E"


@pytest.mark.parametrize("k", [0, 1, 2, 3, 4], ids=lambda k: f"k={k}" if k else "reflex")
def test_with_the_ghost_walled_off_pacman_clears_a_room(k):
    problem = model_reads(board("%%%%%%%", "%P .%W%", "% . %%%", "%.  %%%", "%%%%%%%"))
    pacman = (lambda state: p5.best_move(state, k, p6.expectimax)) if k else p2.reflex_move
    random.seed(k)
    transcript, winner = parse.play(problem, pacman, parse.random_move)
    assert (winner, transcript.count("P moving") <= 10) == ("Pacman", True)


def test_the_benchmarks_win_rate_holds_the_exact_one():
    """The solver is independent of the model answer, and four rounds are enough on this board."""
    layout = TEST_CASES / "p3/1.prob"
    wins = win_rate(layout, searcher("expectimax", 4), 2000)
    assert wins.low < solve(read_layout(str(layout))).win_probability < wins.high < wins.low + 0.05


@pytest.mark.slow
def test_the_benchmark_refuses_to_time_a_search_with_other_values(monkeypatch):
    monkeypatch.setitem(FAST_SEARCHES, "expectimax", fast_p5.min_value)
    with pytest.raises(AssertionError, match="but the model answer's are"):
        time_both(TEST_CASES / "p3/1.prob", "expectimax", games=1, most_moves=1, stride=1)
