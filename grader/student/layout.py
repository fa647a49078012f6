"""Read, validate and draw a layout (a .prob file)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.student.text import parse_seed_line, read_text

Cell = tuple[int, int]  # row, column
ACTORS = "PWXYZ"  # in turn order
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}
UNSEEDED = -1


class LayoutError(ValueError):
    """A layout that cannot be played. The message names the file, the place and the cause."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A board before the first move. Compared by identity, which keeps states cheap to hash."""

    seed: int
    rows: tuple[str, ...]
    pacman: Cell
    ghosts: tuple[Cell, ...]  # W first
    food: frozenset[Cell]

    @cached_property
    def exits(self) -> dict[Cell, dict[str, Cell]]:
        """For each cell that is not a wall: where each move that no wall blocks leads, alphabetically."""
        floor = [(r, c) for r, row in enumerate(self.rows) for c, mark in enumerate(row) if mark != "%"]
        known = set(floor)
        return {
            cell: {move: step(cell, move) for move in STEPS if step(cell, move) in known} for cell in floor
        }

    @cached_property
    def text(self) -> str:
        """The file as student code gets it: LF line ends, no trailing spaces, no final newline."""
        return "\n".join((f"seed: {self.seed}", *self.rows))

    def draw(self, pacman: Cell, ghosts: Sequence[Cell], food: Iterable[Cell]) -> str:
        grid = [[mark if mark == "%" else " " for mark in row] for row in self.rows]
        for r, c in food:
            grid[r][c] = "."
        for name, (r, c) in zip(ACTORS, (pacman, *ghosts)):
            grid[r][c] = name
        return "\n".join(map("".join, grid))


def step(cell: Cell, move: str) -> Cell:
    down, right = STEPS[move]
    return cell[0] + down, cell[1] + right


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def read_layout(path: str) -> Layout:
    try:
        return parse_layout(read_text(path), path)
    except OSError as error:
        raise LayoutError(f"{path}: cannot be read: {error.strerror}") from None


def layout_of(rows: Iterable[str], seed: int = UNSEEDED) -> Layout:
    return parse_layout("\n".join((f"seed: {seed}", *rows)))


def parse_layout(text: str, source: str = "layout") -> Layout:
    """Blank lines and trailing spaces are ignored. Raises LayoutError if no game can be played."""
    lines = _numbered_lines(text)
    if not lines:
        raise LayoutError(f"{source}: the file is empty")
    seed = parse_seed_line(lines[0][1])
    if seed is None:
        raise LayoutError(f"{locate(text, source)}: expected 'seed: N', found {lines[0][1][:40]!r}")
    if len(lines) == 1:
        raise LayoutError(f"{locate(text, source)}: no board follows this line")
    rows = tuple(line for _, line in lines[1:])

    def refuse(cell: Cell, cause: str) -> LayoutError:
        return LayoutError(f"{locate(text, source, cell)}: {cause}")

    actors: dict[str, Cell] = {}
    food = set()
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            if mark in actors:
                raise refuse((r, c), f"a second {mark}")
            if mark in ACTORS:
                actors[mark] = (r, c)
            elif mark == ".":
                food.add((r, c))
            elif mark not in "% ":
                raise refuse((r, c), f"unknown character {mark!r}; use % P W X Y Z . and spaces")
    for earlier, later in zip("WXY", "XYZ"):
        if later in actors and earlier not in actors:
            raise refuse(actors[later], f"ghost {later} without ghost {earlier}; use W, WX, WXY or WXYZ")
    for present, what in (("P" in actors, "Pac-Man (P)"), ("W" in actors, "ghost (W)"), (food, "food (.)")):
        if not present:
            raise refuse((0, 0), f"the board that starts here has no {what}")

    ghosts = tuple(actors[name] for name in ACTORS[1:] if name in actors)
    layout = Layout(seed, rows, actors["P"], ghosts, frozenset(food))
    for r, c in sorted(reachable(layout, actors.values())):
        neighbours = (step((r, c), move) for move in STEPS)
        if not all(0 <= row < len(rows) and 0 <= column < len(rows[row]) for row, column in neighbours):
            raise refuse((r, c), "a hole in the outer wall")
    if not layout.exits[layout.pacman]:
        raise refuse(layout.pacman, "Pac-Man is walled in and has no move")
    return layout


def locate(text: str, source: str, cell: Cell = (-1, 0)) -> str:
    """The file, line and column of a cell; by default, of the seed line."""
    return f"{source}, line {_numbered_lines(text)[cell[0] + 1][0]}, column {cell[1] + 1}"


def _numbered_lines(text: str) -> list[tuple[int, str]]:
    return [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def reachable(layout: Layout, starts: Iterable[Cell]) -> set[Cell]:
    """The cells that no wall separates from one of `starts`."""
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        fresh = set(layout.exits[frontier.pop()].values()) - seen
        seen |= fresh
        frontier += fresh
    return seen
