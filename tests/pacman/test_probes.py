"""The oracle that calls a move wrong, the public boards that it judges, and those drawn from a secret."""

from collections import Counter
from functools import cache
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.pacman.game.rules import start
from grader.pacman.probes.bank import read_bank
from grader.pacman.probes.oracle import Oracle, last_food_beats_ghost
from grader.pacman.probes.puzzles import draw_puzzles
from grader.student.pacman.checks.probes import Family, Search
from grader.student.pacman.variant import CLASSIC
from tests.helpers import board, layouts

BANK = [probe for search in Search for probe in read_bank(search, 4)]
DEPTHS = sorted({probe.k for probe in BANK})

# The least that the oracle allows for: an ending is worth the score plus or minus 500, and within one
# search the score, with whatever the evaluation adds to it, ranges over a sixth of the 1,000 between them.
ENDINGS = {"Pacman": 500, "Ghost": -500}
SCORE_RANGE = 166
# How far past the search an evaluation may look: for good news (max), and for bad news (min).
ROUNDS_AHEAD = {max: 1, min: 2}


class CorrectSearches:
    """Every correct search of one kind at once, whatever its evaluation and however it breaks ties.

    A move's value rises with each leaf's. So if any evaluation makes a move a best one, so does the one that
    flatters every leaf below that move and slights every other leaf.
    """

    def __init__(self, search, winner=lambda state: state.winner):
        self.ghost_rule = min if search == Search.MINIMAX else fmean
        self.winner = winner
        self.value = cache(self._value)

    def might_play(self, state, k):
        """A ghost may count its k rounds from its own turn, or from the start of the round."""
        turns = k * state.turns_per_round
        return self._might_play(state, turns) | self._might_play(state, turns - state.mover)

    def _might_play(self, state, turns):
        best, worst = (min, max) if state.mover else (max, min)
        sure_of = best(self.value(state.after(move), turns - 1, worst) for move in state.moves())
        hopes = {move: self.value(state.after(move), turns - 1, best) for move in state.moves()}
        return {move for move, hope in hopes.items() if best(hope, sure_of) == hope}

    def _value(self, state, turns, extreme):
        """The max or min, over all evaluations. From `turns` = 0 on, it is the evaluation that looks on."""
        score = extreme(0, SCORE_RANGE)
        if state.winner:
            return score + ENDINGS[self.winner(state)]
        if turns == -ROUNDS_AHEAD[extreme] * state.turns_per_round:
            return score
        combine = self.ghost_rule if state.mover else max
        deeper = combine([self.value(state.after(move), turns - 1, extreme) for move in state.moves()])
        return deeper if turns > 0 else extreme(score, deeper)


def positions(layout, search, rounds):
    """Where the student's search may have to choose a move in the first rounds."""
    found, states = [], [start(layout)]
    for _ in range(rounds * len(layout.actors)):
        found += states
        states = dict.fromkeys(state.after(move) for state in states for move in state.moves())
        states = [state for state in states if not state.winner]
    return [state for state in dict.fromkeys(found) if search == Search.MINIMAX or state.mover == 0]


def assert_wrong_moves_are_avoided(searches, oracle, search, states, depths):
    """Returns the states and depths at which there was a wrong move to avoid."""
    tested = []
    for state, k in product(states, depths):
        if wrong := oracle.wrong_moves(search, state, k):
            assert not wrong & searches.might_play(state, k), f"{state.actor} to move, k={k}\n{state.draw()}"
            tested.append((state, k))
    return tested


def test_a_trap_is_wrong_only_for_a_search_deep_enough_to_see_it():
    """West is the ghost, north a dead end of one cell, and east a dead end of two."""
    state = start(board("%%%%%%", "%% %%%", "%WP  %", "%. %%%", "%%.%%%", "%%%%%%"))
    wrong = [Oracle().wrong_for_minimax(state, k) for k in (1, 2, 3)]
    assert wrong == [{"W"}, {"W", "N"}, {"W", "N", "E"}]


