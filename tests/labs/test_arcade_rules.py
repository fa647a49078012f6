"""Each rule of the arcade engine, on a board drawn for it."""

from random import Random

import pytest

from labs.arcade import (
    DEATH,
    NEW_LEVEL,
    PILL,
    POWER_PILL,
    Ghost,
    IllegalMove,
    Maze,
    MazeError,
    Rules,
    Sighting,
    ate,
    load_maze,
    new_game,
    observe,
    step,
)


def game(*rows, ghosts=None, **rules):
    maze = Maze("\n".join(rows))
    state = new_game([maze], Rules(**{"reversal_chance": 0, **rules}))
    if ghosts is not None:
        state.ghosts = ghosts
    return state


def ring(row, **options):
    """One row that wraps round, so a cell's number is its column."""
    return game("%" * len(row), row, "%" * len(row), **options)


def first_move(state, index, rng):
    return state.ghost_moves(index)[0]


def play(state, moves, policy=first_move):
    for move in moves:
        state = step(state, move, policy, Random(0))
    return state


def test_a_pill_pays_10_and_a_power_pill_50_once():
    state = play(ring("P.o  G."), "E")
    assert (state.score, state.events) == (10, (PILL,))
    state = play(state, "E")
    assert (state.score, state.events) == (60, (POWER_PILL,))
    state = play(state, "WE")
    assert (state.score, state.events, state.ticks_since_pill) == (60, (), 2)


def test_a_tunnel_is_walked_through_but_not_seen_through():
    state = game("%%%%%", "P%.G ", "%%%%%")
    assert state.maze.position[play(state, "W").pacman] == (1, 4)
    assert state.maze.distance[state.pacman][state.maze.door] == 2
    assert state.maze.sight[state.pacman] == {state.pacman}


def test_sight_ends_after_25_cells_and_at_corners():
    state = game("P" + "." * 28 + "G", "%" * 5 + "." + "%" * 24, "%" * 30)
    state.ghosts = [Ghost(30), Ghost(25, "E", edible=3), Ghost(26), Ghost(4, lair=1)]
    seen = observe(state)
    assert seen.pills == set(range(1, 26))
    assert seen.ghosts == (Sighting(1, 25, "E", 3),)


def test_ghosts_leave_the_lair_at_10_15_20_and_25_heading_west():
    state = ring("P" + " " * 40 + ".G")
    appeared = []
    for tick, move in enumerate("EW" * 13, 1):
        before, state = state, play(state, move)
        for old, new in zip(before.ghosts, state.ghosts, strict=True):
            if old.lair and not new.lair:
                appeared.append(tick)
                assert new == Ghost(state.maze.door, "W")
    assert appeared == [10, 15, 20, 25]


def test_a_power_pill_turns_the_ghosts_round_and_halves_their_speed():
    state = play(ring("Po      .    G", ghosts=[Ghost(6, "W"), Ghost(13, lair=9)]), "E")
    assert state.ghosts == [Ghost(6, "E", edible=49), Ghost(13, "W", lair=8)]
    assert [play(state, "WEWE"[:ticks]).ghosts[0].cell for ticks in (1, 2, 3, 4)] == [7, 7, 8, 8]


def test_ghosts_pay_double_each_time_until_the_next_power_pill():
    state = play(ring("Po o  .G", ghosts=[Ghost(2) for _ in range(4)]), "EE")
    assert state.score == 50 + 200 + 400 + 800 + 1600
    assert state.events == tuple(ate(ghost) for ghost in range(4))
    assert state.ghosts == [Ghost(7, "W", lair=9)] * 4
    state.ghosts[0] = Ghost(4)
    assert play(state, "EE").score == state.score + 50 + 200


@pytest.mark.parametrize("ghost_cell", [2, 3], ids=["she walks into it", "it walks into her"])
def test_death_resets_positions_and_timers_but_not_pills(ghost_cell):
    start = ring(" P.  .G")
    state = start.copy()
    state.ghosts[0] = Ghost(ghost_cell, "W")
    state = play(state, "E")
    assert (state.lives, state.events, state.life_ticks) == (2, (PILL, DEATH), 0)
    assert (state.pacman, state.heading, state.ghosts, state.pills) == (1, "W", start.ghosts, {5})


def test_two_ghosts_take_one_life_and_the_last_life_ends_the_game():
    state = play(ring("P  .G", ghosts=[Ghost(1), Ghost(2)], lives=1), "E")
    assert (state.lives, state.over, state.score) == (0, True, 0)
    with pytest.raises(IllegalMove, match="over"):
        play(state, "E")


def test_one_extra_life_at_10000():
    state = ring("P... G")
    state.score = 9_980
    assert [play(state, "E" * ticks).lives for ticks in (1, 2, 3)] == [3, 4, 4]


def test_clearing_both_kinds_of_pill_brings_the_next_maze_and_shorter_waits():
    mazes = [Maze("P.o G"), Maze("G ..P")]
    state = play(new_game(mazes, Rules()), "E")
    assert state.level == 0
    state = play(state, "E")
    assert (state.level, state.maze, state.pacman, state.pills) == (1, mazes[1], 4, {2, 3})
    assert state.events == (POWER_PILL, NEW_LEVEL)
    assert [ghost.lair for ghost in state.ghosts] == [9, 13, 18, 22]
    assert play(state, "WW").maze is mazes[0]


def test_times_shrink_for_six_levels():
    assert [Rules().scaled(50, level) for level in range(7)] == [50, 45, 40, 36, 32, 29, 50]


def test_levels_and_the_game_run_out_of_ticks():
    state = play(ring("P  . G", level_ticks=2, game_ticks=5), "EWEW")
    assert (state.level, state.over) == (2, False)
    state = play(state, "E")
    assert (state.over, state.score) == (True, 3 * 800)


def test_a_random_reversal_turns_every_ghost():
    state = play(ring("P       .G", ghosts=[Ghost(4, "E"), Ghost(6, "W")], reversal_chance=1), "E")
    assert state.ghosts == [Ghost(3, "W"), Ghost(7, "E")]


def test_ghosts_turn_back_only_if_the_rules_allow():
    def east(state, index, rng):
        return "E"

    assert play(ring("P    .G", ghosts=[Ghost(4)]), "E", east).ghosts[0].cell == 3
    assert play(ring("P    .G", ghosts=[Ghost(4)], ghosts_turn_back=True), "E", east).ghosts[0].cell == 5
    with pytest.raises(IllegalMove, match=r"Ghost 0 cannot move 'E'.*are S, W"):
        play(game("%%%%%%", "%P  G%", "%%%.%%", "%%%%%%", ghosts=[Ghost(2)]), "E", east)


@pytest.mark.parametrize("move", ["N", "stop", None, ["E"]])
def test_an_illegal_move_names_the_legal_ones(move):
    with pytest.raises(IllegalMove, match="The legal moves are E, W"):
        play(ring("P.G"), [move])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs one P"),
        ("PGG", "needs one G. This one has 2"),
        ("P.G\n%%", "Row 2 has 2 columns"),
        ("P#G", "Row 1, column 2: '#'"),
        ("PG%.%", "Row 1, column 4 cannot be reached"),
    ],
)
def test_a_bad_maze_is_explained(text, message):
    with pytest.raises(MazeError, match=message):
        Maze(text)


def test_an_unknown_maze_lists_the_known_ones():
    with pytest.raises(MazeError, match="'4', 'small'"):
        load_maze("5")
