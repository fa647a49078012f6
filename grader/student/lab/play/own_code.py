"""The student's code in one game: run as `check` runs it, but timed by the move."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from grader.student.lab.link import LabLink, Stop
from grader.student.runner.lab_calls import Message

# In CPU seconds at marking. The link allows twice as long by the clock.
SEAT_SECONDS = 30.0
MOVE_SECONDS = 2.5
_NOTICED_SECONDS = 0.25  # of thought in a game with a clock; any less could be the machine's doing
_LONG_SECONDS = 1.0  # in a game without one


class OwnCode(LabLink):
    _thought = _slowest = 0.0  # seconds since the last frame, and the most between any two frames

    def _ask(self, request: Message, arguments: tuple[object, ...]) -> Any:
        is_move, started = request["do"] == "call", time.monotonic()
        self.begin(MOVE_SECONDS if is_move else SEAT_SECONDS, hidden=False)
        try:
            answer = super()._ask(request, arguments)
        except Stop as stop:
            took, doing = time.monotonic() - started, "on one move" if is_move else "getting ready"
            seen = f"Your code was stopped after {took:.0f} seconds {doing}. Look for an endless loop."
            raise Stop.because(replace(stop.finding, seen=seen)) if stop.timed_out else stop from None
        if is_move:
            self._thought += time.monotonic() - started
        return answer

    def note_on_speed(self, tick: float) -> str:
        """Called for each frame. Once the code has held the game up, says so."""
        self._slowest, self._thought = max(self._slowest, self._thought), 0
        if self._slowest <= (max(tick, _NOTICED_SECONDS) if tick else _LONG_SECONDS):
            return ""
        clock = f", and one tick lasts {tick:g}" if tick else ""
        return f"Your code is slow: it took {self._slowest:.1f} seconds for one move{clock}. The game waits."