def test_a_ghost_may_delay_a_capture_but_not_let_it_go():
    cornered = start(board("%%%%%%%", "%P W .%", "%%%%%%%")).after("E")
    assert Oracle().wrong_for_minimax(cornered, 1) == set()
    about_to_win = start(board("%%%%%", "%P .%", "%%W%%", "%% %%", "%%%%%")).after("E")
    assert Oracle().wrong_for_minimax(about_to_win, 1) == {"S"}


def test_risking_death_for_food_is_the_students_own_choice():
    state = start(board("%%%%%%%", "%. P. %", "%%%%W %", "%%%%  %", "%%%%%%%"))
    assert Oracle().odds_of(state, "E", 1).survive < Oracle().odds_of(state, "W", 1).survive
    assert Oracle().wrong_for_expectimax(state, 1) == set()


def assert_no_correct_search_fails(probe):
    """The first round, which costs points, under each reading of the rules."""
    search, oracle = probe.search, Oracle()
    first_round = positions(probe.layout, search, rounds=1)
    judged = [state for state in first_round if bool(state.mover) == probe.family.judges_ghosts]
    for searches in (CorrectSearches(search), CorrectSearches(search, last_food_beats_ghost)):
        tested = assert_wrong_moves_are_avoided(searches, oracle, search, judged, [probe.k])
        assert tested, f"no move is wrong in {probe}"


@pytest.mark.slow
@pytest.mark.parametrize("family", Family)
def test_no_correct_search_fails_a_public_probe(family):
    probes = [probe for probe in BANK if probe.family == family]
    assert probes
    for probe in probes:
        assert_no_correct_search_fails(probe)


@pytest.mark.slow
@pytest.mark.parametrize("search", Search)
def test_no_correct_search_plays_a_wrong_move_later_in_a_probe_or_at_another_depth(search):
    """With several ghosts, depths beyond the board's own would take too long."""
    tested = Counter()
    for probe in [probe for probe in BANK if probe.search == search][::2]:
        depths = [k for k in DEPTHS if k <= probe.k or len(probe.layout.ghosts) == 1]
        states = positions(probe.layout, search, rounds=3)
        found = assert_wrong_moves_are_avoided(CorrectSearches(search), Oracle(), search, states, depths)
        tested.update((bool(state.mover), k) for state, k in found)
    is_ghost = (False, True) if search == Search.MINIMAX else (False,)
    assert min(tested[kind] for kind in product(is_ghost, DEPTHS)) >= 25


@pytest.mark.slow
@settings(max_examples=150)
@given(layouts(most_ghosts=2, most_cells=10), st.sampled_from(Search))
def test_no_correct_search_plays_a_wrong_move_on_a_board_outside_the_bank(layout, search):
    states = positions(layout, search, rounds=2)
    assert_wrong_moves_are_avoided(CorrectSearches(search), Oracle(), search, states, [1, 2])


def test_the_score_on_a_probe_stays_within_the_range_allowed_for():
    for probe in BANK:
        variant, rounds = probe.layout.variant, probe.k + max(ROUNDS_AHEAD.values())
        assert variant.food_score * len(probe.layout.food) - variant.moving_score * rounds <= SCORE_RANGE
        assert (variant.win_score, variant.eaten_score) == (ENDINGS["Pacman"], ENDINGS["Ghost"])


@pytest.mark.slow
@pytest.mark.parametrize("search", Search)
def test_a_secret_draws_new_boards_that_no_correct_search_fails(search):
    first, fewer, other = (draw_puzzles(search, 4, CLASSIC, *each) for each in ((1, 12), (1, 3), (2, 6)))
    texts = [[probe.layout.text for probe in some] for some in (first, fewer, other, BANK)]
    assert texts[0][:3] == texts[1]
    assert len(set(texts[0]) - set(texts[2]) - set(texts[3])) == 12
    for probe in first:
        assert_no_correct_search_fails(probe)
