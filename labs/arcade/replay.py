"""Pictures of an arcade game, for the replay page. A lab draws over them with an `Overlay`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from grader.student.watch.scene import Frame, Layer, Look, Piece, Scene
from grader.student.watch.scene_recording import record_scene
from labs.arcade import DEATH, GHOST_NAMES, NEW_LEVEL, PILL, POWER_PILL, Maze, State

TITLE = "Arcade Pac-Man"
GHOST_COLOURS = {"W": "red", "X": "pink", "Y": "cyan", "Z": "orange"}
FLASHING_TICKS = 10  # An edible ghost flashes when it has no longer left than this.
_WALL_COLOURS = {"%": "blue", "2": "pink", "3": "cyan", "4": "orange"}  # The mazes, by name.
_TILES = {
    **{symbol: Look("wall", colour) for symbol, colour in _WALL_COLOURS.items()},
    ".": Look("dot", "peach"),
    "o": Look("ball", "peach"),
    "-": Look("door", "pink"),
}
PACMAN = "Pac-Man"  # The name of her piece.
_PACMAN_LOOK = Look("pacman", "yellow")
_LEGEND = {
    PACMAN: _PACMAN_LOOK,
    "ghost": Look("ghost", GHOST_COLOURS["W"], "W"),
    "edible ghost": Look("scared", "blue", "W"),
    "pill": _TILES["."],
    "power pill": _TILES["o"],
}
_CAPTIONS = {PILL: "", POWER_PILL: "ate a power pill", DEATH: "lost a life", NEW_LEVEL: "began a new level"}


class Overlay(NamedTuple):
    """What a lab adds to one picture. Names are those of its layers, and cells are the maze's numbers."""

    shading: Mapping[str, Collection[int] | Mapping[int, float]] = {}  # A flat tint, or a heat per cell.
    notes: Mapping[str, Mapping[int, str]] = {}  # {layer: {ghost's index: its tag}}
    faint: Collection[int] = ()  # The indexes of the ghosts to draw faintly.


def scene(layers: Sequence[Layer] = (), title: str = TITLE, legend: Mapping[str, Look] = {}) -> Scene:
    """`legend` explains what the lab adds."""
    legend = {**_LEGEND, **legend}
    return Scene(_TILES, style="maze", wraps=True, unit="tick", layers=layers, legend=legend, title=title)


def record(
    states: Sequence[State],
    overlays: Iterable[Overlay] = (),
    layers: Sequence[Layer] = (),
    title: str = TITLE,
    legend: Mapping[str, Look] = {},
) -> dict[str, Any]:
    """The recording of a game. Overlays go with the states in order, for as long as they last."""
    return record_scene(scene(layers, title, legend), frames(states, overlays), ending=ending(states[-1]))


def frames(states: Iterable[State], overlays: Iterable[Overlay] = ()) -> list[Frame]:
    remaining = iter(overlays)
    return [frame(state, next(remaining, Overlay())) for state in states]


def frame(state: State, overlay: Overlay) -> Frame:
    position = state.maze.position
    pacman = Piece(PACMAN, position[state.pacman], _PACMAN_LOOK, state.heading)
    happenings = [text for event in state.events if (text := _CAPTIONS.get(event, event))]
    return Frame(
        _tiles(state),
        [pacman, *(_ghost(state, index, overlay) for index in range(len(state.ghosts)))],
        {"Score": state.score, "Lives": state.lives, "Level": state.level + 1},
        caption=f"She {' and '.join(happenings)}" if happenings else "",
        shading={
            layer: {position[cell]: heat for cell, heat in cells.items()}
            if isinstance(cells, Mapping)
            else {position[cell] for cell in cells}
            for layer, cells in overlay.shading.items()
        },
    )


def ending(state: State) -> str:
    if not state.over:
        return ""
    return f"{'Time is up' if state.lives else 'No lives left'}: {state.score:,} points"


def _tiles(state: State) -> list[str]:
    maze = state.maze
    wall = maze.name if maze.name in _WALL_COLOURS else "%"
    grid = [[wall if symbol == "%" else " " for symbol in row] for row in maze.rows]
    for symbol, cells in ((".", state.pills), ("o", state.power_pills)):
        for cell in cells:
            row, column = maze.position[cell]
            grid[row][column] = symbol
    if _has_room_for_lair(maze):
        row, column = maze.position[maze.door]
        grid[row + 1][column - 1 : column + 1] = "--"
        for line in grid[row + 2 : row + 5]:
            line[column - 3 : column + 3] = " " * 6
    return ["".join(line) for line in grid]


def _has_room_for_lair(maze: Maze) -> bool:
    """The lair is no part of the maze. It is drawn hollow if the wall under the door is 8 by 5."""
    row, column = maze.position[maze.door]
    return [line[column - 4 : column + 4] for line in maze.rows[row + 1 : row + 6]] == ["%" * 8] * 5


def _ghost(state: State, index: int, overlay: Overlay) -> Piece:
    ghost, name = state.ghosts[index], GHOST_NAMES[index]
    look = Look("ghost", GHOST_COLOURS[name], name)
    if ghost.edible:
        flash = ghost.edible <= FLASHING_TICKS and ghost.edible % 2
        look = Look("scared", "white" if flash else "blue", name)
    return Piece(
        name,
        _place_in_lair(state.maze, index) if ghost.lair else state.maze.position[ghost.cell],
        look,
        ghost.heading,
        faint=index in overlay.faint,
        notes={layer: tags[index] for layer, tags in overlay.notes.items() if index in tags},
    )


def _place_in_lair(maze: Maze, index: int) -> tuple[float, float]:
    row, column = maze.position[maze.door]
    if _has_room_for_lair(maze):
        return row + 3, column - 2.75 + 1.5 * index
    return min(row + 1.5, maze.height - 1), min(max(column - 1.5 + index, 0), maze.width - 1)
