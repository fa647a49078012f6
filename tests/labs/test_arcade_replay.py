from random import Random

import pytest

from grader.student.watch.scene import Layer
from grader.student.watch.scene_recording import read_frames
from labs.arcade import Ghost, Maze, Rules, load_maze, new_game, step
from labs.arcade.replay import Overlay, frame, record


def wander(state, index, rng):
    return rng.choice(state.ghost_moves(index))


def random_game(maze, ticks):
    rng, states = Random(1), [new_game([maze], Rules(game_ticks=ticks))]
    while not states[-1].over:
        states.append(step(states[-1], rng.choice(states[-1].legal_moves()), wander, rng))
    return states


@pytest.mark.parametrize("name", ["1", "2", "3", "4", "small"])
def test_each_picture_shows_her_the_pills_and_the_score(name):
    maze = load_maze(name)
    states = random_game(maze, ticks=40)
    pictures = read_frames(record(states))
    assert len(pictures) == len(states)
    for state, picture in zip(states, pictures.values(), strict=True):
        pills = {(r, c) for r, row in enumerate(picture.tiles) for c, tile in enumerate(row) if tile == "."}
        assert pills == {maze.position[cell] for cell in state.pills}
        assert tuple(picture.pieces[0].cell) == maze.position[state.pacman]
        assert str(picture.status["Score"]) == str(state.score)


@pytest.mark.parametrize("maze", [load_maze("1"), load_maze("small"), Maze("G.P")])
def test_waiting_ghosts_are_drawn_on_the_board(maze):
    for piece in frame(new_game([maze], Rules()), Overlay()).pieces:
        assert 0 <= piece.cell[0] < maze.height and 0 <= piece.cell[1] < maze.width


def test_an_edible_ghost_is_blue_and_flashes_near_the_end():
    state = new_game([load_maze("small")], Rules())
    state.ghosts = [Ghost(0, edible=ticks) for ticks in (0, 31, 3, 2)]
    colours = [piece.look.colour for piece in frame(state, Overlay()).pieces[1:]]
    assert colours == ["red", "blue", "white", "blue"]


def test_an_overlay_is_drawn_on_its_own_picture_only():
    states = random_game(load_maze("small"), ticks=2)
    overlay = Overlay(shading={"Sight": {0, 1}, "Belief": {2: 1.0}}, notes={"Belief": {1: "lost"}}, faint=[1])
    pictures = read_frames(record(states, [overlay], [Layer("Sight"), Layer("Belief")]))
    assert set(pictures[0].shading["Sight"]) == {(1, 1), (1, 2)}
    assert set(pictures[0].shading["Belief"]) == {(1, 3)}
    assert [(piece.name, piece.notes) for piece in pictures[0].pieces if piece.faint] == [
        ("X", {"Belief": "lost"})
    ]
    assert not any(pictures[1].shading.values())
