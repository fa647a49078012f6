"""The model answer's players. `python -m benchmarks.players` measures them at full size."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.players import textbook
from benchmarks.players.answer import SEARCHES, p2, p5, p6, parse
from benchmarks.players.speed import speed_ups
from benchmarks.players.wins import searcher, win_rate
from grader.course_files import TEST_CASES
from grader.pacman.solver import solve
from grader.student.pacman.layout import read_layout
from tests.helpers import board, layouts, model_reads

MOST_TURNS_SEARCHED = 10  # keeps the textbook search quick


def start(*rows):
    return model_reads(board(*rows)).start


def assert_textbook_values(state, k):
    for name, search in SEARCHES.items():
        for move in state.moves():
            expected = textbook.value_of(move, state, k, name)
            # Averages are summed in another order, so their last digits may differ.
            assert p5.value_of(move, state, k, search) == pytest.approx(expected, rel=1e-12, abs=1e-18)


@settings(max_examples=100)
@given(layouts(), st.integers(1, 4), st.randoms(use_true_random=True))
def test_the_fast_search_finds_the_textbooks_values(layout, k, rng):
    """At each turn of a game's opening, so for ghosts too, and with all that earlier turns left cached."""
    state = model_reads(layout).start
    k = min(k, MOST_TURNS_SEARCHED // len(state.cells))
    for _ in range(len(state.cells) + 1):
        if not state.winner:
            assert_textbook_values(state, k)
            state = state.after(rng.choice(state.moves()))


@pytest.mark.parametrize("gap", range(4, 13))
def test_ghosts_at_the_edge_of_sight_count_as_in_the_textbook(gap):
    row = f"%.P.{' ' * (gap - 2)}W X %"
    assert_textbook_values(start("%" * len(row), row, "%" * len(row)), 3)


@settings(max_examples=25)
@given(layouts(most_ghosts=2))
def test_the_benchmarks_alpha_beta_keeps_the_value(layout):
    state = model_reads(layout).start
    for move in state.moves():
        assert textbook.value_of(move, state, 2, "alpha-beta") == textbook.value_of(move, state, 2, "minimax")


def test_a_ghost_that_blocks_another_makes_the_replies_unequally_likely():
    state = start("%%%%%%%%%", "% W X P.%", "%%%%%%%%%")
    assert sorted(p5.ghosts_at(state.maze, state.ghosts, 0).replies.values()) == [0.25, 0.25, 0.5]


def test_the_search_forgets_before_it_fills_the_memory(monkeypatch):
    state = start("%%%%%%%", "%P...W%", "%.....%", "%%%%%%%")
    p5.forget()
    p5.best_move(state, 1, p6.expected_value)
    p5.best_move(state, 4, p6.expected_value)
    monkeypatch.setattr(p5, "MOST_REMEMBERED", 10)
    assert p6.max_value.cache_info().currsize > 10
    p5.best_move(state, 1, p6.expected_value)
    assert p6.max_value.cache_info().currsize == 0


def test_the_reflex_player_leaves_food_in_a_dead_end_that_a_ghost_can_close():
    state = start("%%%%%%%%%%", "%.P      %", "%% %%%%%.%", "%%W      %", "%%%%%%%%%%")
    assert p2.reflex_move(state) == "E"


@pytest.mark.parametrize("k", [0, 1, 2, 3, 4], ids=lambda k: f"k={k}" if k else "reflex")
def test_with_the_ghost_walled_off_pacman_clears_a_room(k):
    problem = model_reads(board("%%%%%%%", "%P .%W%", "% . %%%", "%.  %%%", "%%%%%%%"))
    pacman = (lambda state: p5.best_move(state, k, p6.expected_value)) if k else p2.reflex_move
    random.seed(k)
    transcript, winner = parse.play(problem, pacman, parse.random_move)
    assert (winner, transcript.count("P moving") <= 10) == ("Pacman", True)


def test_the_benchmarks_win_rate_holds_the_exact_one():
    """The solver is independent of the model answer, and four rounds are enough on this board."""
    layout = TEST_CASES / "p3/1.prob"
    wins = win_rate(layout, searcher("expectimax", 4), 2000)
    assert wins.low < solve(read_layout(str(layout))).win_probability < wins.high < wins.low + 0.05


def test_the_benchmark_refuses_to_time_a_search_with_other_values(monkeypatch):
    monkeypatch.setitem(SEARCHES, "expectimax", p5.min_value)
    with pytest.raises(AssertionError, match="but the textbook's are"):
        speed_ups(TEST_CASES / "p3/1.prob", "expectimax", ["expectimax"], games=1, most_moves=1, stride=1)
