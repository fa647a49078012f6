"""The numbers of the game.

The defaults are those of the Ms. Pac-Man vs Ghost Team competition, with times divided by four:
it takes four steps to cross a cell there, and one here.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    pill_points: int = 10
    power_pill_points: int = 50
    ghost_points: tuple[int, ...] = (200, 400, 800, 1600)  # In order, within one power pill.
    lives: int = 3
    extra_life_at: int = 10_000
    lair_ticks: tuple[int, ...] = (10, 15, 20, 25)  # The first wait of each ghost.
    eaten_ticks: int = 10  # The wait in the lair after being eaten.
    edible_ticks: int = 50
    ghosts_turn_back: bool = False
    power_pill_reverses: bool = True
    reversal_chance: float = 0.006  # Per tick, for all the ghosts at once.
    level_ticks: int = 1_000
    game_ticks: int = 6_000
    life_bonus: int = 800  # For each life that is left when the game runs out of ticks.

    def scaled(self, ticks: int, level: int) -> int:
        """Edible and lair times shrink by a tenth each level, and start again every sixth."""
        shrinks = level % 6
        return int(ticks * 9**shrinks // 10**shrinks)  # Whole numbers, so no rounding error loses a tick.
