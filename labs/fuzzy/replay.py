"""A game for the replay page, with each ghost's current behaviour beside it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from grader.student.watch.scene import Layer, Look
from labs.arcade import State
from labs.arcade.replay import Overlay, record
from labs.fuzzy.game import MAZE, new_game
from labs.fuzzy.transcript import Decision, follow

TITLE = "Fuzzy ghosts"
LAYER = "Behaviour"
LEGEND = {"a ghost's behaviour": Look("text", "white", "ab")}


def record_transcript(lines: Iterable[str], maze: str = MAZE) -> dict[str, Any]:
    states, overlays = [new_game(maze)], [Overlay()]
    for state, decisions in follow(states[0], lines):
        states.append(state)
        overlays.append(tagged(state, decisions))
    return record(states, overlays, [Layer(LAYER)], TITLE, LEGEND)


def tagged(state: State, decisions: Mapping[int, Decision]) -> Overlay:
    """An edible ghost flees even on the ticks on which it is too slow to move."""
    tags = {
        i: decisions[i].behaviour if i in decisions else "shy"
        for i, ghost in enumerate(state.ghosts)
        if not ghost.lair and (i in decisions or ghost.edible)
    }
    return Overlay(notes={LAYER: tags})


def record_trace(case: dict[str, Any], lines: Iterable[str]) -> dict[str, Any]:
    return record_transcript(lines, case["maze"])
