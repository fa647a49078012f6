"""Fuzzy sets, the ghosts' rules and their four behaviours."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labs.arcade import Ghost, load_maze
from labs.fuzzy import game, senses
from labs.fuzzy.senses import Inputs
from labs.fuzzy.solutions import p1, p2
from tests.labs.test_fuzzy_players import board

quick = settings(max_examples=60, derandomize=True, deadline=None)
distances = st.none() | st.floats(0, 60)
PEAKS = (5, 12, 25)


@quick
@given(distances)
def test_memberships_add_up_to_one_and_blend_the_peaks_back_into_x(x):
    degrees = p1.memberships(x, PEAKS)
    assert min(degrees) >= 0 and sum(degrees) == pytest.approx(1)
    blend = sum(degree * peak for degree, peak in zip(degrees, PEAKS, strict=True))
    assert blend == pytest.approx(25 if x is None else min(25, max(5, x)))


@quick
@given(st.tuples(distances, distances, distances))
def test_one_two_four_or_eight_states_are_active_and_add_up_to_one(three):
    active = p1.active_states(three, PEAKS)
    assert len(active) in (1, 2, 4, 8) and set(active) <= set(range(1, 28))
    assert min(active.values()) > 0 and sum(active.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("pac", "mate", "skill", "pill", "behaviour"),
    [
        (10, 2, 60, 0, "hunt"),
        (10, 2, 20, 2, "hunt"),
        (10, 2, 20, 6, "hunt"),
        (20, 6, 60, 6, "hunt"),
        (20, 6, 20, 6, "hunt"),
        (30, 6, 60, 6, "hunt"),
        (30, 2, 60, 0, "shy"),
        (30, None, 60, 0, "defend"),
        (30, 6, 60, 0, "random"),
        (10, 2, 0, 6, "random"),
    ],
    ids=[f"rule {number}" for number in range(1, 11)],
)
def test_each_rule_wins_at_its_own_peaks(pac, mate, skill, pill, behaviour):
    assert p2.ghost_behaviour(Inputs(pac, mate, skill, pill, edible=False)) == behaviour
    assert p2.ghost_behaviour(Inputs(pac, mate, skill, pill, edible=True)) == "shy"


def test_a_tie_goes_to_the_lower_rule_and_silence_to_random():
    assert p2.ghost_behaviour(Inputs(15, 2, 60, 0, False)) == "hunt"  # 1 and 7, a half each
    assert p2.ghost_behaviour(Inputs(10, 2, 20, 0, False)) == "random"


def moves_of(behaviour, state, i, draws=200):
    rng = Random(0)
    return [behaviour(state, i, rng) for _ in range(draws)]


def test_only_a_hunter_behind_an_earlier_ghost_strays():
    state = board("%P..WX..G%")
    assert set(moves_of(p2.hunt, state, 0)) == {"W"}
    assert 0.09 < moves_of(p2.hunt, state, 1, 2000).count("E") / 2000 < 0.16  # half of a quarter


def test_a_shy_ghost_flees_its_mate_but_an_edible_one_flees_her():
    assert set(moves_of(p2.shy, board("%P..W.X.G%"), 0)) == {"W"}
    assert set(moves_of(p2.shy, board("%P..w.X.G%"), 0)) == {"E"}


def test_a_defender_walks_to_the_fullest_area_and_then_wanders():
    state = game.new_game()
    corner = senses.areas(state.maze)[8]
    state.pills &= corner.cells
    ghost = state.ghosts[0] = Ghost(state.maze.door)
    for _ in range(state.maze.distance[ghost.cell][corner.centre]):
        ghost.cell = state.maze.neighbours[ghost.cell][p2.defend(state, 0, Random(0))]
    assert ghost.cell == corner.centre
    assert set(moves_of(p2.defend, state, 0)) == set(state.ghost_moves(0))


def test_the_nine_areas_cover_the_maze_and_hold_their_centres():
    maze = load_maze(game.MAZE)
    areas = senses.areas(maze)
    assert len({area.centre for area in areas}) == 9
    assert set().union(*(area.cells for area in areas)) == set(maze.cells)
    assert all(area.centre in area.cells for area in areas)


def test_a_ghost_in_the_lair_is_no_mate():
    state = board("%P..W.X.G%")
    assert senses.ghost_inputs(state, 0)[:2] == (3, 2)
    state.ghosts[1].lair = 5
    assert senses.ghost_inputs(state, 0).mate is None
