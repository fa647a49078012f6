"""Make boards at random, in the classic symbols."""

import random

from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.variant import CLASSIC, Cell

_STEPS = list(CLASSIC.steps.values())


def random_floor(rng: random.Random, size: int, span: Cell, openness: float) -> list[Cell]:
    """`size` connected cells within `span` rows and columns, or as many as fit.

    An `openness` of 0 gives corridors with no loops; 1 gives rooms.
    """
    floor = [(rng.randrange(span[0]), rng.randrange(span[1]))]
    for _ in range(size * 40):
        if len(floor) == min(size, span[0] * span[1]):
            break
        (r, c), (down, right) = rng.choice(floor), rng.choice(_STEPS)
        cell = r + down, c + right
        if cell not in floor and 0 <= cell[0] < span[0] and 0 <= cell[1] < span[1]:
            touching = sum((cell[0] + down, cell[1] + right) in floor for down, right in _STEPS)
            if touching == 1 or rng.random() < openness:
                floor.append(cell)
    return floor


def populate(rng: random.Random, floor: list[Cell], ghosts: int, food: int, seed: int = -1) -> Layout | None:
    """A walled rectangle round `floor`, with everything placed at random; None if they do not fit."""
    marks = scatter(rng, floor, CLASSIC.actors[: ghosts + 1] + CLASSIC.food * food)
    return layout_of(walled(marks), seed) if marks else None


def scatter(rng: random.Random, floor: list[Cell], pieces: str) -> dict[Cell, str] | None:
    if len(pieces) > len(floor):
        return None
    return dict.fromkeys(floor, " ") | dict(zip(rng.sample(floor, len(pieces)), pieces, strict=True))


def walled(marks: dict[Cell, str]) -> list[str]:
    """The smallest rectangle that holds these cells and a wall all round."""
    rows, columns = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*marks, strict=True))
    return ["".join(marks.get((r, c), CLASSIC.wall) for c in columns) for r in rows]
