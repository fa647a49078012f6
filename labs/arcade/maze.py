"""A maze, and the tables that make questions about it cheap.

A cell is a number: the open cells are counted in reading order, from 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

MOVES = ("E", "N", "S", "W")
OPPOSITE = {"E": "W", "N": "S", "S": "N", "W": "E"}
OFFSETS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}
SIGHT_CELLS = 25
SYMBOLS = "%.oPG "
FOLDER = Path(__file__).parent / "mazes"


class MazeError(ValueError):
    """The text is not a maze that can be played."""


class Maze:
    """Read from text: % wall, . pill, o power pill, P Pac-Man's start, G the door of the lair.

    An open cell on an edge leads, through a tunnel, to the open cell on the opposite edge.
    """

    def __init__(self, text: str, name: str = "") -> None:
        self.name = name
        self.rows = _read_rows(text)
        self.height, self.width = len(self.rows), len(self.rows[0])
        self.position = [
            (row, column)
            for row, line in enumerate(self.rows)
            for column, symbol in enumerate(line)
            if symbol != "%"
        ]
        self.cells = range(len(self.position))
        self.cell_at = {position: cell for cell, position in enumerate(self.position)}
        self.pills = self._marked(".")
        self.power_pills = self._marked("o")
        (self.start,) = self._marked("P")
        (self.door,) = self._marked("G")
        self.neighbours = [self._neighbours_of(cell) for cell in self.cells]
        self.moves = [tuple(neighbours) for neighbours in self.neighbours]
        # onward[cell][heading] leaves out turning back, except in a dead end.
        self.onward = [
            {way: tuple(move for move in moves if move != OPPOSITE[way]) or moves for way in MOVES}
            for moves in self.moves
        ]
        self._check_connected()

    def __repr__(self) -> str:
        return f"<Maze {self.name!r}, {self.width}x{self.height}>"

    @cached_property
    def distance(self) -> list[list[int]]:
        """distance[a][b] is the number of moves on a shortest path."""
        return [self._distances_from(cell) for cell in self.cells]

    @cached_property
    def sight(self) -> list[frozenset[int]]:
        """sight[cell] holds the cells that are visible from it, itself included."""
        return [
            frozenset([cell, *(seen for move in MOVES for seen in self._look(cell, move))])
            for cell in self.cells
        ]

    def towards(self, cell: int, target: int, moves: Sequence[str]) -> str:
        """The first of the moves that end nearest to the target."""
        return _first_best(min, self, cell, target, tuple(moves))

    def away_from(self, cell: int, target: int, moves: Sequence[str]) -> str:
        """The first of the moves that end farthest from the target."""
        return _first_best(max, self, cell, target, tuple(moves))

    def _marked(self, symbol: str) -> frozenset[int]:
        return frozenset(
            cell for (row, column), cell in self.cell_at.items() if self.rows[row][column] == symbol
        )

    def _neighbours_of(self, cell: int) -> dict[str, int]:
        row, column = self.position[cell]
        beside = {
            move: ((row + down) % self.height, (column + right) % self.width)
            for move, (down, right) in OFFSETS.items()
        }
        return {move: self.cell_at[position] for move, position in beside.items() if position in self.cell_at}

    def _look(self, cell: int, move: str) -> Iterator[int]:
        (row, column), (down, right) = self.position[cell], OFFSETS[move]
        for steps in range(1, SIGHT_CELLS + 1):
            position = (row + steps * down, column + steps * right)
            if position not in self.cell_at:  # A wall, or the edge: nobody sees through a tunnel.
                return
            yield self.cell_at[position]

    def _distances_from(self, source: int) -> list[int]:
        """Breadth-first search. A cell that cannot be reached keeps -1."""
        distances = [-1] * len(self.cells)
        distances[source] = 0
        queue = [source]
        for cell in queue:
            for neighbour in self.neighbours[cell].values():
                if distances[neighbour] < 0:
                    distances[neighbour] = distances[cell] + 1
                    queue.append(neighbour)
        return distances

    def _check_connected(self) -> None:
        distances = self._distances_from(self.start)
        if -1 in distances:
            row, column = self.position[distances.index(-1)]
            raise MazeError(f"Row {row + 1}, column {column + 1} cannot be reached from P.")


@lru_cache(maxsize=2**15)  # Ghosts ask the same few questions again and again.
def _first_best(best: Callable[..., str], maze: Maze, cell: int, target: int, moves: tuple[str, ...]) -> str:
    distance, neighbours = maze.distance[target], maze.neighbours[cell]
    return best(moves, key=lambda move: distance[neighbours[move]])


def _read_rows(text: str) -> tuple[str, ...]:
    rows = tuple(line for line in text.splitlines() if line)
    for symbol in "PG":
        if text.count(symbol) != 1:
            raise MazeError(f"A maze needs one {symbol}. This one has {text.count(symbol)}.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise MazeError(f"Row {number} has {len(row)} columns, but row 1 has {len(rows[0])}.")
        for column, symbol in enumerate(row, 1):
            if symbol not in SYMBOLS:
                raise MazeError(f"Row {number}, column {column}: {symbol!r} is not one of {SYMBOLS!r}.")
    return rows


@cache
def load_maze(name: str) -> Maze:
    """One of the supplied mazes: "1" to "4", or "small"."""
    names = sorted(path.stem for path in FOLDER.glob("*.txt"))
    if name not in names:
        raise MazeError(f"There is no maze {name!r}. The mazes are {', '.join(map(repr, names))}.")
    return Maze((FOLDER / f"{name}.txt").read_text(encoding="utf-8-sig"), name)
