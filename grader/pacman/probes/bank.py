"""The stored probes, and the draw from them that a secret makes."""

import random
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from grader.pacman.game.boards import orient
from grader.student.pacman.checks.probes import Family as Family
from grader.student.pacman.checks.probes import Search as Search
from grader.student.pacman.layout import Layout, layout_of

BANK = Path(__file__).with_name("bank.txt")

_ONE_RULE = (Family.QUICK_WIN, Family.STUCK_GHOST)
_HIDDEN_WAYS = (1, 4, 5)  # with their half-turns, all the orientations but 0 and 3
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


def draw_probes(search: Search, most_ghosts: int, rng: random.Random | None) -> list[Probe]:
    """Turn each board some way, and follow it by its half-turn, so that no tie-break is right by luck twice.

    Without `rng`, gives the kit's probes: half the boards, turned in ways that the marker never uses. The
    kinds take turns, with the simplest first, so that code which runs out of time has met them all.
    """
    by_kind: dict[object, list[Probe]] = {}
    for probe in sorted(read_bank(), key=lambda probe: (probe.family not in _ONE_RULE, probe.k)):
        if probe.search == search and len(probe.layout.ghosts) <= most_ghosts:
            by_kind.setdefault((probe.family, probe.k), []).append(probe)
    boards = [probe for some in list(zip_longest(*by_kind.values()))[:: 1 if rng else 2] for probe in some]
    drawn = []
    for probe in filter(None, boards):
        # A few cheap pounces decide whether the ghosts search at all, so they are played every way.
        ways = rng.sample(_HIDDEN_WAYS, 3 if probe.family == Family.POUNCE else 1) if rng else [0]
        drawn += [turned(probe, way ^ half_turn) for way in ways for half_turn in (0, 3)]
    return drawn


def turned(probe: Probe, orientation: int) -> Probe:
    layout = layout_of(orient(probe.layout.rows, orientation))
    return Probe(probe.search, probe.family, probe.k, probe.states, layout)
