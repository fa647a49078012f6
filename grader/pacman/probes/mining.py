"""Find probes by hill climbing. `python -m grader.pacman.probes.mining` rewrites the bank, always alike."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import islice

from grader.pacman.game.boards import ORIENTATIONS, orient, random_floor, walled
from grader.pacman.probes.bank import BANK, Family, Probe, Search
from grader.pacman.probes.quality import USABLE, Kind, most_states, quality
from grader.student.pacman.layout import Layout, LayoutError, layout_of, reachable
from grader.student.pacman.variant import CLASSIC, Cell

BOARDS_PER_KIND = 6
_SPARES = 2  # found as well, so that the weakest can be dropped
_PATIENCE = 300  # changes tried without a gain, before a climb is over
_TEMPERATURE = 0.1
_MOST_CELLS = 13
# Hunts are too rare to stumble on. Here W must go north, though west is as near as the crow flies.
_A_HUNT = (".  ", "%% ", "P  ", "%% ", "% W")

Marks = dict[Cell, str]  # the cells that are not walls

KINDS = [
    Kind(Search.MINIMAX, Family.TRAP, 1, (1,)),
    Kind(Search.MINIMAX, Family.TRAP, 2, (1,)),
    Kind(Search.MINIMAX, Family.TRAP, 3, (1, 1, 2)),
    Kind(Search.MINIMAX, Family.GAMBLE, 2, (1,)),
    Kind(Search.MINIMAX, Family.GAMBLE, 3, (1,)),
    Kind(Search.MINIMAX, Family.LATER_GHOST, 1, (2, 3, 4)),
    Kind(Search.MINIMAX, Family.LATER_GHOST, 2, (2, 3)),
    Kind(Search.MINIMAX, Family.POUNCE, 1, (1, 2, 3)),
    Kind(Search.MINIMAX, Family.HUNT, 3, (1,)),
    Kind(Search.MINIMAX, Family.FAR_PRIZE, 6, (1,)),
    Kind(Search.EXPECTIMAX, Family.SURE_THING, 2, (1, 2)),
    Kind(Search.EXPECTIMAX, Family.SURE_THING, 3, (1,)),
    Kind(Search.EXPECTIMAX, Family.DARE, 2, (1,)),
    Kind(Search.EXPECTIMAX, Family.TRAP, 2, (1,)),
    Kind(Search.EXPECTIMAX, Family.TRAP, 2, (2, 3)),
    Kind(Search.EXPECTIMAX, Family.TRAP, 3, (1,)),
    Kind(Search.EXPECTIMAX, Family.LATER_GHOST, 2, (2, 3)),
    Kind(Search.EXPECTIMAX, Family.FAR_PRIZE, 6, (1,)),
    Kind(Search.MINIMAX, Family.LAST_TURN, 2, (2, 3)),
    Kind(Search.MINIMAX, Family.STUCK_GHOST, 2, (2, 3)),
    Kind(Search.EXPECTIMAX, Family.LAST_TURN, 1, (1, 2, 3)),
    Kind(Search.EXPECTIMAX, Family.STALL, 2, (1, 2)),
    *(Kind(search, Family.QUICK_WIN, k, (1,)) for search in Search for k in (1, 2)),
    Kind(Search.EXPECTIMAX, Family.STUCK_GHOST, 2, (2, 3)),
]


def mine(kind: Kind) -> Iterator[tuple[float, Probe]]:
    """Distinct probes and their quality, without end."""
    rng = random.Random(f"{kind.search} {kind.family} {kind.k} {kind.ghosts}")
    seen = set()
    while True:
        height, marks = _climb(kind, rng)
        if height >= USABLE and (layout := _layout(kind, marks)):
            shape = min(tuple(orient(layout.rows, orientation)) for orientation in ORIENTATIONS)
            if shape not in seen:
                seen.add(shape)
                yield height, Probe(kind.search, kind.family, kind.k, most_states(kind, layout), layout)


def _climb(kind: Kind, rng: random.Random) -> tuple[float, Marks]:
    actors = (
        CLASSIC.pacman if kind.family == Family.FAR_PRIZE else CLASSIC.actors[: rng.choice(kind.ghosts) + 1]
    )
    floor = random_floor(rng, rng.randint(8, 12), (4, 5), rng.random())
    pieces = actors + "." * rng.randint(1, 3)
    marks = dict.fromkeys(floor, " ") | dict(zip(rng.sample(floor, len(floor)), pieces, strict=False))
    if kind.family == Family.HUNT:
        marks = {(r, c): mark for r, row in enumerate(_A_HUNT) for c, mark in enumerate(row) if mark != "%"}
    best, height, tries = (0.0, marks), 0.0, 0
    while tries < _PATIENCE and height < USABLE + 1:
        changed = _change(_change(marks, rng), rng) if rng.random() < 0.5 else _change(marks, rng)
        layout = _layout(kind, changed)
        if not layout or changed == marks:
            continue
        tries += 1
        new_height = quality(kind, layout)
        if new_height >= height - rng.expovariate(1 / _TEMPERATURE):  # a little downhill is allowed
            height, marks = new_height, changed
        if height > best[0]:
            best, tries = (height, marks), 0
    return best


def _change(marks: Marks, rng: random.Random) -> Marks:
    """Swap two cells, or make one of them wall, floor or food."""
    marks = dict(marks)
    cell, other = rng.sample(sorted(marks), 2)
    match rng.choice(("swap", "dig", "fill", "food")):
        case "swap":
            marks[cell], marks[other] = marks[other], marks[cell]
        case "dig" if len(marks) < _MOST_CELLS:
            marks.setdefault(rng.choice(list(CLASSIC.neighbours(cell).values())), " ")
        case "fill" if marks[cell] in " ." and len(marks) > 4:
            del marks[cell]
        case "food" if marks[cell] in " .":
            marks[cell] = " " if marks[cell] == "." else "."
    return marks


def _layout(kind: Kind, marks: Marks) -> Layout | None:
    """None unless the board is playable and in one piece."""
    rows = walled(marks)
    if kind.family == Family.FAR_PRIZE:  # in a pen of its own, the ghost adds nothing to the search
        rows = [row.ljust(max(4, len(rows[0])), "%") for row in (*rows, "%W ", "")]
    with suppress(LayoutError):
        layout = layout_of(rows)
        if len(reachable(layout, [layout.pacman])) == len(marks):
            return layout
    return None


def _best_probes(kind: Kind) -> list[str]:
    found = sorted(islice(mine(kind), BOARDS_PER_KIND + _SPARES), key=lambda pair: -pair[0])
    print(kind.search, kind.family, kind.k, "done", flush=True)
    return [probe.to_line() for _, probe in found[:BOARDS_PER_KIND]]


def main() -> None:
    lines = ["# Written by `python -m grader.pacman.probes.mining`: search|family|k|states|board"]
    with ProcessPoolExecutor() as pool:
        lines += [line for some in pool.map(_best_probes, KINDS) for line in some]
    BANK.write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
