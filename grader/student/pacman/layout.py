"""Read, validate and draw a layout (a .prob file)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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
        wall, steps = self.variant.wall, self.variant.steps.items()
        floor = [(r, c) for r, row in enumerate(self.rows) for c, mark in enumerate(row) if mark != wall]
        known = set(floor)
        return {
            (r, c): {
                move: (r + down, c + right) for move, (down, right) in steps if (r + down, c + right) in known
            }
            for r, c in floor
        }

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


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def read_layout(path: str, variant: Variant = CLASSIC) -> Layout:
    """Read a .prob file. Raises LayoutError if it cannot be read or played."""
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
    """Read a layout, ignoring blank lines and trailing spaces. Raises LayoutError if it cannot be played."""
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

    def refuse(cell: Cell, cause: str) -> LayoutError:
        return LayoutError(f"{locate(text, source, cell)}: {cause}")

    actors: dict[str, Cell] = {}
    food = set()
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            if mark in actors:
                raise refuse((r, c), f"a second {mark}")
            if mark in variant.actors:
                actors[mark] = (r, c)
            elif mark == variant.food:
                food.add((r, c))
            elif mark not in (variant.wall, " "):
                known = " ".join(variant.wall + variant.actors + variant.food)
                raise refuse((r, c), f"unknown character {mark!r}; use {known} and spaces")
    for earlier, later in zip(variant.ghosts, variant.ghosts[1:]):
        if later in actors and earlier not in actors:
            raise refuse(
                actors[later], f"ghost {later} without ghost {earlier}; add them in alphabetical order"
            )
    for is_present, what in (
        (variant.pacman in actors, f"Pac-Man ({variant.pacman})"),
        (variant.ghosts[0] in actors, f"ghost ({variant.ghosts[0]})"),
        (food, f"food ({variant.food})"),
    ):
        if not is_present:
            raise refuse((0, 0), f"the board that starts here has no {what}")

    ghosts = tuple(actors[name] for name in variant.ghosts if name in actors)
    layout = Layout(seed, rows, actors[variant.pacman], ghosts, frozenset(food), variant)
    for r, c in sorted(reachable(layout, actors.values())):
        neighbours = variant.neighbours((r, c)).values()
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
