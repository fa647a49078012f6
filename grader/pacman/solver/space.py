"""Every state of a layout as one array, and the rules as operations on that array.

A *state* is a position at the start of a round. It has three coordinates:

    placement   where the ghosts stand, no two on one cell
    cell        where Pac-Man stands
    food set    the food that is left, as a bit mask less one: the empty set is a win, not a state

A ghost's move changes only the first and Pac-Man's only the other two, so the move tables are far smaller
than the array.
"""

import numpy as np
from numpy.typing import NDArray

from grader.student.pacman.layout import Layout, reachable
from grader.student.pacman.variant import Cell

Values = NDArray[np.float64]  # a win probability for each [placement, cell, food set]
Table = NDArray[np.intp]

WALL = -1  # in place of a cell's number


def region_of(layout: Layout) -> tuple[list[Cell], list[Cell]]:
    """The cells Pac-Man can reach, and the ghosts there. Other ghosts neither catch him nor block these."""
    cells = reachable(layout, [layout.pacman])
    return sorted(cells), [ghost for ghost in layout.ghosts if ghost in cells]


def count_states(layout: Layout) -> int:
    """Count a layout's states: every cell for every actor and every non-empty food set, reachable or not.

    `count_states(layout) <= MAX_STATES` tells at once whether `solve` will take it.
    """
    cells, ghosts = region_of(layout)
    positions: int = len(cells) ** (1 + len(ghosts))
    return positions * ((1 << len(layout.food)) - 1)


class StateSpace:
    """A layout's states and moves. Pac-Man must be able to reach all its food and at least one ghost."""

    def __init__(self, layout: Layout) -> None:
        cells, ghosts = region_of(layout)
        number = {cell: index for index, cell in enumerate(cells)}
        neighbours = _neighbours(layout, number)
        self._ghosts = _Ghosts(neighbours, len(ghosts))
        self._pacman = _Pacman(neighbours, [number[cell] for cell in sorted(layout.food)])
        self.shape = (self._ghosts.blocked + 1, len(cells), self._pacman.food_sets)
        placement = self._ghosts.placement([number[ghost] for ghost in ghosts])
        self.start = (placement, number[layout.pacman], self._pacman.food_sets - 1)
        self._last_bites = self._find_last_bites()

    def sweep(self, values: Values) -> Values:
        """The values one round earlier: Pac-Man takes his best move and the ghosts move at random."""
        for ghost in reversed(range(self._ghosts.count)):
            values = self._ghosts.mean_over_moves(ghost, values)
        values = self._pacman.max_over_moves(values)
        values.put(self._last_bites, 1)
        self._ghosts.catch(values)
        return values

    def _find_last_bites(self) -> Table:
        """The flat indices of the states in which Pac-Man wins with his next move."""
        wins = np.zeros(self.shape, dtype=bool)
        for food_set, food_cell, beside in self._pacman.last_food:
            unguarded = np.flatnonzero((self._ghosts.cells != food_cell).all(axis=0))
            wins[unguarded[:, None], beside, food_set] = True
        return np.flatnonzero(wins)


def _neighbours(layout: Layout, number: dict[Cell, int]) -> Table:
    """[move, cell]: the cell it leads to, or WALL."""
    exits = [layout.exits[cell] for cell in number]
    return np.array(
        [[number[ways[move]] if move in ways else WALL for ways in exits] for move in layout.variant.steps]
    )


class _Ghosts:
    """Numbers the placements. An illegal move leads to one more, `blocked`, whose values are always 0."""

    def __init__(self, neighbours: Table, count: int) -> None:
        cell_count = neighbours.shape[1]
        cells = np.indices((cell_count,) * count).reshape(count, -1)
        apart = np.diff(np.sort(cells, axis=0), axis=0).all(axis=0)
        self.count = count
        self.cells: Table = cells[:, apart]  # [ghost, placement]
        self.blocked: int = self.cells.shape[1]
        self._placements = np.arange(self.blocked)
        # Each axis has a spare last entry for WALL to land on.
        self._placement_at = np.full((cell_count + 1,) * count, self.blocked)
        self._placement_at[tuple(self.cells)] = self._placements
        self._moves = [self._moves_of(ghost, neighbours) for ghost in range(count)]
        self._chances = [1 / (moves != self.blocked).sum(axis=0).clip(min=1) for moves in self._moves]

    def placement(self, cells: list[int]) -> int:
        return int(self._placement_at[tuple(cells)])

    def mean_over_moves(self, ghost: int, values: Values) -> Values:
        first, *others = self._moves[ghost]
        mean: Values = values.take(first, axis=0)
        for move in others:
            mean += values.take(move, axis=0)
        mean *= self._chances[ghost][:, None, None]
        mean[self._placements, self.cells[ghost]] = 0  # it had caught Pac-Man, so it does not move on
        return mean

    def catch(self, values: Values) -> None:
        """Sets to 0 every state in which Pac-Man shares a cell with a ghost."""
        values[self._placements, self.cells] = 0

    def _moves_of(self, ghost: int, neighbours: Table) -> Table:
        """[move, placement]: the placement it leads to. A stuck ghost's one move leads back."""
        cells = list(self.cells)
        cells[ghost] = neighbours[:, cells[ghost]]
        moves = self._placement_at[tuple(cells)]
        stuck = (moves == self.blocked).all(axis=0)
        moves[0, stuck] = self._placements[stuck]
        return np.pad(moves, [(0, 0), (0, 1)], constant_values=self.blocked)


class _Pacman:
    def __init__(self, neighbours: Table, food_cells: list[int]) -> None:
        self.food_sets = (1 << len(food_cells)) - 1
        # A move into a wall repeats a legal one, which leaves the maximum as it is.
        targets = np.where(neighbours == WALL, neighbours.max(axis=0), neighbours)
        # For each food: the food set that holds it alone, its cell, and the cells beside it.
        self.last_food = [((1 << i) - 1, cell, targets[:, cell]) for i, cell in enumerate(food_cells)]
        self._moves = self._moves_to(targets, food_cells)

    def max_over_moves(self, values: Values) -> Values:
        rows = values.reshape(len(values), -1)
        first, *others = self._moves
        best: Values = rows.take(first, axis=1)
        for move in others:
            np.maximum(best, rows.take(move, axis=1), out=best)
        return best.reshape(values.shape)

    def _moves_to(self, targets: Table, food_cells: list[int]) -> Table:
        """[move, cell and food set]: the cell and food set it leads to, both flattened to one index."""
        bit_at = np.zeros(targets.shape[1], dtype=np.intp)
        bit_at[food_cells] = 1 << np.arange(len(food_cells))
        before = np.arange(1, self.food_sets + 1)
        after = before & ~bit_at[targets][:, :, None]
        # The last food stays: either a ghost guards it, or the sweep overrules this move with a win.
        after = np.where(after == 0, before, after)
        moves: Table = targets[:, :, None] * self.food_sets + after - 1
        return moves.reshape(len(targets), -1)
