"""The tree search that the labs share, on games that can be solved by hand."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labs.snake.glue import Watched
from labs.snake.solutions.p2 import Node, search
from labs.snake.toys import Dice, Duel, Nim


def favourite(table):
    return max(table, key=table.get)


@pytest.mark.parametrize(("c", "action"), [(0.5, "a"), (2, "b")])
def test_the_handouts_worked_example(c, action):
    node = Node()
    node.visits, node.tables = 4, {0: {"a": (3, 2.0), "b": (1, 0.0)}}
    assert node.pick(0, ["a", "b"], c, Random(0)) == action


def test_a_tie_goes_to_the_first_action_whatever_the_rounding_error():
    node = Node()
    node.visits, node.tables = 4, {0: {"b": (2, 0.1 + 0.2), "a": (2, 0.3)}}
    assert node.pick(0, ["a", "b"], 0, Random(0)) == "a"


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("stones", [5, 6, 7])
def test_in_nim_either_player_leaves_four_stones(stones, player):
    tables = search(Nim(stones, player), 400, Random(0), 1, 9)
    assert list(tables) == [player]
    assert favourite(tables[player]) == str(stones - 4)


def test_simultaneous_players_each_find_their_own_best_action():
    pay = {mine + theirs: (8 * (mine == "b"), 8 * (theirs == "y")) for mine in "ab" for theirs in "xyz"}
    tables = search(Duel(1, pay), 50, Random(0), 1, 9)
    assert (favourite(tables[0]), favourite(tables[1])) == ("b", "y")


def test_a_finished_game_has_no_statistics():
    assert search(Nim(0, 0), 5, Random(0), 1, 9) == {}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(1, 60), st.integers(1, 4))
def test_each_iteration_is_counted_once_and_adds_at_most_one_node(seed, iterations, max_depth):
    model = Watched(Dice(9))
    table = search(model, iterations, Random(seed), 1, max_depth)[0]
    assert sum(visits for visits, _ in table.values()) == len(model.descents) == iterations
    nodes = {()}
    for descent in model.descents:
        line = tuple(descent.split(", "))
        assert len(line) <= max_depth and line[:-1] in nodes
        nodes.add(line)
