"""Problem 4: your own agent.

Agent(maze, rng) is made once a game, with the first maze. Each tick, move(obs, model) returns a
legal move. model.memory is already up to date, and model.memory.maze is the maze being played.
The memory is yours to correct. model.sample(rng) determinises it, at most 30 times a tick.
The model has no `actions` or `playout`: to use `search`, wrap it in a class that adds them.

Two thirds of the points are for escapes from tight spots, which need a search. In an escape all four
ghosts are in obs.ghosts, and they move just as in model.step.

Take all your random numbers from `rng`, so that your mark repeats.

Try it:  python p4.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

# BEGIN SOLUTION
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from math import fsum

# END SOLUTION
from random import Random

import grader
from labs.arcade import DEATH, NEW_LEVEL, OPPOSITE, POWER_PILL, Maze, Observation, State, advance, ate
from labs.hidden_ghosts.game import CHASE_CHANCE, RULES, GhostTeam
from labs.hidden_ghosts.memory import Distribution, Memory, no_idea
from labs.hidden_ghosts.simulation import ITERATIONS, Model
from labs.snake.solutions.p2 import search

# BEGIN SOLUTION
NEAR = 5  # cells
THREATENED = 0.3  # with this many dangerous ghosts expected near, she searches
SURROUNDED = 4  # and with this many in sight, however far off
HUNTED = 1.5  # with this many expected near, a power pill is worth going for
TREE_DEPTH, PLAYOUT_DEPTH, EXPLORATION = 8, 20, 210
FIRST_GAP, PLAYOUT_GAP = 1, 2  # moves that end this near a dangerous ghost are not tried
DEATH_POINTS, LEVEL_POINTS, DISCOUNT = -500, 500, 0.95
GUIDE_BONUS = 80  # without it, noise in the search makes her dither
TOO_FAINT = 0.002  # less likely places are dropped, which keeps the belief small


class Tracker:
    """A sharper belief than Problem 1's, from the events and from knowing how the team plays.

    Sight is mutual, so she knows where the ghosts last saw her, and so which way they will turn.
    """

    def __init__(self) -> None:
        self.forget(level=0)

    def forget(self, level: int) -> None:
        self.belief = no_idea()
        self.edible = [0 for _ in self.belief]
        self.lair = [RULES.scaled(ticks, level) for ticks in RULES.lair_ticks]
        self.team = GhostTeam()

    def correct(self, obs: Observation, memory: Memory) -> None:
        """Take in one tick, and put the result in the memory."""
        if obs.tick == 0 or DEATH in obs.events or NEW_LEVEL in obs.events:
            self.forget(obs.level)
        else:
            for ghost in range(len(self.belief)):
                self.follow(ghost, obs, memory)
        for seen in obs.ghosts:
            self.belief[seen.ghost] = {(seen.cell, seen.heading): 1.0}
        self.team.notice(obs.tick, obs.pacman if obs.ghosts else None)
        memory.belief, memory.edible = list(self.belief), list(self.edible)

    def follow(self, ghost: int, obs: Observation, memory: Memory) -> None:
        """Put one ghost through the tick that has just been played."""
        if ate(ghost) in obs.events:
            self.belief[ghost], self.edible[ghost] = {}, 0
            self.lair[ghost] = RULES.scaled(RULES.eaten_ticks, obs.level)
        if self.lair[ghost]:
            self.lair[ghost] -= 1
            if not self.lair[ghost]:
                self.belief[ghost] = {(memory.maze.door, "W"): 1.0}
            return
        places = self.belief[ghost]
        if POWER_PILL in obs.events:
            self.edible[ghost] = RULES.scaled(RULES.edible_ticks, obs.level)
            places = {(cell, OPPOSITE[heading]): mass for (cell, heading), mass in places.items()}
        if not self.edible[ghost] or self.edible[ghost] % 2:
            places = self.moved(places, self.edible[ghost] > 0, memory)
        self.edible[ghost] = max(self.edible[ghost] - 1, 0)
        visible = memory.maze.sight[obs.pacman]
        left = {place: mass for place, mass in places.items() if place[0] not in visible and mass > TOO_FAINT}
        total = fsum(left.values())
        self.belief[ghost] = {place: mass / total for place, mass in left.items()}

    def moved(self, places: Distribution, edible: bool, memory: Memory) -> Distribution:
        maze = memory.maze
        after: Distribution = defaultdict(float)
        for (cell, heading), mass in places.items():
            moves = maze.onward[cell][heading]
            favourite, chance = self.team.plan(maze, cell, moves, edible, memory.power_pills)
            chance = min(chance, CHASE_CHANCE)  # never certain, in case she has it wrong
            for move in moves:
                share = chance * (move == favourite) + (1 - chance) / len(moves)
                after[maze.neighbours[cell][move], move] += mass * share
        return after


class Lookahead:
    """The model for a short search against the real team, in which sooner counts for more than later."""

    def __init__(self, model: Model, first_moves: Sequence[str], tracker: Tracker) -> None:
        self.model, self.first_moves, self.tracker = model, first_moves, tracker

    def sample(self, rng: Random) -> State:
        self.earned, self.team = 0.0, copy(self.tracker.team)  # both last for one iteration
        state = self.model.sample(rng)
        for index, ghost in enumerate(state.ghosts):
            ghost.lair = self.tracker.lair[index]
        return state

    def players(self, state: State) -> Sequence[int]:
        return self.model.players(state)

    def actions(self, state: State, player: int) -> Sequence[str]:
        if state.tick == self.model.obs.tick:
            return self.first_moves
        return state.maze.onward[state.pacman][state.heading]

    def step(self, state: State, joint: tuple[str, ...], rng: Random) -> State:
        score, depth = state.score, state.tick - self.model.obs.tick
        advance(state, joint[0], self.team.move, rng)
        self.team.look(state)
        bonus = DEATH_POINTS * (DEATH in state.events) + LEVEL_POINTS * (NEW_LEVEL in state.events)
        self.earned += (state.score - score + bonus) * DISCOUNT**depth
        return state

    def playout(self, state: State, depth: int, rng: Random) -> list[float]:
        for _ in range(PLAYOUT_DEPTH - depth):
            if state.over:
                break
            self.step(state, (careful_move(state, rng),), rng)
        return [self.earned]


def keeping_clear(maze: Maze, here: int, moves: Sequence[str], ghosts: list[int], gap: int) -> Sequence[str]:
    """The moves that end more than `gap` cells from all those ghosts. Failing that, all the moves."""

    def is_clear(move: str) -> bool:
        distance = maze.distance[maze.neighbours[here][move]]
        return all(distance[ghost] > gap for ghost in ghosts)

    return [move for move in moves if is_clear(move)] or moves


def careful_move(state: State, rng: Random) -> str:
    """Onwards at random, but not towards a ghost that is close."""
    moves = state.maze.onward[state.pacman][state.heading]
    if len(moves) == 1:
        return moves[0]
    ghosts = [ghost.cell for ghost in state.ghosts if ghost.dangerous]
    return rng.choice(keeping_clear(state.maze, state.pacman, moves, ghosts, PLAYOUT_GAP))


def guide_move(here: int, memory: Memory, hunted: bool) -> str:
    """Towards the nearest edible ghost that there is time to reach, or else the nearest pill.

    Power pills are kept for when she is hunted: the hunters are then close enough to eat.
    """
    distance = memory.maze.distance[here]
    prey = []
    for ghost, belief in enumerate(memory.belief):
        if belief and memory.edible[ghost]:
            cell, _ = max(belief, key=lambda place: belief[place])
            if distance[cell] < memory.edible[ghost]:
                prey.append(cell)
    food = (memory.power_pills or memory.pills) if hunted else (memory.pills or memory.power_pills)
    target = min(prey or sorted(food), key=lambda cell: distance[cell])
    return memory.maze.towards(here, target, memory.maze.moves[here])


def threat(here: int, memory: Memory) -> float:
    """The expected number of dangerous ghosts nearby."""
    distance = memory.maze.distance[here]
    dangerous = [belief for ghost, belief in enumerate(memory.belief) if not memory.edible[ghost]]
    return fsum(mass for belief in dangerous for (cell, _), mass in belief.items() if distance[cell] <= NEAR)


def escape(model: Model, tracker: Tracker, guide: str, rng: Random) -> str:
    """The move with the best mean in a search, leaning towards the guide."""
    obs, maze = model.obs, model.memory.maze
    ghosts = [seen.cell for seen in obs.ghosts if not seen.edible]
    moves = keeping_clear(maze, obs.pacman, maze.moves[obs.pacman], ghosts, FIRST_GAP)
    if len(moves) == 1:
        return moves[0]
    root = search(Lookahead(model, moves, tracker), ITERATIONS, rng, EXPLORATION, TREE_DEPTH)[0]
    means = {move: total / visits for move, (visits, total) in root.items()}
    return max(moves, key=lambda move: means[move] + GUIDE_BONUS * (move == guide))


# END SOLUTION
class Agent:
    def __init__(self, maze: Maze, rng: Random) -> None:
        # BEGIN SOLUTION
        self.rng = rng
        self.tracker = Tracker()
        # END SOLUTION

    def move(self, obs: Observation, model: Model) -> str:
        # BEGIN SOLUTION
        self.tracker.correct(obs, model.memory)
        danger = threat(obs.pacman, model.memory)
        guide = guide_move(obs.pacman, model.memory, hunted=danger >= HUNTED)
        is_worth_a_search = danger >= THREATENED or sum(not seen.edible for seen in obs.ghosts) >= SURROUNDED
        return escape(model, self.tracker, guide, self.rng) if is_worth_a_search else guide
        # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
