"""Three players that do not search. Each is a function (obs, memory, rng) -> move."""

from __future__ import annotations

from random import Random

from labs.arcade import Observation
from labs.hidden_ghosts.game import RULES
from labs.hidden_ghosts.memory import Memory

TOO_CLOSE = 5


def random_move(obs: Observation, memory: Memory, rng: Random) -> str:
    """Any move but turning back."""
    return rng.choice(memory.maze.onward[obs.pacman][obs.heading])


def one_junction_move(obs: Observation, memory: Memory, rng: Random) -> str:
    """The move that earns most on the way to the next junction, whatever the ghosts do."""
    points = {move: _points_to_junction(obs.pacman, move, memory) for move in memory.maze.moves[obs.pacman]}
    return rng.choice([move for move in points if points[move] == max(points.values())])


def _points_to_junction(cell: int, move: str, memory: Memory) -> int:
    maze, path = memory.maze, set()
    while (cell := maze.neighbours[cell][move]) not in path:
        path.add(cell)
        move, *other_ways = maze.onward[cell][move]
        if other_ways:
            break
    pills, power_pills = len(path & memory.pills), len(path & memory.power_pills)
    return RULES.pill_points * pills + RULES.power_pill_points * power_pills


def starter_move(obs: Observation, memory: Memory, rng: Random) -> str:
    """The competition's starter: flee a close ghost, else chase an edible one, else seek the nearest pill."""
    maze, here = memory.maze, obs.pacman
    distance, moves = maze.distance[here], maze.moves[here]
    close = [seen.cell for seen in obs.ghosts if not seen.edible and distance[seen.cell] < TOO_CLOSE]
    if close:
        return maze.away_from(here, min(close, key=distance.__getitem__), moves)
    targets = [seen.cell for seen in obs.ghosts if seen.edible] or sorted(memory.pills | memory.power_pills)
    return maze.towards(here, min(targets, key=distance.__getitem__), moves)
