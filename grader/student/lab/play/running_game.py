"""One game with a person, run in a thread of its own while the page asks for its views."""

from __future__ import annotations

import traceback
from contextlib import suppress
from functools import partial
from statistics import fmean

from grader.student.lab.link import Stop
from grader.student.lab.play.sitting import DRAWN, LOST, WON, Abandoned, Sitting, View
from grader.student.watch.page import replay_page
from grader.student.watch.scene_packing import to_plain
from grader.student.watch.scene_recording import record_scene

Results = list["str | float"]  # of the finished games against one opponent


class RunningGame(Sitting):
    """The server's side of a sitting."""

    _last_words: str | None = None  # set once the game is over

    def run(self, results: Results) -> None:
        with suppress(Abandoned):
            last = self._play(results)
            self._last_words = last["ending"]
            self.views.put({**last, "tally": tally(results), "replay": len(self.frames) > 1})
        self._end_processes()

    def _play(self, results: Results) -> View:
        """Play the game, and return its last view."""
        try:
            frame, words, result = self._playable.play(self)
            self._playable.scene.check(frame)
        except Stop as stop:
            advice = "Fix your file and save it. Then play again: each new game reads your file again."
            return {"ending": "Your code stopped the game", "fault": f"{stop.message}\n{advice}"}
        except (Exception, SystemExit):
            return {"ending": "The game broke. This is not your fault", "fault": traceback.format_exc()}
        self.frames.append(frame)
        results.append(result)
        return {"frame": to_plain(frame), "ending": words, "result": result}

    def take_answer(self, view: int, choice: int) -> None:
        """Views are numbered from 0. A second answer, or one to an earlier view, will be ignored."""
        if view == len(self.frames) - 1 and choice >= len(self._choices):
            raise ValueError(f"view {view} has no choice {choice}")
        self._answers.put((view, choice))

    def abandon(self) -> None:
        """Wake whatever waits for this game. Ending its processes cuts short a move that never ends."""
        self._is_abandoned = True
        self.views.put({"abandoned": True})
        self._answers.put((-1, -1))
        self._end_processes()

    def _end_processes(self) -> None:
        for code in self._own_code:
            code.child.end_child()

    def replay_page(self) -> str:
        """The game as a page. It may show what was hidden, so there is none until the game is over."""
        if self._last_words is None:
            raise ValueError("there is no replay until the game is over")
        as_seen = partial(record_scene, self._playable.scene, self.frames, ending=self._last_words)
        return replay_page((self.replay or as_seen)(), f"you against {self.opponent.name}")


def tally(results: Results) -> list[tuple[str, str]]:
    """Names and figures, for the page to show."""
    if points := [result for result in results if not isinstance(result, str)]:
        figures = {"Games": len(points), "Best": max(points), "Mean": fmean(points)}
        return [(name, f"{figure:,.0f}") for name, figure in figures.items()]
    return [(name, str(results.count(name))) for name in (WON, DRAWN, LOST)] if results else []
