"""Snake's rules, and its model answer's players and trees."""

import doctest
import math
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.student.watch.scene_recording import read_frames
from labs.snake import board, game, replay
from labs.snake.game import DRAW, WINS
from labs.snake.model import OverBudget, SnakeModel
from labs.snake.paper import PaperAgent
from labs.snake.solutions import p1, p2, p3, p4

seeds = st.integers(0, 2**32)
quickly = settings(max_examples=40, derandomize=True, deadline=None)


def position(headings, *rows):
    """The top left of a board. The rest is taken."""
    rows = [row.ljust(10, "#") for row in (*rows, *[""] * (10 - len(rows)))]
    return board.read("\n".join([*rows, "A heads {}, B heads {}".format(*headings)]))


def random_game(start, rng):
    states = [start]
    while not (state := states[-1]).result:
        states.append(game.step(state, (p1.random_move(state, 0, rng), p1.random_move(state, 1, rng))))
    return states


FACE_TO_FACE = position("EW",
    "#.#.#",
    "#A.B#",
    "#####",
)  # fmt: skip


@pytest.mark.parametrize(
    ("moves", "result"),
    [("NN", None), ("EN", None), ("EW", DRAW), ("SS", DRAW), ("SW", WINS[1]), ("NS", WINS[0])],
)
def test_a_crash_loses_and_meeting_or_crashing_together_draws(moves, result):
    assert game.step(FACE_TO_FACE, tuple(moves)).result == result


def test_snakes_cannot_swap_places():
    assert game.step(position("EW", "AB"), ("E", "W")).result == DRAW


def test_the_board_wraps_both_ways():
    state = game.State(((0, 9), (0, 4)), ("E", "N"), frozenset({(0, 9), (0, 4)}))
    assert game.step(state, ("E", "N")).heads == ((0, 0), (9, 4))


def test_backwards_is_illegal_even_into_a_free_cell():
    state = position("EE", ".A#B.")
    assert game.legal_moves(state, 0) == ["E", "N", "S"]
    assert game.safe_moves(state, 0) == []
    assert game.choices(state, 0) == ["E"]


@quickly
@given(seeds)
def test_starts_are_an_even_distance_apart_and_at_least_four(seed):
    (row_a, column_a), (row_b, column_b) = game.random_start(Random(seed)).heads
    rows, columns = abs(row_a - row_b), abs(column_a - column_b)
    assert min(rows, 10 - rows) + min(columns, 10 - columns) in (4, 6, 8, 10)


@quickly
@given(seeds)
def test_each_turn_takes_two_cells_and_every_position_survives_drawing(seed):
    rng = Random(seed)
    for turn, state in enumerate(random_game(game.random_start(rng), rng)[:-1]):
        assert len(state.taken) == 2 + 2 * turn
        assert board.read(board.draw(state)) == state


@quickly
@given(seeds)
def test_the_fast_playout_is_a_game_of_random_moves(seed):
    start = game.random_start(Random(seed))
    assert game.random_playout(start, Random(seed)) == random_game(start, Random(seed))[-1].result


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("#A.B", "#A.A", "one A, not 2"),
        ("#A.B", "#A.B.", "10 rows of 10"),
        ("heads E", "heads U", "last line"),
    ],
)
def test_a_bad_board_names_its_fault(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        board.read(board.draw(FACE_TO_FACE).replace(old, new))


CORRIDORS = position("EE", "A..", "###", "B.")


def test_a_transcript_has_a_line_for_each_turn_and_then_the_result():
    assert p1.play(game.Problem(CORRIDORS, 0)).split("\n") == [
        "1: A E (0, 1), B E (2, 1)",
        "2: A E (0, 2), B E (2, 2)",
        "A wins",
    ]


def test_a_replay_shows_the_trails_and_the_crash():
    case = {"board": board.draw(CORRIDORS).split("\n")}
    a, b, crash = read_frames(replay.record_transcript(case, p1.play(game.Problem(CORRIDORS, 0))))[2].pieces
    assert [tuple(cell) for cell in (a.cell, *a.trail)] == [(0, 2), (0, 1), (0, 0)]
    assert tuple(crash.cell) == tuple(b.cell) == (2, 2)


def test_the_scripted_player_turns_only_when_blocked():
    assert {p1.scripted_move(FACE_TO_FACE, 0, Random(seed)) for seed in range(9)} == {"E"}
    assert {p1.random_move(FACE_TO_FACE, 0, Random(seed)) for seed in range(9)} == {"E", "N"}
    assert p1.scripted_move(position("EE", "#.#", "#A#B"), 0, Random(0)) == "N"


# B has one way out. A can reach it in the same turn.
AMBUSH = position("EW",
    "#.####",
    "#A.B##",
    "##.###",
    "##.###",
    "##.###",
)  # fmt: skip


def mean_of_going_east(kind):
    table = p2.search(p3.make_model(AMBUSH, 0, kind), 50, Random(0), math.sqrt(2), 99)[0]
    visits, total = table["EW" if kind == "joint" else "E"]
    return total / visits


def test_only_the_papers_tree_thinks_that_it_can_seize_a_cell():
    assert mean_of_going_east("alternating") == 1
    assert mean_of_going_east("alternating_draw") == mean_of_going_east("joint") == 0.5
    assert PaperAgent(p2.search, p3.make_model)(AMBUSH, 0, Random(0)) == "E"


def test_the_joint_tree_expects_the_opponent_to_blunder():
    state = position("EW", "#.#.", "#A#B", "#.#.", "#.#.", "###.", "###.")
    table = p2.search(p3.make_model(state, 0, "joint"), 100, Random(0), math.sqrt(2), 99)[0]
    assert max(table, key=table.get) == "SN"  # B takes its dead end, not its long corridor


@pytest.mark.parametrize("kind", p3.KINDS)
@pytest.mark.parametrize("me", [0, 1])
def test_every_tree_prefers_the_long_corridor_from_either_seat(kind, me):
    mine, theirs = "AB" if me == 0 else "BA"
    state = position("EE", "#.###", f"#{mine}#{theirs}..", "#.###", "#.###", "#.###", "#.###")
    assert PaperAgent(p2.search, p3.make_model, kind)(state, me, Random(0)) == "S"
    assert p4.choose_move(state, me, SnakeModel(state), Random(0)) == "S"


def test_the_lead_counts_cells_reached_first_and_ignores_ties():
    state = position("EW", "..A...B")
    assert (p4.lead(state, 0), p4.lead(state, 1)) == (2, -2)


def test_the_model_allows_a_hundred_iterations_and_no_more():
    model = SnakeModel(FACE_TO_FACE)
    p2.search(model, 100, Random(0), 1, 9)
    with pytest.raises(OverBudget, match="100 times"):
        model.sample(Random(0))


def test_the_handouts_example_runs():
    handout = Path(game.__file__).with_name("handout.template.md")
    failed, tried = doctest.testfile(str(handout), module_relative=False, encoding="utf-8")
    assert tried and not failed
