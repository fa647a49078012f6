"""Read a layout file.

Line 1 is `seed: N`. The rest is the board: % is a wall, P is Pac-Man, W X Y Z are ghosts,
a dot is food and a space is empty. Return any data structure you like: it is the `problem`
that your functions in p1.py to p6.py receive. Code that they share can live here too.

Try it:  python parse.py 1 1      (problem 1, case 1)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

# BEGIN SOLUTION
from __future__ import annotations

import random
import re
from collections.abc import Callable

# END SOLUTION
import grader

PACMAN_MOVING_SCORE = -1
EAT_FOOD_SCORE = 10
PACMAN_WIN_SCORE = 500
PACMAN_EATEN_SCORE = -500

# BEGIN SOLUTION
WALL = "%"
FOOD = "."
ACTORS = "PWXYZ"  # in turn order: Pac-Man, then the ghosts
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}  # what each move adds to a cell
SEED_LINE = "seed: {seed}"
MOVE_LINE = "{turn}: {actor} moving {move}"
SCORE_LINE = "score: {score}"
RESULT_LINE = "WIN: {winner}"

# A cell is (row, column). A turn is one actor's move; a round is a turn by everyone.
Cell = tuple[int, int]

PACMAN = 0  # his index in ACTORS
STAY = ""  # what a stuck ghost does
MAX_ROUNDS = 5000


class Maze:
    """The part of the board that never changes."""

    def __init__(self, rows: list[str]) -> None:
        self.rows = rows
        floor = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != WALL}
        steps = sorted(STEPS.items())  # alphabetical, as random play needs
        self.exits = {
            (r, c): {move: (r + dr, c + dc) for move, (dr, dc) in steps if (r + dr, c + dc) in floor}
            for r, c in floor
        }
        self.crowding = sum(rows[r][c] in ACTORS[1:] for r, c in floor) / len(floor)  # ghosts per cell
        self.distances: dict[Cell, dict[Cell, int]] = {}  # those worked out so far

    def around(self, cells: set[Cell]) -> set[Cell]:
        """The cells that are one move from any of these."""
        return {neighbour for cell in cells for neighbour in self.exits[cell].values()}

    def distances_from(self, start: Cell) -> dict[Cell, int]:
        """The steps to each reachable cell, nearest first. By breadth-first search."""
        if start not in self.distances:
            steps = {start: 0}
            queue = [start]
            for cell in queue:
                for neighbour in self.exits[cell].values():
                    if neighbour not in steps:
                        steps[neighbour] = steps[cell] + 1
                        queue.append(neighbour)
            self.distances[start] = steps
        return self.distances[start]

    def steps_to_nearest(self, start: Cell, targets: frozenset[Cell]) -> int:
        """How far the nearest target is. 0 if none can be reached."""
        for cell, steps in self.distances_from(start).items():
            if cell in targets:
                return steps
        return 0


class State:
    """A moment in a game. A move makes a new state, so a search never has to copy or undo."""

    def __init__(self, maze: Maze, cells: tuple[Cell, ...], food: frozenset[Cell], mover: int, score: int):
        self.maze = maze
        self.cells = cells  # where each actor stands, in turn order
        self.food = food
        self.mover = mover  # whose turn it is
        self.score = score
        self.pacman = cells[PACMAN]
        self.ghosts = cells[1:]
        self.winner = "Ghost" if self.pacman in self.ghosts else None if food else "Pacman"

    def moves(self) -> list[str]:
        """The mover's legal moves, in alphabetical order."""
        exits = self.maze.exits[self.cells[self.mover]]
        if self.mover == PACMAN:
            return list(exits)
        return [move for move, cell in exits.items() if cell not in self.ghosts] or [STAY]

    def after(self, move: str) -> State:
        """The state that this move leads to."""
        cells, food, score = list(self.cells), self.food, self.score
        if move != STAY:
            cells[self.mover] = self.maze.exits[cells[self.mover]][move]
        if self.mover == PACMAN:
            score += PACMAN_MOVING_SCORE
        if cells[PACMAN] in cells[1:]:  # tested first: a Pac-Man who is caught does not eat
            score += PACMAN_EATEN_SCORE
        elif cells[PACMAN] in food:
            food = food - {cells[PACMAN]}
            score += EAT_FOOD_SCORE if food else EAT_FOOD_SCORE + PACMAN_WIN_SCORE
        return State(self.maze, tuple(cells), food, (self.mover + 1) % len(cells), score)

    def draw(self) -> str:
        """The board as text. Later marks cover earlier ones, so a ghost hides food and Pac-Man."""
        grid = [[mark if mark == WALL else " " for mark in row] for row in self.maze.rows]
        for r, c in self.food:
            grid[r][c] = FOOD
        for name, (r, c) in zip(ACTORS, self.cells):
            grid[r][c] = name
        return "\n".join("".join(row) for row in grid)


class Problem:
    """What a layout file holds: a seed, and the state in which the game starts."""

    def __init__(self, seed: int, start: State) -> None:
        self.seed = seed
        self.start = start

    def __str__(self) -> str:
        return SEED_LINE.format(seed=self.seed) + "\n" + self.start.draw()


# END SOLUTION


def read_layout_problem(file_path: str) -> Problem:
    # BEGIN SOLUTION
    with open(file_path, encoding="utf-8-sig") as file:
        seed_line, *rows = [line.rstrip() for line in file if line.strip()]
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    cells = tuple(cell for name in ACTORS for cell, mark in marks.items() if mark == name)
    food = frozenset(cell for cell, mark in marks.items() if mark == FOOD)
    seed = int(re.findall(r"-?\d+", seed_line)[-1])
    return Problem(seed, State(Maze(rows), cells, food, mover=PACMAN, score=0))
    # END SOLUTION


# BEGIN SOLUTION
Player = Callable[[State], str]  # looks at a state and names a move


def random_move(state: State) -> str:
    """Pick a legal move at random. Even a forced move uses up a random number; a stuck ghost does not."""
    moves = state.moves()
    return STAY if moves == [STAY] else random.choice(moves)


def play(problem: Problem, pacman: Player, ghosts: Player, stop_on_repeat: bool = False) -> tuple[str, str]:
    """Play one whole game; return its transcript and its winner."""
    if problem.seed != -1:
        random.seed(problem.seed, version=1)
    state = problem.start
    lines = [SEED_LINE.format(seed=problem.seed), "0", state.draw()]
    seen = set()
    for turn in range(1, MAX_ROUNDS * len(state.cells) + 1):
        position = (state.cells, state.food, state.mover)
        if state.winner or (stop_on_repeat and position in seen):
            break
        seen.add(position)
        actor = ACTORS[state.mover]
        move = pacman(state) if state.mover == PACMAN else ghosts(state)
        state = state.after(move)
        move_line = MOVE_LINE.format(turn=turn, actor=actor, move=move)
        lines += [move_line, state.draw(), SCORE_LINE.format(score=state.score)]
    winner = state.winner or "Draw"
    return "\n".join([*lines, RESULT_LINE.format(winner=winner)]), winner


# END SOLUTION

if __name__ == "__main__":
    grader.show_problem(read_layout_problem)
