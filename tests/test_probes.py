import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.pacman.probes.bank import Search, draw_probes, read_bank
from grader.pacman.probes.mining import KINDS
from grader.pacman.probes.oracle import Oracle
from grader.pacman.probes.quality import USABLE, quality
from grader.pacman.rules import start
from tests.helpers import board, layouts


def test_a_trap_is_wrong_only_for_a_search_deep_enough_to_see_it():
    state = start(board("%%%%%%%%", "%.P  W %", "%% %%% %", "%%    .%", "%%%%%%%%"))
    assert Oracle().wrong_for_minimax(state, 2) == set()
    assert "W" in Oracle().wrong_for_minimax(
        start(board("%%%%%%%", "%.P W %", "%% %% %", "%%   .%", "%%%%%%%")), 3
    )


def test_a_ghost_may_delay_a_capture_but_not_let_it_go():
    cornered = start(board("%%%%%%%", "%P W .%", "%%%%%%%")).after("E")
    assert Oracle().wrong_for_minimax(cornered, 1) == set()
    about_to_win = start(board("%%%%%", "%P .%", "%%W%%", "%% %%", "%%%%%")).after("E")
    assert Oracle().wrong_for_minimax(about_to_win, 1) == {"S"}


def test_risking_death_for_food_is_the_students_own_choice():
    state = start(board("%%%%%%%", "%. P. %", "%%%%W %", "%%%%  %", "%%%%%%%"))
    assert Oracle().odds_of(state, "E", 1).survive < Oracle().odds_of(state, "W", 1).survive
    assert Oracle().wrong_for_expectimax(state, 1) == set()


@settings(max_examples=150)
@given(layouts(most_ghosts=2, most_cells=9), st.sampled_from(Search), st.integers(1, 2), st.integers(0, 99))
def test_no_evaluation_function_makes_a_correct_search_play_a_wrong_move(layout, search, k, seed):
    def value(state, turns):
        if state.winner or not turns:
            noise = random.Random(f"{seed} {state[1:]}").uniform(-0.999, 0.999)
            return {"Pacman": 1, "Ghost": -1, None: noise}[state.winner]
        values = [value(state.after(move), turns - 1) for move in state.moves()]
        if not state.mover:
            return max(values)
        return min(values) if search == Search.MINIMAX else sum(values) / len(values)

    state, oracle = start(layout), Oracle()
    values = {move: value(state.after(move), k * state.turns_per_round - 1) for move in state.moves()}
    wrong = oracle.wrong_for_minimax if search == Search.MINIMAX else oracle.wrong_for_expectimax
    assert all(values[move] < max(values.values()) for move in wrong(state, k))


def test_every_stored_probe_is_still_a_good_one():
    kinds = {(kind.search, kind.family, kind.k): kind for kind in KINDS}
    bank = read_bank()
    assert set(Counter((probe.search, probe.family, probe.k) for probe in bank)) == set(kinds)
    for probe in bank:
        assert quality(kinds[probe.search, probe.family, probe.k], probe.layout) >= USABLE


@pytest.mark.parametrize("search", Search)
def test_each_secret_draws_other_probes(search):
    draws = [[first.layout.text for first, _ in draw_probes(search, 4, random.Random(n))] for n in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
