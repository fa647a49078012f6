"""What Pac-Man knows of a state when she cannot see round corners."""

from __future__ import annotations

from typing import Any, NamedTuple

from .state import State


class Sighting(NamedTuple):
    ghost: int  # 0 to 3, for W to Z.
    cell: int
    heading: str
    edible: int  # Ticks for which it can still be eaten. At 0 it is dangerous.


class Observation(NamedTuple):
    pacman: int
    heading: str
    score: int
    lives: int
    level: int
    tick: int
    events: tuple[str, ...]  # Of the last tick.
    pills: frozenset[int]  # The visible ones, as below.
    power_pills: frozenset[int]
    ghosts: tuple[Sighting, ...]  # In ghost order.

    def to_data(self) -> list[Any]:
        """The observation as JSON can carry it."""
        *numbers, events, pills, power_pills, ghosts = self
        return [*numbers, list(events), sorted(pills), sorted(power_pills), [list(seen) for seen in ghosts]]

    @staticmethod
    def from_data(data: list[Any]) -> Observation:
        *numbers, events, pills, power_pills, ghosts = data
        sightings = tuple(Sighting(*seen) for seen in ghosts)
        return Observation._make(
            [*numbers, tuple(events), frozenset(pills), frozenset(power_pills), sightings]
        )


def observe(state: State) -> Observation:
    visible = state.maze.sight[state.pacman]
    return Observation(
        state.pacman,
        state.heading,
        state.score,
        state.lives,
        state.level,
        state.tick,
        state.events,
        state.pills & visible,
        state.power_pills & visible,
        tuple(
            Sighting(index, ghost.cell, ghost.heading, ghost.edible)
            for index, ghost in enumerate(state.ghosts)
            if ghost.cell in visible and not ghost.lair
        ),
    )
