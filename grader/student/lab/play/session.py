"""The games of one run of `play`, each in a thread of its own, and their tally."""

from __future__ import annotations

import threading
import traceback
from contextlib import suppress
from random import Random
from statistics import fmean

from grader.student.home.check import Kit
from grader.student.lab.link import Stop
from grader.student.lab.play.feed import Abandoned, Feed, View
from grader.student.lab.play.own_code import OwnCode
from grader.student.lab.play.sitting import DRAWN, LOST, WON, Opponent, Playable, Sitting
from grader.student.watch.page import replay_page
from grader.student.watch.scene_packing import to_plain
from grader.student.watch.scene_recording import record_scene

Results = list["str | float"]

_SECONDS_TO_END = 3


class Session:
    """One game runs at a time. With a `seed`, each has the same chance as the last."""

    def __init__(self, playable: Playable, kit: Kit, folder: str, seed: int | None = None) -> None:
        self.playable = playable
        self.kit = kit
        self.folder = folder
        self.seed = seed
        self._results: list[Results] = [[] for _ in playable.opponents]
        self._lock = threading.Lock()
        self._number = 0
        self._game: _Game | None = None

    def start(self, opponent: int) -> View:
        """Leave any game that is running, and start one against the opponent of this index."""
        if opponent >= len(self._results):
            raise ValueError(f"there is no opponent {opponent}")
        results = self._results[opponent]
        with self._lock:
            self.close()
            self._number += 1
            started = {"game": self._number, "tally": tally(results)}
            self._game = _Game(self, self.playable.opponents[opponent], results)
            return started

    def game(self, number: int) -> _Game:
        with self._lock:
            if number != self._number or not self._game:
                raise Abandoned
            return self._game

    def close(self) -> None:
        if self._game:
            self._game.abandon()


class _Game:
    def __init__(self, session: Session, opponent: Opponent, results: Results) -> None:
        self.feed = Feed()
        self._playable = session.playable
        self._own_code = OwnCode(session.kit, session.folder, self.feed)
        self._sitting = Sitting(self._playable, opponent, Random(session.seed), self.feed, self._own_code)
        self._results = results
        self._last_words: str | None = None  # set once the game is over
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def abandon(self) -> None:
        self.feed.close()
        self._own_code.end()
        self._thread.join(_SECONDS_TO_END)

    def replay(self) -> str:
        """The game as a page. It may show what was hidden, so there is none until the game is over."""
        sitting = self._sitting
        if self._last_words is None:
            raise ValueError("there is no replay until the game is over")
        if sitting.replay:
            recording = sitting.replay()
        else:
            recording = record_scene(self._playable.scene, sitting.frames, ending=self._last_words)
        return replay_page(recording, f"you against {sitting.opponent.name}")

    def _run(self) -> None:
        try:
            with suppress(Abandoned):
                last = self._play()
                self._last_words = last["ending"]
                has_replay = len(self._sitting.frames) > 1
                self.feed.publish({**last, "tally": tally(self._results), "replay": has_replay})
        finally:
            self._own_code.end()

    def _play(self) -> View:
        """Play the game, and return its last view."""
        try:
            frame, words, result = self._playable.play(self._sitting)
            self._playable.scene.check(frame)
        except Stop as stop:
            advice = "Fix your file and save it. Then play again: each new game reads your file again."
            return {"ending": "Your code stopped the game", "fault": f"{stop.message}\n{advice}"}
        except (Exception, SystemExit):
            return {"ending": "The game broke. This is not your fault", "fault": traceback.format_exc()}
        self._sitting.frames.append(frame)
        self._results.append(result)
        return {"frame": to_plain(frame), "ending": words, "result": result}


def tally(results: Results) -> list[tuple[str, str]]:
    """Names and figures, for the finished games against one opponent."""
    if points := [result for result in results if not isinstance(result, str)]:
        return [
            ("Games", str(len(points))),
            ("Best", f"{max(points):,.0f}"),
            ("Mean", f"{fmean(points):,.0f}"),
        ]
    return [(name, str(results.count(name))) for name in (WON, DRAWN, LOST)] if results else []
