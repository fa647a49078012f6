"""The real game: the arcade engine, cut at 1,000 ticks, against ghosts that tell each other what they see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from labs.arcade import DEATH, NEW_LEVEL, Maze, Observation, Rules, State, load_maze, new_game, observe, step

RULES = Rules(game_ticks=1_000, life_bonus=0)
MAZE_NAMES = ("1", "2", "3", "4")
SIGHTING_TICKS = 12  # How long the team remembers where she was.
POWER_PILL_FEAR = 4  # They flee when she was nearer than this to a power pill.
CHASE_CHANCE = 0.9


def load_mazes(names: Sequence[str] = MAZE_NAMES) -> tuple[Maze, ...]:
    return tuple(load_maze(name) for name in names)


@dataclass
class GhostTeam:
    """The competition's communicating starter team. What one ghost sees, all of them know."""

    target: int | None = None  # Where she was last seen, unless that is forgotten.
    seen_at: int = 0

    def look(self, state: State) -> None:
        """Called between ticks. Sight is mutual: a ghost sees her just when she sees it."""
        if DEATH in state.events or NEW_LEVEL in state.events:
            self.target = None
        visible = state.maze.sight[state.pacman]
        for ghost in state.ghosts:
            if ghost.cell in visible and not ghost.lair:
                return self.notice(state.tick, state.pacman)
        return self.notice(state.tick, None)

    def notice(self, tick: int, seen_on: int | None) -> None:
        if seen_on is not None:
            self.target, self.seen_at = seen_on, tick
        elif tick - self.seen_at >= SIGHTING_TICKS:
            self.target = None

    def plan(
        self, maze: Maze, cell: int, moves: Sequence[str], edible: bool, power_pills: frozenset[int]
    ) -> tuple[str, float]:
        """A ghost's favourite move, and the chance that it takes it instead of turning at random."""
        if self.target is None or len(moves) == 1:
            return moves[0], 0
        if edible or self.target in _feared_cells(maze, frozenset(power_pills)):
            return maze.away_from(cell, self.target, moves), 1
        return maze.towards(cell, self.target, moves), CHASE_CHANCE

    def move(self, state: State, index: int, rng: Random) -> str:
        ghost, moves = state.ghosts[index], state.ghost_moves(index)
        favourite, chance = self.plan(state.maze, ghost.cell, moves, ghost.edible > 0, state.power_pills)
        return favourite if rng.random() < chance else rng.choice(moves)


@cache
def _feared_cells(maze: Maze, power_pills: frozenset[int]) -> frozenset[int]:
    return frozenset(
        cell for pill in power_pills for cell in maze.cells if maze.distance[pill][cell] < POWER_PILL_FEAR
    )


def play(mazes: Sequence[Maze], choose: Callable[[Observation], str], rng: Random) -> Iterator[State]:
    """Every state of one game. The player is given observations and nothing else; `rng` is the ghosts'."""
    state, team = new_game(mazes, RULES), GhostTeam()
    yield state
    while not state.over:
        state = step(state, choose(observe(state)), team.move, rng)
        team.look(state)
        yield state
