"""The result of one part of a problem's check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Ending, Outcome

Played = tuple[Layout, Outcome]


@dataclass(frozen=True)
class Part:
    passed: bool
    summary: str  # for the table
    least: float  # the estimate, as a share of the problem's points
    most: float
    details: Sequence[str] = ()


def describe_troubles(games: Sequence[Played], played: int) -> list[str]:
    """For each kind of trouble: how often it came up, and its shortest example."""
    counts = Counter(outcome.trouble[0] for _, outcome in games if outcome.trouble)
    examples: dict[str, str] = {}
    for layout, outcome in sorted(games, key=lambda game: len(game[1].moves)):
        if outcome.trouble:
            code, message = outcome.trouble
            if outcome.ending in (Ending.TIMED_OUT, Ending.FAILED) and counts[code] < played:
                message += "\nOne layout on which this happened:\n" + "\n".join(layout.rows)
            examples.setdefault(code, f"In {counts[code]} of {played} games: {message}")
    return list(examples.values())
