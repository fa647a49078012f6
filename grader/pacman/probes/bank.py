"""The stored probes, and the draw from them that a secret makes."""

import random
from dataclasses import dataclass
from pathlib import Path

from grader.pacman.boards import ORIENTATIONS, orient
from grader.student.pacman.checks.probes import Family as Family
from grader.student.pacman.checks.probes import Search as Search
from grader.student.pacman.layout import Layout, layout_of

BANK = Path(__file__).with_name("bank.txt")

_SPARES = 8
_SECONDS_PER_PROBE = 0.5
_SECONDS_PER_STATE = 0.002


@dataclass(frozen=True)
class Probe:
    search: Search
    family: Family
    k: int
    states: int  # that a plain search visits in a whole game
    layout: Layout

    @property
    def cpu_seconds(self) -> float:
        return _SECONDS_PER_PROBE + _SECONDS_PER_STATE * self.states

    def to_line(self) -> str:
        return f"{self.search}|{self.family}|{self.k}|{self.states}|{'/'.join(self.layout.rows)}"


def read_bank() -> list[Probe]:
    lines = [line for line in BANK.read_text(encoding="ascii").splitlines() if not line.startswith("#")]
    return [
        Probe(Search(search), Family(family), int(k), int(states), layout_of(rows.split("/")))
        for search, family, k, states, rows in (line.split("|") for line in lines)
    ]


# How many boards of each family and depth one marking uses.
_DRAW = {
    Search.MINIMAX: {
        (Family.TRAP, 1): 1,
        (Family.TRAP, 2): 2,
        (Family.TRAP, 3): 2,
        (Family.GAMBLE, 2): 2,
        (Family.GAMBLE, 3): 1,
        (Family.LATER_GHOST, 1): 1,
        (Family.LATER_GHOST, 2): 2,
        (Family.LAST_TURN, 2): 2,
        (Family.STUCK_GHOST, 2): 2,
        (Family.POUNCE, 1): 5,
        (Family.HUNT, 3): 3,
        (Family.FAR_PRIZE, 6): 2,
    },
    Search.EXPECTIMAX: {
        (Family.SURE_THING, 2): 1,
        (Family.SURE_THING, 3): 1,
        (Family.LAST_TURN, 1): 4,
        (Family.DARE, 2): 5,
        (Family.STALL, 2): 4,
        (Family.TRAP, 2): 2,
        (Family.TRAP, 3): 2,
        (Family.LATER_GHOST, 2): 3,
        (Family.FAR_PRIZE, 6): 2,
    },
}


def draw_probes(search: Search, most_ghosts: int, rng: random.Random) -> list[tuple[Probe, Probe]]:
    """Draw boards, each with its half-turn, so that no order of breaking ties is right by luck both times."""
    bank = [probe for probe in read_bank() if len(probe.layout.ghosts) <= most_ghosts]
    pairs = []
    for (family, k), count in _DRAW[search].items():
        kind = [probe for probe in bank if (probe.search, probe.family, probe.k) == (search, family, k)]
        for probe in rng.sample(kind, min(count, len(kind))):
            orientation = rng.choice(ORIENTATIONS)
            pairs.append((turned(probe, orientation), turned(probe, orientation ^ 3)))
    return pairs


def spares_for(probes: list[Probe]) -> list[Probe]:
    """For each family that may cycle, some of its boards turned other ways."""
    families = (
        [probe for probe in probes if probe.family == family] for family in Family if family.may_cycle
    )
    return [
        spare
        for some in families
        for spare in [turned(probe, way) for way in (1, 4) for probe in some][:_SPARES]
    ]


def turned(probe: Probe, orientation: int) -> Probe:
    layout = layout_of(orient(probe.layout.rows, orientation))
    return Probe(probe.search, probe.family, probe.k, probe.states, layout)
