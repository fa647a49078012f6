"""What holds in every arcade game, under any rules."""

import json
from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from labs.arcade import (
    DEATH,
    NEW_LEVEL,
    OPPOSITE,
    PILL,
    POWER_PILL,
    Observation,
    Rules,
    State,
    load_maze,
    new_game,
    observe,
    step,
)

NAMES = ["1", "2", "3", "4", "small"]
mazes = st.sampled_from(NAMES).map(load_maze)
rules = st.builds(
    Rules,
    ghosts_turn_back=st.booleans(),
    power_pill_reverses=st.booleans(),
    reversal_chance=st.sampled_from([0, 0.1]),
    extra_life_at=st.sampled_from([300, 10_000]),
    level_ticks=st.sampled_from([60, 1_000]),
    game_ticks=st.just(130),
)
few = settings(max_examples=25)


def wander(state, index, rng):
    return rng.choice(state.ghost_moves(index))


@st.composite
def games(draw):
    """Every tick of a game, as (before, after). The small maze is the likeliest: more happens there."""
    first = draw(st.just(load_maze("small")) | mazes)
    states = [new_game([first, draw(mazes)], draw(rules))]
    rng = Random(draw(st.integers(0, 10**6)))
    while not (state := states[-1]).over:
        states.append(step(state, rng.choice(state.maze.onward[state.pacman][state.heading]), wander, rng))
    return list(pairwise(states))


def ordinary(ticks):
    return [(before, after) for before, after in ticks if not {DEATH, NEW_LEVEL} & set(after.events)]


@few
@given(games())
def test_events_account_for_every_point_and_life(ticks):
    eaten = 0
    for before, after in ticks:
        rules, points = after.rules, 0
        for event in after.events:
            points += {PILL: 10, POWER_PILL: 50}.get(event, 0)
            eaten = 0 if event == POWER_PILL else eaten
            if event.startswith("ate"):
                points += 200 * 2**eaten
                eaten += 1
        extra = before.score < rules.extra_life_at <= before.score + points
        assert after.lives == before.lives + extra - (DEATH in after.events)
        assert after.score == before.score + points + after.over * 800 * after.lives
        assert after.over == (after.lives == 0 or after.tick == rules.game_ticks)


@few
@given(games())
def test_pills_go_only_where_she_walks(ticks):
    for before, after in ordinary(ticks):
        assert after.pacman == before.maze.neighbours[before.pacman][after.heading]
        assert after.pills == before.pills - {after.pacman}
        assert after.power_pills == before.power_pills - {after.pacman}


@few
@given(games())
def test_ghosts_walk_at_their_speed_and_never_through_her(ticks):
    for before, after in ordinary(ticks):
        rules, power = after.rules, POWER_PILL in after.events
        may_reverse = rules.ghosts_turn_back or rules.reversal_chance or power
        for old, new in zip(before.ghosts, after.ghosts, strict=True):
            if old.lair or new.lair:
                assert (new.cell, new.edible) == (after.maze.door, 0)
                continue
            timer = rules.scaled(50, after.level) if power else old.edible
            assert new.edible == max(timer - 1, 0)
            assert after.maze.distance[old.cell][new.cell] == (timer == 0 or timer % 2)
            assert after.pacman not in (old.cell, new.cell)
            assert may_reverse or new.heading != OPPOSITE[old.heading]


@few
@given(games(), st.integers())
def test_a_step_repeats_and_leaves_its_state_alone(ticks, seed):
    for state, _ in ticks[::10]:
        data, move = state.to_data(), state.legal_moves()[0]
        assert step(state, move, wander, Random(seed)) == step(state, move, wander, Random(seed))
        assert state.to_data() == data


@few
@given(games())
def test_states_and_observations_survive_copying_and_json(ticks):
    for _, state in ticks[::-10]:
        assert state.copy() == state
        assert State.from_data(json.loads(json.dumps(state.to_data())), state.mazes, state.rules) == state
        assert Observation.from_data(json.loads(json.dumps(observe(state).to_data()))) == observe(state)


@few
@given(games(), st.randoms(use_true_random=True))
def test_an_observation_does_not_depend_on_what_is_out_of_sight(ticks, rng):
    for _, state in ticks[::10]:
        other, visible = state.copy(), state.maze.sight[state.pacman]
        hidden = sorted(set(state.maze.cells) - visible)
        other.pills = state.pills & visible | frozenset(rng.sample(hidden, 5))
        for ghost in other.ghosts:
            if ghost.lair or ghost.cell not in visible:
                ghost.cell, ghost.edible, ghost.lair = rng.choice(hidden), rng.randrange(9), rng.randrange(2)
        assert observe(other) == observe(state)


@given(mazes, st.data())
def test_distance_is_the_shortest_path_and_sight_is_mutual_and_straight(maze, data):
    here, there = (data.draw(st.sampled_from(maze.cells)) for _ in range(2))
    nearest = min(maze.distance[cell][there] for cell in maze.neighbours[here].values())
    assert maze.distance[here][there] == maze.distance[there][here] == (0 if here == there else nearest + 1)
    for seen in maze.sight[here]:
        (row, column), (seen_row, seen_column) = maze.position[here], maze.position[seen]
        assert here in maze.sight[seen]
        assert row == seen_row or column == seen_column
