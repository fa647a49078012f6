"""The student's code in one game: run as `check` runs it, but timed by the move."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from grader.student.core.link import Link
from grader.student.home.check import Kit
from grader.student.home.commands import problem_named
from grader.student.home.sources import read_submission
from grader.student.lab.link import LabLink, Stop
from grader.student.lab.match import Player
from grader.student.lab.play.feed import Feed

# In CPU seconds at marking. The link allows twice as long by the clock.
SEAT_SECONDS = 30.0
MOVE_SECONDS = 2.5
_NOTICED_SECONDS = 0.25  # of thought in a game with a clock; any less could be the machine's doing
_LONG_SECONDS = 1.0  # in a game without one


class OwnCode:
    def __init__(self, kit: Kit, folder: str, feed: Feed) -> None:
        self._kit = kit
        self._folder = folder
        self._feed = feed
        self._children: list[Link] = []
        self._thought = 0.0  # seconds since the last frame
        self._slowest = 0.0

    def seat(
        self, problem_id: str, glue: Callable[..., object], seed: int, arguments: tuple[object, ...]
    ) -> Player:
        problem = problem_named(problem_id, self._kit.plan)
        child = self._kit.link_to(read_submission(self._folder, self._kit.plan), problem)
        self._children.append(child)
        link = LabLink(child)
        if obstacle := link.require(problem.functions):
            raise Stop.because(obstacle)
        name = f"{glue.__module__}:{glue.__qualname__}"
        self._within(SEAT_SECONDS, "getting ready", link, lambda: link.seat(name, seed, arguments))
        return _TimedPlayer(link, self)

    def call(self, link: LabLink, method: str, arguments: tuple[object, ...]) -> Any:
        started = time.monotonic()
        answer = self._within(MOVE_SECONDS, "on one move", link, lambda: link.call(method, arguments))
        self._thought += time.monotonic() - started
        return answer

    def note_on_speed(self, tick: float) -> str:
        """Called for each frame. Once the code has held the game up, says so."""
        self._slowest, self._thought = max(self._slowest, self._thought), 0
        if self._slowest <= (max(tick, _NOTICED_SECONDS) if tick else _LONG_SECONDS):
            return ""
        clock = f", and one tick lasts {tick:g}" if tick else ""
        return f"Your code is slow: it took {self._slowest:.1f} seconds for one move{clock}. The game waits."

    def end(self) -> None:
        """End its processes. From another thread, this cuts short a move that never ends."""
        for child in self._children:
            child.end_child()

    def _within(self, seconds: float, doing: str, link: LabLink, request: Callable[[], Any]) -> Any:
        self._feed.require_open()
        link.begin(seconds, hidden=False)
        started = time.monotonic()
        try:
            return request()
        except Stop as stop:
            if not stop.timed_out:
                raise
            seen = f"Your code was stopped after {time.monotonic() - started:.0f} seconds {doing}."
            raise Stop.because(replace(stop.finding, seen=f"{seen} Look for an endless loop.")) from None


class _TimedPlayer(Player):
    def __init__(self, link: LabLink, own_code: OwnCode) -> None:
        super().__init__(link)
        self._own_code = own_code

    def call(self, method: str, *arguments: object) -> Any:
        return self._own_code.call(self._link, method, arguments)
