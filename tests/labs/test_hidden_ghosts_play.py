"""The ghost team, Pac-Man's memory, and the players."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labs.arcade import DEATH, Ghost, Maze, new_game, observe
from labs.hidden_ghosts.game import RULES, GhostTeam, load_mazes, play
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.private.baselines import one_junction_move, random_move, starter_move
from labs.hidden_ghosts.simulation import Model, OverBudget, Weights, simulate
from labs.hidden_ghosts.solutions import p1, p2, p3, p4

MAZE = Maze(
    "\n".join(
        [
            "%%%%%%%%%%%",
            "%o   P ...%",
            "% %%% %%% %",
            "%    G    %",
            "% %%% %%% %",
            "%         %",
            "%%%%%%%%%%%",
        ]
    )
)


def at(row, column):
    return MAZE.cell_at[row, column]


def position(pacman, *ghosts, heading="W"):
    """The ghosts that are not given stay in the lair."""
    state = new_game([MAZE], RULES)
    state.pacman, state.heading = pacman, heading
    state.ghosts[: len(ghosts)] = ghosts
    return state


def knowing(state):
    obs, memory = observe(state), Memory([MAZE], p1.update_belief)
    memory.update(obs)
    return obs, memory


def turns(team, state):
    rng = Random(0)
    return Counter(team.move(state, 0, rng) for _ in range(600))


def test_one_ghosts_sighting_guides_another_for_12_ticks():
    state, team = position(at(1, 9), Ghost(at(5, 5), "S"), Ghost(at(5, 9))), GhostTeam()
    assert 250 < turns(team, state)["E"] < 350
    team.look(state)
    state.ghosts[1].lair = 5
    team.look(replace(state, tick=11))
    assert 550 < turns(team, state)["E"] < 590  # 0.9, and half of the rest
    team.look(replace(state, tick=12))
    assert team.target is None


def test_the_team_forgets_her_when_she_dies():
    team = GhostTeam(target=at(1, 9))
    team.look(replace(position(MAZE.start), events=(DEATH,)))
    assert team.target is None


@pytest.mark.parametrize(("column", "edible", "flees"), [(4, 0, True), (5, 0, False), (5, 9, True)])
def test_ghosts_flee_when_edible_or_when_she_was_under_4_from_a_power_pill(column, edible, flees):
    state = position(at(1, column), Ghost(at(3, 5), "E", edible))
    [(commonest, _)] = turns(GhostTeam(target=state.pacman), state).most_common(1)
    assert (commonest != "N") == flees


def test_an_unseen_ghost_splits_at_a_crossroads_and_is_not_where_she_looks():
    before = [{(at(3, 5), "S"): 1.0}, {(at(3, 8), "E"): 1.0}, {}, {}]
    third = pytest.approx(1 / 3)
    assert p1.update_belief(MAZE, before, observe(position(at(1, 2))))[0] == {
        (at(3, 6), "E"): third,
        (at(4, 5), "S"): third,
        (at(3, 4), "W"): third,
    }
    assert p1.update_belief(MAZE, before, observe(position(at(5, 5))))[0] == {
        (at(3, 6), "E"): 0.5,
        (at(3, 4), "W"): 0.5,
    }
    assert p1.update_belief(MAZE, before, observe(position(at(1, 9))))[1] == {}


def followed(seed):
    """(state, obs, memory) along a game that often reaches the second maze."""
    memory, rng = Memory(load_mazes(["small", "1"]), p1.update_belief), Random(seed)
    for state in islice(play(memory.mazes, lambda obs: starter_move(obs, memory, rng), rng), 120):
        if not state.over:
            memory.update(obs := observe(state))
            yield state, obs, memory


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_her_memory_keeps_up_with_the_pills_and_agrees_with_what_she_sees(seed):
    deaths = 0  # A pill eaten on the tick of a death is remembered until she looks again.
    for state, obs, memory in followed(seed):
        deaths += DEATH in obs.events
        mistaken = (memory.pills ^ state.pills) | (memory.power_pills ^ state.power_pills)
        assert memory.maze is state.maze
        assert len(mistaken) <= deaths
        assert not mistaken & (state.pills | state.power_pills | state.maze.sight[obs.pacman])
        seen = {each.ghost: {(each.cell, each.heading): 1} for each in obs.ghosts}
        for index, belief in enumerate(memory.belief):
            in_sight = {place: p for place, p in belief.items() if place[0] in state.maze.sight[obs.pacman]}
            assert in_sight == seen.get(index, {})
            assert not belief or sum(belief.values()) == pytest.approx(1)


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_reference_follows_the_timers_from_the_events_alone(seed):
    tracker = p4.Tracker()
    for state, obs, memory in followed(seed):
        tracker.correct(obs, memory)
        assert memory.edible == [ghost.edible for ghost in state.ghosts]
        for ghost, ticks in zip(state.ghosts, tracker.lair, strict=True):
            assert ghost.lair - ticks in (0, 1)  # 1 if it was eaten on its own move


def test_a_simulation_ends_at_the_first_death_even_past_the_extra_life():
    obs, memory = knowing(replace(position(at(1, 6), Ghost(at(1, 8), "W")), score=9_990))
    state = p2.determinise(obs, memory, Random(0))
    assert state.ghosts == [Ghost(at(1, 8), "W"), *[Ghost(MAZE.door)] * 3]
    simulate(state, "E", Random(0))
    assert state.over
    assert p2.value(state, Weights(2, 0.5, 1000)) == 2 * 10_000 + 0.5 * 4


def test_the_model_refuses_a_31st_sample():
    model = Model(*knowing(position(MAZE.start)), p2.determinise)
    for _ in range(30):
        model.sample(Random(0))
    with pytest.raises(OverBudget, match="30 times"):
        model.sample(Random(0))


@pytest.mark.parametrize(("adapted", "edible", "move"), [(False, 0, "E"), (True, 0, "W"), (True, 9, "E")])
def test_only_the_adapted_agent_turns_back_from_a_dangerous_ghost(adapted, edible, move):
    obs, memory = knowing(position(at(1, 7), Ghost(at(1, 9), "W", edible), heading="E"))
    assert p3.paper_move(obs, memory, Random(0), adapted) == move


@pytest.mark.parametrize(
    ("ghosts", "move"),
    [([], "E"), ([Ghost(at(1, 9))], "S"), ([Ghost(at(1, 2), edible=9)], "W")],
    ids=["seeks the nearest pill", "flees", "chases"],
)
def test_the_starter(ghosts, move):
    assert starter_move(*knowing(position(MAZE.start, *ghosts)), Random(0)) == move


def test_one_junction_takes_50_points_over_30_and_random_never_turns_back():
    obs, memory = knowing(position(MAZE.start, Ghost(at(1, 4))))
    assert {one_junction_move(obs, memory, Random(seed)) for seed in range(20)} == {"W"}
    assert {random_move(obs, memory, Random(seed)) for seed in range(20)} == {"S", "W"}
