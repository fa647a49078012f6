"""Everything that is true of a game at one tick."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .maze import Maze
from .rules import Rules

GHOST_NAMES = "WXYZ"
START_HEADING = "W"

# The events of a tick. See also `ate`.
PILL = "pill"
POWER_PILL = "power pill"
DEATH = "death"
NEW_LEVEL = "new level"


def ate(ghost: int) -> str:
    """The event of eating that ghost."""
    return f"ate {GHOST_NAMES[ghost]}"


@dataclass
class Ghost:
    cell: int
    heading: str = START_HEADING
    edible: int = 0  # Ticks for which it can still be eaten.
    lair: int = 0  # Ticks until it appears at the door. Until then it is off the board.

    @property
    def dangerous(self) -> bool:
        return not self.edible and not self.lair


@dataclass
class State:
    rules: Rules
    mazes: tuple[Maze, ...]  # They are played in turn.
    maze: Maze
    pacman: int
    heading: str
    ghosts: list[Ghost]
    pills: frozenset[int]
    power_pills: frozenset[int]
    lives: int
    score: int = 0
    level: int = 0
    tick: int = 0
    events: tuple[str, ...] = ()  # Of the last tick.
    over: bool = False
    ghosts_eaten: int = 0  # Since the last power pill.
    level_began: int = 0
    life_began: int = 0
    last_meal: int = 0  # The tick of the last pill of either kind, or of the start of this life.

    @property
    def life_ticks(self) -> int:
        return self.tick - self.life_began

    @property
    def ticks_since_pill(self) -> int:
        return self.tick - self.last_meal

    def legal_moves(self) -> tuple[str, ...]:
        return self.maze.moves[self.pacman]

    def ghost_moves(self, index: int) -> tuple[str, ...]:
        ghost = self.ghosts[index]
        if self.rules.ghosts_turn_back:
            return self.maze.moves[ghost.cell]
        return self.maze.onward[ghost.cell][ghost.heading]

    def copy(self) -> State:
        """A state that can be changed without changing this one."""
        # Field by field: `dataclasses.replace` and `copy.copy` take several times as long.
        return State(
            self.rules,
            self.mazes,
            self.maze,
            self.pacman,
            self.heading,
            [Ghost(ghost.cell, ghost.heading, ghost.edible, ghost.lair) for ghost in self.ghosts],
            self.pills,
            self.power_pills,
            self.lives,
            self.score,
            self.level,
            self.tick,
            self.events,
            self.over,
            self.ghosts_eaten,
            self.level_began,
            self.life_began,
            self.last_meal,
        )

    def to_data(self) -> dict[str, Any]:
        """The state as JSON can carry it, without the rules and the mazes."""
        data = {name: value for name, value in vars(self).items() if name not in ("rules", "mazes", "maze")}
        return {
            **data,
            "ghosts": [[ghost.cell, ghost.heading, ghost.edible, ghost.lair] for ghost in self.ghosts],
            "pills": sorted(self.pills),
            "power_pills": sorted(self.power_pills),
            "events": list(self.events),
        }

    @staticmethod
    def from_data(data: dict[str, Any], mazes: Sequence[Maze], rules: Rules) -> State:
        fields = {
            **data,
            "ghosts": [Ghost(*ghost) for ghost in data["ghosts"]],
            "pills": frozenset(data["pills"]),
            "power_pills": frozenset(data["power_pills"]),
            "events": tuple(data["events"]),
        }
        return State(rules, tuple(mazes), mazes[data["level"] % len(mazes)], **fields)
