"""One tick of the game.

In order: Pac-Man moves and eats; the ghosts may all reverse; she meets the ghosts on her cell; each ghost
in turn waits in the lair, or moves, meets her and counts down its edible time; then death and a new level.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from .maze import OPPOSITE, Maze
from .rules import Rules
from .state import DEATH, NEW_LEVEL, PILL, POWER_PILL, START_HEADING, Ghost, State, ate

# policy(state, index, rng) gives the move of one ghost. It sees the tick in progress, and is asked only
# when the ghost has a choice.
GhostPolicy = Callable[[State, int, Random], str]


class IllegalMove(ValueError):
    """A move that the rules do not allow."""


def new_game(mazes: Sequence[Maze], rules: Rules) -> State:
    maze = mazes[0]
    state = State(
        rules, tuple(mazes), maze, maze.start, START_HEADING, [], maze.pills, maze.power_pills, rules.lives
    )
    _take_places(state)
    return state


def step(state: State, move: str, ghost_policy: GhostPolicy, rng: Random) -> State:
    """The state one tick later. The given state does not change."""
    after = state.copy()
    advance(after, move, ghost_policy, rng)
    return after


def advance(state: State, move: str, ghost_policy: GhostPolicy, rng: Random) -> None:
    """Play one tick in place, which spares a playout the copying."""
    if state.over:
        raise IllegalMove("The game is over.")
    try:
        cell = state.pacman = state.maze.neighbours[state.pacman][move]
    except (KeyError, TypeError):
        raise _illegal("Pac-Man", move, state.maze, state.pacman, state.legal_moves()) from None
    rules = state.rules
    state.heading = move
    state.tick += 1
    state.events = ()
    reverse = rules.reversal_chance > 0 and rng.random() < rules.reversal_chance
    if cell in state.pills:
        _eat_pill(state)
    elif cell in state.power_pills:
        _eat_power_pill(state)
        reverse = reverse or rules.power_pill_reverses
    if reverse:
        _reverse_ghosts(state)
    for ghost in state.ghosts:
        if ghost.cell == cell and not ghost.lair:
            _collide(state, ghost)
    _move_ghosts(state, ghost_policy, rng)
    _end_tick(state)


def _eat_pill(state: State) -> None:
    state.pills = state.pills - {state.pacman}  # Never in place: copies of the state share the set.
    state.last_meal = state.tick
    _reward(state, PILL, state.rules.pill_points)


def _eat_power_pill(state: State) -> None:
    state.power_pills = state.power_pills - {state.pacman}
    state.last_meal = state.tick
    state.ghosts_eaten = 0
    _reward(state, POWER_PILL, state.rules.power_pill_points)
    for ghost in state.ghosts:
        if not ghost.lair:
            ghost.edible = state.rules.scaled(state.rules.edible_ticks, state.level)


def _reward(state: State, event: str, points: int) -> None:
    if state.score < state.rules.extra_life_at <= state.score + points:
        state.lives += 1
    state.score += points
    state.events += (event,)


def _reverse_ghosts(state: State) -> None:
    for ghost in state.ghosts:
        if not ghost.lair:
            ghost.heading = OPPOSITE[ghost.heading]


def _move_ghosts(state: State, ghost_policy: GhostPolicy, rng: Random) -> None:
    maze, turn_back = state.maze, state.rules.ghosts_turn_back
    for index, ghost in enumerate(state.ghosts):
        if ghost.lair:
            ghost.lair -= 1
            continue
        if not ghost.edible or ghost.edible % 2:
            # `State.ghost_moves`, written out: this is the innermost loop of every search.
            moves = maze.moves[ghost.cell] if turn_back else maze.onward[ghost.cell][ghost.heading]
            move = moves[0] if len(moves) == 1 else ghost_policy(state, index, rng)
            if move not in moves:
                raise _illegal(f"Ghost {index}", move, maze, ghost.cell, moves)
            ghost.cell = maze.neighbours[ghost.cell][move]
            ghost.heading = move
            if ghost.cell == state.pacman:
                _collide(state, ghost)
        if ghost.edible:
            ghost.edible -= 1


def _collide(state: State, ghost: Ghost) -> None:
    rules = state.rules
    if ghost.edible:
        index = next(index for index, other in enumerate(state.ghosts) if other is ghost)
        _reward(state, ate(index), rules.ghost_points[min(state.ghosts_eaten, len(rules.ghost_points) - 1)])
        state.ghosts_eaten += 1
        ghost.cell, ghost.heading, ghost.edible = state.maze.door, START_HEADING, 0
        ghost.lair = rules.scaled(rules.eaten_ticks, state.level)
    elif DEATH not in state.events:
        state.events += (DEATH,)


def _end_tick(state: State) -> None:
    rules = state.rules
    if DEATH in state.events:
        state.lives -= 1
        if not state.lives:
            state.over = True
            return
        state.life_began = state.last_meal = state.tick
        _take_places(state)
    if state.tick >= rules.game_ticks:
        state.score += rules.life_bonus * state.lives
        state.over = True
    elif not (state.pills or state.power_pills) or state.tick - state.level_began >= rules.level_ticks:
        _begin_next_level(state)


def _begin_next_level(state: State) -> None:
    state.level += 1
    state.level_began = state.tick
    state.maze = state.mazes[state.level % len(state.mazes)]
    state.pills, state.power_pills = state.maze.pills, state.maze.power_pills
    state.events += (NEW_LEVEL,)
    _take_places(state)


def _take_places(state: State) -> None:
    rules, maze = state.rules, state.maze
    state.pacman, state.heading = maze.start, START_HEADING
    state.ghosts = [Ghost(maze.door, lair=rules.scaled(ticks, state.level)) for ticks in rules.lair_ticks]
    state.ghosts_eaten = 0


def _illegal(who: str, move: object, maze: Maze, cell: int, legal: Sequence[str]) -> IllegalMove:
    row, column = maze.position[cell]
    return IllegalMove(
        f"{who} cannot move {move!r} from cell {cell} (row {row}, column {column}). "
        f"The legal moves are {', '.join(legal)}."
    )
