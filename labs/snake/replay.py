"""Snake on the replay page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from grader.student.watch.scene import Frame, Look, Piece, Scene
from grader.student.watch.scene_recording import record_scene
from labs.snake import game
from labs.snake.game import NAMES, State
from labs.snake.glue import Case, position

LOOKS = (Look("snake", "green", "A"), Look("snake", "orange", "B"))
CRASH = Look("cross", "red")
FLOOR = [" " * game.SIZE] * game.SIZE
_TURN = re.compile(r"^\s*\d+: A ([ENSW]) .*, B ([ENSW]) ", re.MULTILINE)


def record(states: Sequence[State], players: Sequence[str]) -> dict[str, Any]:
    """A game from its first position on. `players` says who A and B are."""
    frames = (frame(states[: turn + 1]) for turn in range(len(states)))
    return record_scene(scene(players), frames, ending=ending(states, players))


def scene(players: Sequence[str]) -> Scene:
    legend = {f"{name}: {player}": look for name, player, look in zip(NAMES, players, LOOKS)}
    return Scene(wraps=True, legend={**legend, "crash": CRASH}, title="Two-player snake")


def record_transcript(case: Case, transcript: str) -> dict[str, Any]:
    """The game that the moves in a transcript of problem 1 make."""
    states = [position(case)]
    for moves in _TURN.findall(transcript):
        if not states[-1].result:
            states.append(game.step(states[-1], moves))
    return record(states, ("random", "scripted"))


def frame(states: Sequence[State]) -> Frame:
    """The last of these positions. The others give the tails."""
    *earlier, state = states
    pieces = []
    for player, name in enumerate(NAMES):
        trail = [each.heads[player] for each in reversed(earlier)]
        pieces.append(Piece(name, state.heads[player], LOOKS[player], state.headings[player], trail))
    if state.result:
        crashes = {state.heads[player] for player in (0, 1) if state.result != game.WINS[player]}
        pieces += [Piece(f"crash at {cell}", cell, CRASH) for cell in sorted(crashes)]
    caption = "A goes {}, B goes {}".format(*state.headings) if earlier else ""
    return Frame(FLOOR, pieces, {"Free cells": len(game.CELLS) - len(state.taken)}, caption)


def ending(states: Sequence[State], players: Sequence[str]) -> str:
    last = states[-1]
    if last.result is None:
        return "The game stopped here"
    if last.result == game.DRAW:
        return "Draw: both entered one cell" if last.heads[0] == last.heads[1] else "Draw: both crashed"
    winner = game.WINS.index(last.result)
    return f"{NAMES[winner]} ({players[winner]}) wins"
