"""Read, validate and draw a layout (a .prob file)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.student.pacman.variant import CLASSIC, Cell, Variant
from grader.student.text import BadInput, decode_text

UNSEEDED = -1
MOST_SQUARES = 40_000  # such as 200 by 200
_MOST_BYTES = 500_000  # room for those squares in any encoding


class LayoutError(BadInput):
    """A layout that cannot be played. The message names the file, the place and the cause."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A board before the first move. Compared by identity, which keeps states cheap to hash."""

    seed: int
    rows: tuple[str, ...]
    pacman: Cell
    ghosts: tuple[Cell, ...]  # in turn order
    food: frozenset[Cell]
    variant: Variant = CLASSIC

    @cached_property
    def exits(self) -> dict[Cell, dict[str, Cell]]:
        """For each cell that is not a wall: where each move that no wall blocks leads, alphabetically."""
        floor = {cell: mark for cell, mark in marks_on(self.rows).items() if mark != self.variant.wall}
        neighbours = self.variant.neighbours
        return {cell: {move: end for move, end in neighbours(cell).items() if end in floor} for cell in floor}

    @cached_property
    def text(self) -> str:
        """The file as student code gets it: LF line ends, no trailing spaces, no final newline."""
        return "\n".join((self.variant.seed_line(self.seed), *self.rows))

    @cached_property
    def actors(self) -> str:
        """The names of those on the board, in turn order."""
        return self.variant.actors[: len(self.ghosts) + 1]

    def draw(self, pacman: Cell, ghosts: Sequence[Cell], food: Iterable[Cell]) -> str:
        """Draw the board with everyone, and the food, at these cells."""
        wall = self.variant.wall
        grid = [[mark if mark == wall else " " for mark in row] for row in self.rows]
        for r, c in food:
            grid[r][c] = self.variant.food
        for name, (r, c) in zip(self.variant.actors, (pacman, *ghosts)):
            grid[r][c] = name
        return "\n".join(map("".join, grid))

    def under(self, variant: Variant) -> Layout:
        """The same board, written and played by another variant."""
        old, new = (each.wall + each.food + each.actors for each in (self.variant, variant))
        rows = tuple(row.translate(str.maketrans(old, new)) for row in self.rows)
        return self if variant == self.variant else replace(self, rows=rows, variant=variant)


def marks_on(rows: Iterable[str]) -> dict[Cell, str]:
    return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def read_layout(path: str, variant: Variant = CLASSIC) -> Layout:
    """Read a .prob file, as in read_layout("test_cases/p1/1.prob"). Raises LayoutError for a bad one."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise LayoutError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise _too_large(path, f"the file is over {_MOST_BYTES // 1000} kB")
    return parse_layout(decode_text(data), path, variant)


def _too_large(source: str, size: str) -> LayoutError:
    return LayoutError(f"{source}: {size}; a layout may have at most {MOST_SQUARES:,} squares")


def layout_of(rows: Iterable[str], seed: int = UNSEEDED) -> Layout:
    """From rows in the classic symbols, in which the grader's own boards are written."""
    return parse_layout("\n".join((CLASSIC.seed_line(seed), *rows)))


def parse_layout(text: str, source: str = "layout", variant: Variant = CLASSIC) -> Layout:
    """Read a layout, ignoring blank lines and trailing spaces. Raises LayoutError if it cannot be played.

    For example: parse_layout("seed: 1\\n%%%%%\\n%P.W%\\n%%%%%").food == {(1, 2)}
    """
    lines = _numbered_lines(text)
    if not lines:
        raise LayoutError(f"{source}: the file is empty")
    seed = variant.read_seed(lines[0][1])
    if seed is None:
        wanted, found = variant.seed_line("N"), lines[0][1][:40]
        raise LayoutError(f"{locate(text, source)}: expected {wanted!r}, found {found!r}")
    if len(lines) == 1:
        raise LayoutError(f"{locate(text, source)}: no board follows this line")
    rows = tuple(line for _, line in lines[1:])
    if (squares := sum(map(len, rows))) > MOST_SQUARES:
        raise _too_large(source, f"the board has {squares:,} squares")
    marks = marks_on(rows)
    for cell, cause in _wrong_marks(marks, variant):
        raise LayoutError(f"{locate(text, source, cell)}: {cause}")
    cells = {mark: cell for cell, mark in marks.items()}
    pacman, *ghosts = (cells[name] for name in variant.actors if name in cells)
    food = frozenset(cell for cell, mark in marks.items() if mark == variant.food)
    layout = Layout(seed, rows, pacman, tuple(ghosts), food, variant)
    for cell in sorted(reachable(layout, [pacman, *ghosts])):
        if not all(each in marks for each in variant.neighbours(cell).values()):
            raise LayoutError(f"{locate(text, source, cell)}: a hole in the outer wall")
    if not layout.exits[pacman]:
        raise LayoutError(f"{locate(text, source, pacman)}: Pac-Man is walled in and has no move")
    return layout


def _wrong_marks(marks: Mapping[Cell, str], variant: Variant) -> Iterator[tuple[Cell, str]]:
    """What is on the board and should not be, and then what is missing."""
    known = variant.wall + variant.actors + variant.food
    seen: dict[str, Cell] = {}
    for cell, mark in marks.items():
        if mark in seen and mark in variant.actors:
            yield cell, f"a second {mark}"
        if mark not in f"{known} ":
            yield cell, f"unknown character {mark!r}; use {' '.join(known)} and spaces"
        seen[mark] = cell
    for earlier, later in zip(variant.ghosts, variant.ghosts[1:]):
        if later in seen and earlier not in seen:
            yield seen[later], f"ghost {later} without ghost {earlier}; add them in alphabetical order"
    for mark, what in ((variant.pacman, "Pac-Man"), (variant.ghosts[0], "ghost"), (variant.food, "food")):
        if mark not in seen:
            yield (0, 0), f"the board that starts here has no {what} ({mark})"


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
