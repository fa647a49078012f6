"""Ways to flee without trying a move out. Each is a function from a whole state to a move."""

from __future__ import annotations

from labs.arcade import State

HORIZON = 12  # ticks


def _gap(state: State, cell: int) -> int:
    return min(state.maze.distance[cell][ghost.cell] for ghost in state.ghosts)


def farthest(state: State) -> str:
    """Away from the nearest ghost, then from the next."""
    ends, distance = state.maze.neighbours[state.pacman], state.maze.distance
    return max(ends, key=lambda move: sorted(distance[ends[move]][ghost.cell] for ghost in state.ghosts))


def repelled(state: State) -> str:
    """Pushed by every ghost, by the inverse square of its distance."""
    ends, distance = state.maze.neighbours[state.pacman], state.maze.distance
    return min(ends, key=lambda move: sum((distance[ends[move]][g.cell] + 0.5) ** -2 for g in state.ghosts))


def safest_corridor(state: State) -> str:
    """Into the corridor along which she keeps the longest lead, as far as its junction."""
    maze = state.maze

    def lead(move: str) -> int:
        cells = [maze.neighbours[state.pacman][move]]
        while len(onward := maze.onward[cells[-1]][move]) == 1:
            cells.append(maze.neighbours[cells[-1]][move := onward[0]])
        return min(_gap(state, cell) - ticks for ticks, cell in enumerate(cells))

    return max(state.legal_moves(), key=lead)


def keeps_going(state: State) -> str:
    """The same, but turning back in a corridor only at the last moment."""
    move, *others = state.maze.onward[state.pacman][state.heading]
    is_clear = _gap(state, state.maze.neighbours[state.pacman][move]) > 1
    return move if is_clear and not others else safest_corridor(state)


def most_room(state: State) -> str:
    """Towards the most cells that she reaches before any ghost."""
    ends, distance = state.maze.neighbours[state.pacman], state.maze.distance
    gaps = list(map(min, *(distance[ghost.cell] for ghost in state.ghosts)))

    def room(move: str) -> tuple[int, int]:
        return sum(mine + 1 < gap for mine, gap in zip(distance[ends[move]], gaps)), gaps[ends[move]]

    return max(ends, key=room)


def longest_safe(state: State) -> str:
    """Where she lasts longest if each ghost takes every turning at once, but never turns back."""
    maze, places = state.maze, {(ghost.cell, ghost.heading) for ghost in state.ghosts}
    deadly = []
    for _ in range(HORIZON):
        later = {
            (maze.neighbours[cell][move], move) for cell, way in places for move in maze.onward[cell][way]
        }
        deadly.append({cell for cell, _ in places | later})
        places = later

    def room(move: str) -> tuple[int, int]:
        cells, total = {maze.neighbours[state.pacman][move]}, 0
        for ticks, taken in enumerate(deadly):
            if not (cells := cells - taken):
                return ticks, total
            total += len(cells)
            cells = {beside for cell in cells for beside in maze.neighbours[cell].values()}
        return HORIZON, total

    return max(state.legal_moves(), key=room)


RULES_OF_THUMB = (farthest, repelled, keeps_going, safest_corridor, most_room, longest_safe)  # cheapest first
