"""Replays with what Pac-Man sees and believes drawn over them, and the cases as feedback shows them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from grader.student.watch.scene import Frame, Layer, Look, Scene
from grader.student.watch.scene_recording import record_scene
from labs.arcade import GHOST_NAMES, Ghost, Observation, State, new_game, observe
from labs.arcade.replay import GHOST_COLOURS, Overlay, ending, frame, frames, scene
from labs.hidden_ghosts.game import RULES
from labs.hidden_ghosts.glue import Case, remembered, settings_of
from labs.hidden_ghosts.memory import Memory, heat

SIGHT = Layer("Sight", "yellow")
BELIEFS = [Layer(f"Belief {name}", colour) for name, colour in GHOST_COLOURS.items()]
FAINTEST = 0.01  # Less would not show, and would make a recording several times as large.
_LEGENDS = {
    SIGHT: {"what she sees": Look("square", SIGHT.colour)},
    BELIEFS[0]: {"where W may be: brighter is more likely": Look("square", BELIEFS[0].colour)},
}
_FAINT = {"faint: out of her sight": Look("ghost", "grey")}


def scene_with(layers: Sequence[Layer], has_faint: bool = False) -> Scene:
    legend = {text: look for layer in layers for text, look in _LEGENDS.get(layer, {}).items()}
    return scene(layers, "Hidden ghosts", {**_FAINT, **legend} if has_faint else legend)


def record_game(states: Sequence[State], beliefs: Sequence[object]) -> dict[str, Any]:
    """The real game, with unseen ghosts drawn faintly. `beliefs` goes with the states, while it lasts."""
    overlays = [_overlay(state, heats) for state, heats in zip_longest(states, beliefs)]
    layers = [SIGHT, *BELIEFS] if any(beliefs) else [SIGHT]
    return record_scene(
        scene_with(layers, has_faint=True), frames(states, overlays), ending=ending(states[-1])
    )


def _overlay(state: State, heats: object) -> Overlay:
    """`heats` comes from the student, so all but a {cell: probability} for each ghost is left out."""
    shading: dict[str, Any] = {SIGHT.name: state.maze.sight[state.pacman]}
    for layer, cells in zip(BELIEFS, heats if isinstance(heats, (list, tuple)) else ()):
        shading[layer.name] = {
            cell: min(mass, 1)
            for cell, mass in (cells.items() if isinstance(cells, dict) else ())
            if isinstance(cell, int) and cell in state.maze.cells
            if isinstance(mass, (int, float)) and mass >= FAINTEST
        }
    seen = {sighting.ghost for sighting in observe(state).ghosts}
    return Overlay(shading, faint=[index for index in range(len(state.ghosts)) if index not in seen])


def record_beliefs(case: Case, beliefs: Any) -> dict[str, Any]:
    steps = [
        _step(obs, memory, [heat(ghost) for ghost in beliefs[f"tick {obs.tick}"].values()])
        for obs, memory in remembered(case)
    ]
    return record_scene(replace(scene_with([SIGHT, *BELIEFS]), unit="step"), steps)


def record_moves(case: Case, moves: Any) -> dict[str, Any]:
    steps = [
        _step(obs, memory, ())._replace(caption=f"The agent would move {move}")
        for (obs, memory), (_, move) in zip(remembered(case), moves.items())
    ]
    return record_scene(scene_with([SIGHT]), steps)


def _step(obs: Observation, memory: Memory, heats: object) -> Frame:
    picture = as_she_knows_it(obs, memory, heats)
    return picture._replace(status={"Game tick": obs.tick, **picture.status})


def as_she_knows_it(obs: Observation, memory: Memory, heats: object) -> Frame:
    """Made from her observation and memory alone, so it has no ghost that she cannot see."""
    state = new_game([memory.maze], RULES)
    state.pacman, state.heading, state.events = obs.pacman, obs.heading, obs.events
    state.score, state.lives, state.level = obs.score, obs.lives, obs.level
    state.pills, state.power_pills = memory.pills, memory.power_pills
    for seen in obs.ghosts:
        state.ghosts[seen.ghost] = Ghost(seen.cell, seen.heading, seen.edible)
    overlay = _overlay(state, heats)
    picture, unseen = frame(state, overlay), [GHOST_NAMES[index] for index in overlay.faint]
    return picture._replace(pieces=[piece for piece in picture.pieces if piece.name not in unseen])


def show_beliefs(case: Case) -> str:
    """Few enough ticks to list."""
    lines = []
    for obs, memory in remembered(case):
        events = f" after {' and '.join(obs.events)}" if obs.events else ""
        seen = [f"{GHOST_NAMES[each.ghost]} at {(each.cell, each.heading)}" for each in obs.ghosts]
        lines.append(
            f"tick {obs.tick}: on cell {obs.pacman} of maze {memory.maze.name!r}{events}, "
            f"she sees {', '.join(seen) or 'no ghost'}"
        )
    return "\n".join(lines)


def show_guesses(case: Case) -> str:
    _, memory = next(remembered(case))
    ghosts = [
        f"{name}: edible {ticks}, places in the belief {len(belief)}"
        for name, ticks, belief in zip(GHOST_NAMES, memory.edible, case["belief"])
    ]
    return "\n".join([show_beliefs(case), *ghosts, f"rng = Random({case['seed']})"])


def show_moves(case: Case) -> str:
    return (
        f"{len(case['observations'])} ticks on maze {case['mazes'][0]!r}, with adapted={case['adapted']}, "
        f"rng = Random({case['seed']} + obs.tick) and\n{settings_of(case)}"
    )


def record_escape(states: Sequence[State]) -> dict[str, Any]:
    """It starts in the middle of a game, so the page counts steps and shows the tick."""
    steps = [frame(state, Overlay())._replace(status={"Game tick": state.tick}) for state in states]
    return record_scene(
        replace(scene_with([]), unit="step"), steps, ending="Caught" if states[-1].over else ""
    )
