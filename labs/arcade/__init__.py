"""The arcade game: power pills, edible ghosts, a lair, lives, levels, tunnels and lines of sight."""

from .engine import GhostPolicy, IllegalMove, advance, new_game, step
from .maze import MOVES, OPPOSITE, Maze, MazeError, load_maze
from .rules import Rules
from .sight import Observation, Sighting, observe
from .state import DEATH, GHOST_NAMES, NEW_LEVEL, PILL, POWER_PILL, START_HEADING, Ghost, State, ate

__all__ = [
    "DEATH",
    "GHOST_NAMES",
    "MOVES",
    "NEW_LEVEL",
    "OPPOSITE",
    "PILL",
    "POWER_PILL",
    "START_HEADING",
    "Ghost",
    "GhostPolicy",
    "IllegalMove",
    "Maze",
    "MazeError",
    "Observation",
    "Rules",
    "Sighting",
    "State",
    "advance",
    "ate",
    "load_maze",
    "new_game",
    "observe",
    "step",
]
