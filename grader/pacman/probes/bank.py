"""The public probes: small boards that each tempt one kind of wrong search, in the order of the ladder."""

from collections import Counter
from functools import cache
from pathlib import Path

from grader.pacman.probes.solving import decision_points
from grader.student.pacman.checks.probes import Family, Search, SolvedProbe
from grader.student.pacman.layout import layout_of
from grader.student.pacman.variant import CLASSIC, Variant

BANK = Path(__file__).with_name("bank.txt")


@cache
def read_bank(search: Search, most_ghosts: int, variant: Variant = CLASSIC) -> list[SolvedProbe]:
    """Each board, and then its half-turn, so that no way of breaking ties is right by luck twice."""
    lines = [line for line in BANK.read_text(encoding="ascii").splitlines() if line.startswith(f"{search}|")]
    probes, on_step = [], Counter[str]()
    for _, step, kind, k, states, board in (line.split("|") for line in lines):
        family = Family(kind)
        for rows in (board,) if family.is_puzzle else (board, board[::-1]):
            on_step[step] += 1
            layout, name = layout_of(rows.split("/")).under(variant), f"{step}.{on_step[step]}"
            if len(layout.ghosts) <= most_ghosts:
                decisions = decision_points(search, family, int(k), layout)
                probes.append(SolvedProbe(search, family, int(k), int(states), layout, decisions, name))
    return probes
