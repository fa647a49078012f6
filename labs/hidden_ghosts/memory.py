"""What Pac-Man remembers from tick to tick."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from labs.arcade import DEATH, GHOST_NAMES, NEW_LEVEL, Maze, Observation

Distribution = dict[tuple[int, str], float]  # {(cell, heading): probability}, or empty for "no idea".
Belief = list[Distribution]  # One for each ghost.
BeliefUpdate = Callable[[Maze, Belief, Observation], Belief]


def no_idea() -> Belief:
    return [{} for _ in GHOST_NAMES]


def heat(ghost: Distribution) -> dict[int, float]:
    """{cell: probability}, whatever the heading."""
    cells: dict[int, float] = {}
    for (cell, _), mass in ghost.items():
        cells[cell] = cells.get(cell, 0) + mass
    return cells


def _tidy(belief: Belief) -> Belief:
    """Sorted, and without zeros, so that draws from it do not depend on how it was built."""
    is_four = isinstance(belief, (list, tuple)) and len(belief) == len(GHOST_NAMES)
    if not (is_four and all(isinstance(ghost, dict) for ghost in belief)):
        raise TypeError(f"update_belief must return a list of four dicts, not {repr(belief)[:60]}")
    return [{place: ghost[place] for place in sorted(ghost) if ghost[place]} for ghost in belief]


class Memory:
    def __init__(self, mazes: Sequence[Maze], update_belief: BeliefUpdate | None = None) -> None:
        """Without Problem 1's `update_belief`, the belief stays empty."""
        self.mazes = tuple(mazes)
        self.maze = mazes[0]
        self.pills = self.maze.pills
        self.power_pills = self.maze.power_pills
        self.belief = no_idea()
        self.edible = [0] * len(GHOST_NAMES)  # Each ghost's timer, counted down from its last sighting.
        self._update_belief = update_belief

    def update(self, obs: Observation) -> None:
        """Called once a tick, before the move is chosen."""
        if NEW_LEVEL in obs.events:
            self.maze = self.mazes[obs.level % len(self.mazes)]
            self.pills, self.power_pills = self.maze.pills, self.maze.power_pills
        # By sight, and not by her path: she is never shown on a pill that she ate on the tick of a death.
        visible = self.maze.sight[obs.pacman]
        self.pills -= visible - obs.pills
        self.power_pills -= visible - obs.power_pills
        reset = DEATH in obs.events or NEW_LEVEL in obs.events
        self.edible = [0 if reset else max(ticks - 1, 0) for ticks in self.edible]
        for seen in obs.ghosts:
            self.edible[seen.ghost] = seen.edible
        if self._update_belief:
            self.belief = _tidy(self._update_belief(self.maze, self.belief, obs))
