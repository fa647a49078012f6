"""The arcade mazes are drawn to the measure of the competition's. Read here without the engine."""

from pathlib import Path

import pytest

MAZES = Path(__file__).parents[2] / "labs" / "arcade" / "mazes"
FULL_SIZE = ["1", "2", "3", "4"]


class Drawing:
    def __init__(self, name):
        self.text = (MAZES / f"{name}.txt").read_text()
        self.rows = self.text.splitlines()
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.open = self.cells(" .oPG")

    def cells(self, symbols):
        return {
            (x, y) for y, row in enumerate(self.rows) for x, symbol in enumerate(row) if symbol in symbols
        }

    def neighbours(self, x, y):
        return {((x + 1) % self.width, y), ((x - 1) % self.width, y), (x, y + 1), (x, y - 1)} & self.open


@pytest.fixture(params=[*FULL_SIZE, "small"])
def maze(request):
    return Drawing(request.param)


@pytest.mark.parametrize("name", FULL_SIZE)
def test_a_full_size_maze_has_the_measures_of_the_competition(name):
    maze = Drawing(name)
    assert (maze.width, maze.height) == (28, 31)
    assert 300 <= len(maze.open) <= 330
    assert 220 <= len(maze.cells(".")) <= 240
    assert 36 <= sum(len(maze.neighbours(*cell)) > 2 for cell in maze.open) <= 44


def test_the_small_maze_is_15_by_11():
    maze = Drawing("small")
    assert (maze.width, maze.height) == (15, 11)


def test_no_two_mazes_have_the_same_walls():
    assert len({frozenset(Drawing(name).open) for name in FULL_SIZE}) == 4


def test_rows_are_whole_even_if_an_editor_strips_spaces(maze):
    assert {len(row.strip()) for row in maze.rows} == {maze.width}
    assert set(maze.text) <= set("% .oPG\n")


def test_walls_and_pills_are_mirror_symmetric(maze):
    for symbol in "%.o":
        assert maze.cells(symbol) == {(maze.width - 1 - x, y) for x, y in maze.cells(symbol)}


def test_one_power_pill_lies_near_each_corner(maze):
    corners = [(x, y) for x in (1, maze.width - 2) for y in (1, maze.height - 2)]
    assert len(maze.cells("o")) == 4
    for left, top in corners:
        assert any(abs(x - left) + abs(y - top) <= 3 for x, y in maze.cells("o"))


def test_the_border_opens_only_for_one_or_two_tunnels(maze):
    assert set(maze.rows[0] + maze.rows[-1]) == {"%"}
    assert sum(x == 0 for x, _ in maze.open) in (1, 2)


def test_there_are_no_dead_ends(maze):
    assert all(len(maze.neighbours(*cell)) >= 2 for cell in maze.open)


def test_there_are_no_open_areas(maze):
    for x, y in maze.open:
        right = (x + 1) % maze.width
        assert not {(right, y), (x, y + 1), (right, y + 1)} <= maze.open


def test_every_open_cell_can_be_reached(maze):
    reached = frontier = maze.cells("P")
    while frontier:
        frontier = {near for cell in frontier for near in maze.neighbours(*cell)} - reached
        reached |= frontier
    assert reached == maze.open


@pytest.mark.parametrize("symbol", "PG")
def test_the_one_start_and_the_one_door_lead_west(maze, symbol):
    [(x, y)] = maze.cells(symbol)
    assert (x - 1, y) in maze.open
