"""The referee at home. The kit has no ghosts, which are problem 2, so the run is played against yours."""

from __future__ import annotations

import math
from typing import Any

from grader.student.lab import Game, Illegal
from labs.fuzzy.replay import record_transcript


def play(game: Game) -> float:
    answer = game.seat().call("practise")
    score, lines = answer if isinstance(answer, tuple) and len(answer) == 2 else (None, None)
    if not (isinstance(score, float) and math.isfinite(score)):
        raise Illegal("The practice run gave no score. Does your code change the modules in labs?")
    game.replay = lambda: _recording(lines)
    return score


def _recording(lines: Any) -> dict[str, Any] | None:
    """The transcript was written beside the student's code, so it may be anything."""
    if not (isinstance(lines, tuple) and all(isinstance(line, str) for line in lines)):
        return None
    try:
        return record_transcript(lines)
    except ValueError:
        return None
