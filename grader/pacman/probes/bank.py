"""The public probes: small boards that each tempt one kind of wrong search, in the order of the ladder."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from grader.pacman.game.boards import orient
from grader.student.pacman.checks.probes import Family as Family
from grader.student.pacman.checks.probes import Search as Search
from grader.student.pacman.layout import Layout, layout_of

BANK = Path(__file__).with_name("bank.txt")

_AS_STORED, _HALF_TURN = 0, 3
_SECONDS_PER_PROBE = 0.5
_SECONDS_PER_STATE = 0.002


@dataclass(frozen=True)
class Probe:
    search: Search
    family: Family
    k: int
    states: int  # that a plain search visits in a whole game
    layout: Layout
    name: str = ""

    @property
    def cpu_seconds(self) -> float:
        return _SECONDS_PER_PROBE + _SECONDS_PER_STATE * self.states


def read_bank(search: Search, most_ghosts: int) -> list[Probe]:
    """Each board, and then its half-turn, so that no way of breaking ties is right by luck twice."""
    lines = [line for line in BANK.read_text(encoding="ascii").splitlines() if line.startswith(f"{search}|")]
    probes, on_step = [], Counter[str]()
    for _, step, family, k, states, rows in (line.split("|") for line in lines):
        for way in (_AS_STORED,) if Family(family).is_puzzle else (_AS_STORED, _HALF_TURN):
            on_step[step] += 1
            layout = layout_of(orient(rows.split("/"), way))
            probes.append(
                Probe(search, Family(family), int(k), int(states), layout, f"{step}.{on_step[step]}")
            )
    return [probe for probe in probes if len(probe.layout.ghosts) <= most_ghosts]
